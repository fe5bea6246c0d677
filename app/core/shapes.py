"""Schemas and fields that only describe JSON, for the OpenAPI document.

Their values go to msgspec as they are, which is much faster than dumping them through marshmallow.
The tests check every reply against the document, so a description cannot differ from its values.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

from marshmallow import Schema, ValidationError, fields

from app.core.schema_messages import NOT_AN_OBJECT


class AnyOf(Schema):
    """One of several shapes. A client takes the first whose required fields it finds."""

    shapes: ClassVar[tuple[type[Schema], ...]]


class ByType(Schema):
    """An object with this schema's fields, and with those of the type that it names."""

    discriminator: ClassVar[str] = "type"
    types: ClassVar[Mapping[str, Schema]]


class Record(fields.Field[Any]):
    """A dict or a dataclass with exactly the schema's fields. Loading checks none of them."""

    def __init__(self, shape: type[Schema], **options: Any) -> None:
        super().__init__(**options)
        self.shape = shape

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        if not isinstance(value, Mapping):
            raise ValidationError(NOT_AN_OBJECT)
        return dict(value)


class Records(fields.List[Any]):
    """A list of `Record`s."""

    def __init__(self, shape: type[Schema], **options: Any) -> None:
        super().__init__(Record(shape), **options)

    def _serialize(self, value: Any, attr: str | None, obj: Any, **kwargs: Any) -> Any:
        return value


def type_name(kind: str) -> str:
    """Turn "single_choice" into "SingleChoice", and "grade.changed" into "GradeChanged"."""
    return kind.title().replace("_", "").replace(".", "")


def constant(value: str) -> fields.String:
    return fields.String(required=True, metadata={"const": value})


def with_fields(**own: fields.Field[Any]) -> Schema:
    """The fields that one type of a `ByType` has."""
    return Schema.from_dict(dict(own))()
