"""Time, and the ids that sort by it."""

import secrets
from datetime import UTC, datetime


def now() -> datetime:
    return datetime.now(UTC)


def new_id(prefix: str, at: datetime | None = None) -> str:
    """Ids of one prefix sort by when they were made, so an id is also a place in a history."""
    microseconds = round((at or now()).timestamp() * 1e6)
    return f"{prefix}_{microseconds:013x}{secrets.token_hex(5)}"
