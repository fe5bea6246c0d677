"""What the console needs to work inside a frame of an LMS.

Browsers withhold ordinary cookies from a frame in another site's page. A partitioned cookie works
there even when third-party cookies are blocked, because it is kept apart for each such site.
"""

from typing import Any

from flask import g, session

# Keys in the session, set by a launch.
ORIGINS = "frame_origins"
IS_PARTITIONED = "is_partitioned"

PARTITIONED_COOKIE: dict[str, Any] = {"secure": True, "samesite": "None", "partitioned": True}
ORDINARY_COOKIE: dict[str, Any] = {"samesite": "Lax"}


def is_partitioned() -> bool:
    return bool(session.get(IS_PARTITIONED))


def cookie_options() -> dict[str, Any]:
    return PARTITIONED_COOKIE if is_partitioned() else ORDINARY_COOKIE


def allow(origins: list[str]) -> None:
    """Let these sites frame this one reply, which comes before any session."""
    g.frame_origins = origins


def allowed_origins() -> list[str]:
    """The sites that may frame this page: those of the LMS that the visitor came from."""
    return list(g.get("frame_origins") or session.get(ORIGINS, ()))
