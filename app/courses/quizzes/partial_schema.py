"""Describes a part of a question, such as a change to one. It may have the fields of any type."""

from collections.abc import Iterable
from typing import Any

from marshmallow import Schema, fields

from app.core.collections import grouped
from app.core.shapes import ByType, Record, type_name
from app.courses.quizzes.question_schemas import SCHEMAS


def _any_fields_of(name: str, schemas: Iterable[Schema]) -> type[Schema]:
    """Every field of these schemas, with its type but with no rule and no default."""
    by_name = grouped((one for each in schemas for one in each.fields.values()), lambda f: f.name)
    own = {
        str(key): _without_rules(name + type_name(str(key)), same) for key, same in by_name.items()
    }
    for field in own.values():
        field.allow_none = True
    return Schema.from_dict(dict(own), name=name)


def _without_rules(name: str, same: list[Any]) -> fields.Field[Any]:
    """One field that stands for those that have the same name in several types."""
    first = same[0]
    if isinstance(first, fields.List):
        return fields.List(_without_rules(name.removesuffix("s"), [one.inner for one in same]))
    if isinstance(first, fields.Nested):
        return Record(_any_fields_of(name, (one.schema for one in same)))
    if isinstance(first, Record) and issubclass(first.shape, ByType):
        return Record(_any_fields_of(name, first.shape.types.values()))
    if isinstance(first, fields.Boolean):
        return fields.Boolean()
    return fields.Raw(metadata={"type": first.metadata.get("type", "string")})


PartialQuestionSchema = _any_fields_of("PartialQuestion", SCHEMAS.values())
