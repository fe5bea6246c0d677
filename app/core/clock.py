"""Time, and the ids that sort by it."""

import secrets
from datetime import UTC, datetime, timedelta

# Hosts' clocks may differ by this much with nothing being wrong.
TOLERANCE = timedelta(seconds=1)


def now() -> datetime:
    return datetime.now(UTC)


def latest_believable_time() -> datetime:
    return now() + TOLERANCE


def new_id(prefix: str, at: datetime | None = None, *, after: str | None = None) -> str:
    """Ids of one prefix sort by when they were made, so an id is also a place in a history.

    Give the history's latest id as `after`, and the new one follows it even if the clock was set
    back, or is another host's.
    """
    start = earliest_id(prefix, at or now())
    if after and after >= start:
        microseconds = int(after[len(prefix) + 1 : len(start)], 16)
        start = f"{prefix}_{microseconds + 1:013x}"
    return start + secrets.token_hex(5)


def earliest_id(prefix: str, at: datetime) -> str:
    """Sorts after every id made before `at`, and before every other."""
    return f"{prefix}_{round(at.timestamp() * 1e6):013x}"
