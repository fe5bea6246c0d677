"""Marshmallow fields that let through only what both databases can store."""

import re
from datetime import UTC, date, datetime
from functools import cached_property
from typing import Any, cast

import babel
from marshmallow import Schema, ValidationError, fields, validate

from app.core import schema_messages
from app.core.errors import Invalid
from engines.messages import Message

schema_messages.install()

UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
ID = re.compile("[^/\x00-\x1f\x7f-\x9f\ud800-\udfff]{1,128}")
# In an address these mean "this folder" and "its parent", so no link can lead to such an id.
DOT_SEGMENTS = {".", ".."}

TOO_LONG = Message("text_too_long", "Longer than {most:,} characters.")
TOO_SHORT = Message("text_too_short", "Use at least {least} characters.")
NOT_STORABLE = Message("text_not_storable", "The text holds a character that cannot be stored.")
NOT_AN_ID = Message("id_malformed", "An id is 1 to 128 characters, with no / or control character.")
DOTS_AS_ID = Message("id_only_dots", "An id cannot be “.” or “..”.")
NOT_A_LOCALE = Message("locale_unknown", "Not a known locale, such as en or vi.")
NOT_A_TIME = Message("time_malformed", "Not an ISO 8601 time, such as 2027-01-31T09:00:00Z.")
YEAR_OUT_OF_RANGE = Message("time_year_out_of_range", "The year is out of range.")
TOO_MANY_ITEMS = Message("list_too_long", "More than {most:,} items.")


class BaseSchema(Schema):
    """Unknown fields are refused, so that a misspelt one is not silently ignored."""


def load(schema: "Schema | Sparse", data: Any) -> dict[str, Any]:
    read = schema.load if isinstance(schema, Schema) else schema.deserialize
    try:
        return cast(dict[str, Any], read(data))
    except ValidationError as error:
        raise Invalid.fields(error.messages) from None


class Text(fields.String):
    """A string. A bare number is taken as its digits, since YAML authors leave out quotes."""

    def __init__(self, max_length: int = 200, min_length: int = 0, **options: Any) -> None:
        limits = {"minLength": min_length, "maxLength": max_length}
        super().__init__(metadata=limits | options.pop("metadata", {}), **options)
        self.min_length, self.max_length = min_length, max_length

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        if type(value) in (int, float):
            value = str(value)
        if not isinstance(value, str):
            raise self.make_error("invalid")
        self._check(value)
        return value

    def _check(self, value: str) -> None:
        if len(value) > self.max_length:
            raise ValidationError(TOO_LONG.format(most=self.max_length))
        if self.min_length and len(value.strip()) < self.min_length:
            too_short = TOO_SHORT.format(least=self.min_length)
            raise ValidationError(schema_messages.REQUIRED if self.min_length == 1 else too_short)
        if UNSTORABLE.search(value):
            raise ValidationError(NOT_STORABLE)


class Id(Text):
    """An id that a client supplies."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=128, min_length=1, **options)

    def deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        """A hand-in is mostly ids, and a good one needs none of marshmallow's other steps."""
        has_steps = self.validators or self.pre_load or self.post_load
        if type(value) is str and not has_steps and ID.fullmatch(value):
            return value
        return super().deserialize(value, *args, **kwargs)

    def _check(self, value: str) -> None:
        if not ID.fullmatch(value):
            raise ValidationError(NOT_AN_ID)


def check_new_id(id: str, path: str = "id") -> None:
    """Refuse "." and ".." as a new id. `Id` accepts them, since older rows may have them."""
    if id in DOT_SEGMENTS:
        raise Invalid.field(path, DOTS_AS_ID)


class Locale(Text):
    """A locale such as `en`, `vi` or `en-GB`, kept in Babel's spelling."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        name = super()._deserialize(value, *args, **kwargs)
        try:
            return str(babel.Locale.parse(name.replace("-", "_")))
        except (ValueError, babel.UnknownLocaleError):
            raise ValidationError(NOT_A_LOCALE) from None


class Lookup(Text):
    """A filter that finds one thing. An empty one is refused, where others filter nothing."""

    def __init__(self, max_length: int, **options: Any) -> None:
        super().__init__(max_length, min_length=1, **options)


class Time(fields.DateTime):
    """ISO 8601, in UTC unless it says otherwise."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> datetime:
        text = value.isoformat() if isinstance(value, date) else value
        try:
            time = datetime.fromisoformat(text)
            time = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        except (TypeError, ValueError, OverflowError):
            raise ValidationError(NOT_A_TIME) from None
        if not 1900 < time.year < 9000:
            raise ValidationError(YEAR_OUT_OF_RANGE)
        return time

    def _serialize(self, value: Any, attr: str | None, obj: Any, **kwargs: Any) -> str | None:
        return None if value is None else str(value.isoformat()).replace("+00:00", "Z")


class WholeNumber(fields.Integer):
    """Takes digits as text, which is how YAML and forms give them, but never rounds a fraction."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> int:
        if isinstance(value, float) and not value.is_integer():
            raise self.make_error("invalid")
        return super()._deserialize(value, *args, **kwargs)


def count(least: int = 0, most: int = 1_000_000, **options: Any) -> fields.Integer:
    """A whole number, bounded so that it fits its column."""
    return WholeNumber(validate=validate.Range(least, most), **options)


class Many(fields.List[Any]):
    """A list whose length is checked before its items are, so that a huge one is refused fast."""

    def __init__(self, item: fields.Field[Any], most: int, **options: Any) -> None:
        super().__init__(item, metadata={"maxItems": most}, **options)
        self.most = most

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> list[Any]:
        if not isinstance(value, list):
            raise self.make_error("invalid")
        if len(value) > self.most:
            raise ValidationError(TOO_MANY_ITEMS.format(most=self.most))
        return super()._deserialize(value, *args, **kwargs)


class Sparse(fields.Nested):
    """A faster `Nested` for objects with many optional fields: it visits only those given.

    The schema must have no hooks or defaults. Invalid input goes to `Nested` for its errors.
    """

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        known, required = self._shape
        try:
            if required <= value.keys():
                return {name: known[name].deserialize(item) for name, item in value.items()}
        except (AttributeError, KeyError, ValidationError):
            pass
        return super()._deserialize(value, *args, **kwargs)

    @cached_property
    def _shape(self) -> tuple[dict[str, fields.Field[Any]], set[str]]:
        known = self.schema.load_fields
        return known, {name for name, field in known.items() if field.required}


def one_of(*choices: str, **options: Any) -> fields.String:
    return fields.String(validate=validate.OneOf([str(choice) for choice in choices]), **options)
