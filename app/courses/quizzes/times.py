"""When a quiz opens and closes. A time that names no zone is read in the course's."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from marshmallow import ValidationError

from app.core.fields import Text, Time
from engines.messages import Message

# The time of day that a date alone stands for.
TIME_OF_DAY = {"opens_at": time.min, "closes_at": time(23, 59, 59)}


@cache
def zone_names() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


class TimeZone(Text):
    """The name of a zone in the IANA database."""

    def _check(self, value: str) -> None:
        if value not in zone_names():
            raise ValidationError(
                Message("unknown_time_zone", "Not a known time zone, such as Asia/Ho_Chi_Minh.")
            )


class CourseTime(Time):
    """ISO 8601. A date alone, or a time with no zone, is left for `in_zone` to complete."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        in_utc = super()._deserialize(value, *args, **kwargs)
        text = value.isoformat() if isinstance(value, date) else value
        with suppress(ValueError):
            return date.fromisoformat(text)
        given = datetime.fromisoformat(text)
        return in_utc if given.tzinfo else given


def in_zone(given: Mapping[str, Any], time_zone: str) -> dict[str, Any]:
    """The same fields, with `opens_at` and `closes_at` as times in UTC."""
    completed = dict(given)
    for name, time_of_day in TIME_OF_DAY.items():
        if when := given.get(name):
            moment = when if isinstance(when, datetime) else datetime.combine(when, time_of_day)
            zone = moment.tzinfo or ZoneInfo(time_zone)
            completed[name] = moment.replace(tzinfo=zone).astimezone(UTC)
    return completed
