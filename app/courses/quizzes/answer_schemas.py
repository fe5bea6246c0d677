"""What a student answers, and the key that it is compared with."""

from typing import Any

from marshmallow import Schema, fields

from app.core.fields import BaseSchema, Id, Many, Text
from app.core.shapes import AnyOf, Record, Records

MAX_ANSWER_LENGTH = 50_000
MAX_CHOICES = 200


class GapAnswer(fields.Field[str | list[str]]):
    """What fills one gap of a cloze: typed text, the id of an option, or the ids of several."""

    _one, _several = Text(MAX_ANSWER_LENGTH), Many(Id(), MAX_CHOICES)

    def __init__(self) -> None:
        ids = {"type": "array", "items": {"type": "string"}}
        super().__init__(metadata={"oneOf": [{"type": "string"}, ids]})

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        return (self._several if isinstance(value, list) else self._one).deserialize(value)


def _by_id(title: str, values: fields.Field[Any], about: str, **options: Any) -> fields.Dict:
    return fields.Dict(Id(), values, metadata={"title": title, "description": about}, **options)


def _matches(**options: Any) -> fields.Dict:
    return _by_id("Matches", Id(), "The id of a choice, by the id of a prompt.", **options)


def _verdicts(**options: Any) -> fields.Dict:
    return _by_id("Verdicts", fields.Boolean(), "By the id of a statement.", **options)


def _gaps(**options: Any) -> fields.Dict:
    return _by_id("GapAnswers", GapAnswer(), "A text, or options' ids, by the gap's id.", **options)


def _texts() -> fields.List[str]:
    return fields.List(fields.String(), required=True)


class GivenAnswerSchema(BaseSchema):
    """The fields of a `Response`. The type of the question says which one to fill in."""

    selected_option_id = Id(allow_none=True)
    selected_option_ids = Many(Id(), MAX_CHOICES, allow_none=True)
    answer_text = Text(MAX_ANSWER_LENGTH, allow_none=True)
    matches = _matches(allow_none=True)
    order = Many(Id(), MAX_CHOICES, allow_none=True)
    verdicts = _verdicts(allow_none=True)
    gaps = _gaps(allow_none=True)


class SingleChoiceKeySchema(Schema):
    selected_option_id = fields.String(required=True)
    accepted = _texts()


class MultipleChoiceKeySchema(Schema):
    selected_option_ids = _texts()


class AcceptedNumberSchema(Schema):
    value = fields.String()
    tolerance = fields.String()
    tolerance_percent = fields.String()
    min = fields.String()
    max = fields.String()


class NumberKeySchema(Schema):
    answer_text = fields.String(required=True)
    accepted = Records(AcceptedNumberSchema, required=True)


class TypedKeySchema(Schema):
    answer_text = fields.String(required=True)
    accepted = _texts()


class MatchingKeySchema(Schema):
    matches = _matches(required=True)


class OrderingKeySchema(Schema):
    order = _texts()


class StatementsKeySchema(Schema):
    verdicts = _verdicts(required=True)


class GapKeySchema(AnyOf):
    shapes = (SingleChoiceKeySchema, MultipleChoiceKeySchema, NumberKeySchema, TypedKeySchema)


class ClozeKeySchema(Schema):
    gaps = _gaps(required=True)
    accepted = _by_id("GapKeys", Record(GapKeySchema), "By the gap's id.", required=True)


class EmptyKeySchema(Schema):
    """For a question that a teacher marks."""


# What `Question.key` gives, by type.
KEYS: dict[str, type[Schema]] = {
    "single_choice": SingleChoiceKeySchema,
    "true_false": SingleChoiceKeySchema,
    "multiple_choice": MultipleChoiceKeySchema,
    "numeric": NumberKeySchema,
    "expression": TypedKeySchema,
    "short_text": TypedKeySchema,
    "matching": MatchingKeySchema,
    "ordering": OrderingKeySchema,
    "statements": StatementsKeySchema,
    "cloze": ClozeKeySchema,
    "essay": EmptyKeySchema,
}


class KeySchema(AnyOf):
    # The empty key comes last, since a client would take any other key for it.
    shapes = tuple(sorted(dict.fromkeys(KEYS.values()), key=lambda key: key is EmptyKeySchema))
