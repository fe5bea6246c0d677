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
    """Ids of one prefix sort by when they were made, so they also order a history.

    With `after`, the new id sorts after that one, even if the clock has been set back or the
    earlier id came from a host whose clock is ahead.
    """
    start = earliest_id(prefix, at or now())
    if after and after >= start:
        microseconds = int(after[len(prefix) + 1 : len(start)], 16)
        start = f"{prefix}_{microseconds + 1:013x}"
    return start + secrets.token_hex(5)


def earliest_id(prefix: str, at: datetime) -> str:
    """A bound that sorts after every id made before `at`, and before every later id."""
    return f"{prefix}_{round(at.timestamp() * 1e6):013x}"
