"""The JSON form of a question, one schema per type.

Loading gives the canonical form: plain JSON that loads to itself, and that `build_question` takes.
"""

from collections.abc import Mapping
from typing import Any

from marshmallow import ValidationError, fields, post_load, pre_load, validate, validates_schema

from app.core.fields import BaseSchema, Id, Text
from app.quizzes.question_fields import Amount, ExactNumber, Items, Wording, json_schema
from engines.grading.scores import exact

LONGEST_TEXT = 50_000
LONGEST_PART = 10_000
LONGEST_KEY = 500
MOST_PARTS = 100
MOST_POINTS = 1000

Form = dict[str, Any]


def _parts(schema: type[BaseSchema], least: int) -> Items:
    return Items(fields.Nested(schema), least, MOST_PARTS)


def _scheme(*others: str) -> fields.String:
    names = ("proportional", "all_or_nothing", *others)
    return fields.String(load_default=names[0], validate=validate.OneOf(names))


def _require_distinct(form: Form, field: str, name: str) -> None:
    seen = set()
    for index, part in enumerate(form[field]):
        if part[name] in seen:
            raise ValidationError({field: {index: {name: [f"{part[name]!r} is used twice."]}}})
        seen.add(part[name])


def _require_full_credit(form: Form) -> None:
    if not any(answer.get("credit", 1) == 1 for answer in form["answers"]):
        raise ValidationError("No answer earns full credit, so the question has no key.", "answers")


class PartSchema(BaseSchema):
    @pre_load
    def _ignore_nulls(self, data: Any, **_: Any) -> Any:
        if isinstance(data, dict) and None in data.values():
            return {name: value for name, value in data.items() if value is not None}
        return data


class OptionSchema(PartSchema):
    id = Id(required=True)
    text = Wording(LONGEST_PART, required=True)
    correct = fields.Boolean(load_default=False)
    credit = Amount(-1, 1)
    feedback = Text(LONGEST_PART)


class NumericKeySchema(PartSchema):
    value = ExactNumber()
    tolerance = ExactNumber(signed=False)
    tolerance_percent = ExactNumber(signed=False)
    min = ExactNumber()
    max = ExactNumber()
    credit = Amount(0, 1)
    feedback = Text(LONGEST_PART)

    @validates_schema
    def _is_one_interval(self, key: Form, **_: Any) -> None:
        given = key.keys() - {"credit", "feedback"}
        if given == {"min", "max"}:
            if exact(key["min"]) > exact(key["max"]):
                raise ValidationError("Is less than min.", "max")
        elif given not in ({"value"}, {"value", "tolerance"}, {"value", "tolerance_percent"}):
            raise ValidationError(
                "Give a value, with at most one of tolerance and tolerance_percent; "
                "or else min and max.",
                "value",
            )


class TextKeySchema(PartSchema):
    text = Wording(LONGEST_KEY, required=True)
    credit = Amount(0, 1)
    feedback = Text(LONGEST_PART)


class PairSchema(PartSchema):
    prompt = Wording(LONGEST_PART, required=True)
    match = Wording(LONGEST_PART, required=True)


class StatementSchema(PartSchema):
    id = Id(required=True)
    text = Wording(LONGEST_PART, required=True)
    correct = fields.Boolean(required=True)
    feedback = Text(LONGEST_PART)


class QuestionSchema(PartSchema):
    id = Id(required=True)
    type = fields.String(required=True)
    title = Text(500)
    text = Wording(LONGEST_TEXT, required=True, metadata={"description": "Markdown with $maths$."})
    points = Amount(0.001, MOST_POINTS, load_default=1)
    feedback = Text(LONGEST_TEXT)
    skill_id = Id()
    indicator_id = Id()
    tags = Items(Wording(500), 0, MOST_PARTS)
    voided = fields.Boolean()

    @post_load
    def _leave_out_what_says_nothing(self, form: Form, **_: Any) -> Form:
        """Equal questions have equal forms, so saving one unchanged makes no new version."""
        for name in ("title", "feedback", "tags", "distractors", "guidance"):
            if not form.get(name):
                form.pop(name, None)
        return form


