"""A question as a student gets it: what `Question.for_student` gives, by type."""

from typing import ClassVar

from marshmallow import Schema, fields

from app.core.shapes import ByType, Records, with_fields
from app.courses.quizzes.question_schemas import GAP_SCHEMAS, SCHEMAS


class ShownPartSchema(Schema):
    id = fields.String(required=True)
    text = fields.String(required=True)


def _parts(*names: str) -> Schema:
    return with_fields(**{name: Records(ShownPartSchema, required=True) for name in names})


UNITS = {"description": "A number with no unit is in the first of these."}

# A type that is not named here shows only what every question has.
SHOWN: dict[str, Schema] = dict.fromkeys(SCHEMAS, Schema()) | {
    "single_choice": _parts("options"),
    "true_false": _parts("options"),
    "multiple_choice": _parts("options"),
    "numeric": with_fields(units=fields.List(fields.String(), metadata=UNITS)),
    "matching": _parts("prompts", "choices"),
    "ordering": _parts("items"),
    "statements": _parts("statements"),
}


class ShownGapSchema(ByType):
    types: ClassVar = {kind: SHOWN[kind] for kind in GAP_SCHEMAS}

    id = fields.String(required=True, metadata={"description": "The text marks it as [[id]]."})


class ShownQuestionSchema(ByType):
    types = SHOWN | {"cloze": with_fields(gaps=Records(ShownGapSchema, required=True))}

    id = fields.String(required=True)
    text = fields.String(required=True, metadata={"description": "Markdown with $maths$."})
    passage = fields.String()
    points = fields.Float(required=True)
