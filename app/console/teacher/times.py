"""Times as a form shows and takes them: on the reader's own clock, with no zone."""

from contextlib import suppress
from datetime import UTC, datetime

from flask_babel import to_user_timezone, to_utc

from app.console.inputs import typed


def typed_times(*names: str) -> dict[str, str | None]:
    """Read times in UTC, or None if blank. Any other text is left for a schema to refuse."""
    times = typed(*names)
    for name, text in times.items():
        with suppress(ValueError, OverflowError):
            times[name] = to_utc(datetime.fromisoformat(text)).replace(tzinfo=UTC).isoformat()
    return {name: times.get(name) for name in names}


def for_field(time: datetime | None) -> str | None:
    if time is None:
        return None
    local: datetime = to_user_timezone(time).replace(tzinfo=None)
    return local.isoformat(timespec="seconds" if local.second else "minutes")