class ChoiceSchema(QuestionSchema):
    options = _parts(OptionSchema, 2)
    shuffle = fields.Boolean()

    @validates_schema
    def _has_a_key(self, form: Form, **_: Any) -> None:
        _require_distinct(form, "options", "id")
        if not any(option["correct"] for option in form["options"]):
            raise ValidationError("No option is correct, so the question has no key.", "options")
        if form["type"] == "true_false" and len(form["options"]) != 2:
            raise ValidationError("A true_false question has two options.", "options")


class MultipleChoiceSchema(ChoiceSchema):
    scheme = _scheme("weighted")

    @validates_schema
    def _credit_is_used(self, form: Form, **_: Any) -> None:
        if form["scheme"] == "proportional" and any("credit" in each for each in form["options"]):
            raise ValidationError("Options with credit need the scheme weighted.", "scheme")


class NumericSchema(QuestionSchema):
    answers = _parts(NumericKeySchema, 1)

    @validates_schema
    def _has_a_key(self, form: Form, **_: Any) -> None:
        _require_full_credit(form)


class ShortTextSchema(QuestionSchema):
    answers = _parts(TextKeySchema, 1)
    case_sensitive = fields.Boolean(load_default=False)
    accent_sensitive = fields.Boolean(load_default=True)

    @validates_schema
    def _has_a_key(self, form: Form, **_: Any) -> None:
        _require_full_credit(form)


class MatchingSchema(QuestionSchema):
    pairs = _parts(PairSchema, 1)
    distractors = Items(Wording(LONGEST_PART), 0, MOST_PARTS)
    scheme = _scheme()

    @validates_schema
    def _can_be_answered(self, form: Form, **_: Any) -> None:
        _require_distinct(form, "pairs", "prompt")
        if len({pair["match"] for pair in form["pairs"]}.union(form.get("distractors", ()))) < 2:
            raise ValidationError("Needs at least two different matches to choose from.", "pairs")


class OrderingSchema(QuestionSchema):
    items = Items(Wording(LONGEST_PART), 2, MOST_PARTS)
    scheme = _scheme()


class StatementsSchema(QuestionSchema):
    statements = _parts(StatementSchema, 1)
    scheme = _scheme("vietnam_national")

    @validates_schema
    def _fits_its_scheme(self, form: Form, **_: Any) -> None:
        _require_distinct(form, "statements", "id")
        if form["scheme"] == "vietnam_national" and len(form["statements"]) != 4:
            raise ValidationError("The scheme vietnam_national is for four.", "statements")


class EssaySchema(QuestionSchema):
    guidance = Text(LONGEST_TEXT, metadata={"description": "For the marker only."})


SCHEMAS: dict[str, QuestionSchema] = {
    "single_choice": ChoiceSchema(),
    "true_false": ChoiceSchema(),
    "multiple_choice": MultipleChoiceSchema(),
    "numeric": NumericSchema(),
    "short_text": ShortTextSchema(),
    "matching": MatchingSchema(),
    "ordering": OrderingSchema(),
    "statements": StatementsSchema(),
    "essay": EssaySchema(),
}


def load_question(data: Any) -> Form:
    """The canonical form of a question, or a ValidationError that names the field at fault."""
    if not isinstance(data, Mapping):
        raise ValidationError("A question is an object with an id, a type and a text.")
    kind = data.get("type")
    if not isinstance(kind, str) or kind not in SCHEMAS:
        raise ValidationError({"type": [f"Must be one of: {', '.join(SCHEMAS)}."]})
    form: Form = SCHEMAS[kind].load(data)
    return form


class QuestionField(fields.Field[Form]):
    """A question of any type. Its canonical form is dumped as it stands."""

    def __init__(self, **options: Any) -> None:
        super().__init__(metadata={"oneOf": DOCUMENTED} | options.pop("metadata", {}), **options)

    def _deserialize(
        self, value: Any, attr: str | None, data: Mapping[str, Any] | None, **kwargs: Any
    ) -> Form:
        return load_question(value)


DOCUMENTED = [
    json_schema(schema, type={"type": "string", "const": kind}) | {"title": kind}
    for kind, schema in SCHEMAS.items()
]
