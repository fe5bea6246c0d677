"""The JSON form of a question, one schema per type.

Loading gives the canonical form: plain JSON that loads to itself, and that `build_question` takes.
"""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar

from marshmallow import ValidationError, fields, post_load, validate, validates_schema

from app.core.collections import first_repeat
from app.core.fields import BaseSchema, Id, Text, one_of
from app.core.shapes import ByType, Record
from app.courses.quizzes.question_fields import (
    Amount,
    ExactNumber,
    Items,
    MathsKey,
    PartSchema,
    Wording,
)
from app.courses.quizzes.question_variables import CheckedTemplate, TemplateSchema, load_template
from engines.grading.cloze import GAP_ID, GAP_MARK
from engines.grading.credits import contradicts_key, with_agreeing_credits
from engines.grading.scores import SCORE_PLACES, exact
from engines.maths import Form as AnswerForm
from engines.maths.units import LONGEST_UNIT, plain_unit
from engines.messages import Message
from engines.variables.template import VARIANTS

LONGEST_TEXT = 50_000
LONGEST_PART = 10_000
LONGEST_KEY = 500
MOST_PARTS = 100
MOST_POINTS = 1000
MOST_HINTS = 20

FIRST_MATCH = {"description": "The first answer that fits counts, not the best."}
DROPPED_IF_EMPTY = (
    *("title", "passage", "feedback", "hints", "tags", "variables", "conditions"),
    *("distractors", "guidance", "first_match", "unit", "other_units"),
)

NOT_AN_OBJECT = Message(
    "question_not_an_object", "A question is an object with an id, a type and a text."
)
UNKNOWN_TYPE = Message("question_unknown_type", "Must be one of: {types}.")
USED_TWICE = Message("question_part_used_twice", "{value!r} is used twice.")
NO_FULL_CREDIT = Message(
    "question_no_full_credit", "No answer earns full credit, so the question has no key."
)
NO_CORRECT_OPTION = Message(
    "question_no_correct_option", "No option is correct, so the question has no key."
)
MAX_BELOW_MIN = Message("question_max_below_min", "A range cannot end below its start.")
NOT_ONE_INTERVAL = Message(
    "question_not_one_interval",
    "Give a value with at most one kind of tolerance, or else a range with its min and max.",
)
ZERO_MULTIPLIER = Message("question_zero_multiplier", "Cannot be zero.")
NO_MAIN_UNIT = Message("question_no_main_unit", "Name the unit that the keys are in.")
NOT_TWO_OPTIONS = Message("question_not_two_options", "A true/false question has two options.")
NOT_WEIGHTED = Message("question_not_weighted", "Options with credit need the scheme weighted.")
TOO_FEW_MATCHES = Message(
    "question_too_few_matches", "Needs at least two different matches to choose from."
)
NOT_FOUR_STATEMENTS = Message(
    "question_not_four_statements", "The scheme vietnam_national needs exactly four statements."
)
TOO_LITTLE_CREDIT = Message(
    "question_too_little_credit",
    "This credit is too low for a right option. Raise it, or mark the option as wrong.",
)
TOO_MUCH_CREDIT = Message(
    "question_too_much_credit",
    "This credit is too high for a wrong option. Lower it, or mark the option as right.",
)
NOT_A_GAP_ID = Message("question_gap_id_malformed", "Use up to 30 letters and digits, such as 1.")
GAP_NOT_MARKED_ONCE = Message(
    "question_gap_not_marked_once",
    "Write [[{id}]] exactly once in the text, where the gap belongs.",
)
MARK_WITHOUT_GAP = Message(
    "question_mark_without_gap", "The text has [[{id}]], but there is no such gap."
)

Form = dict[str, Any]


def _parts(schema: type[BaseSchema], least: int) -> Items:
    return Items(fields.Nested(schema), least, MOST_PARTS)


def _scheme(*others: str) -> fields.String:
    names = ("proportional", "all_or_nothing", *others)
    return one_of(*names, load_default=names[0])


def _require_distinct(form: Form, field: str, name: str) -> None:
    seen = set()
    for index, part in enumerate(form[field]):
        if part[name] in seen:
            raise ValidationError({field: {index: {name: [USED_TWICE.format(value=part[name])]}}})
        seen.add(part[name])


class OptionSchema(PartSchema):
    id = Id(required=True)
    text = Wording(LONGEST_PART, required=True)
    correct = fields.Boolean(load_default=False)
    credit = Amount(-1, 1)
    feedback = Text(LONGEST_PART)
    rarely_used = ("credit",)


class NumericKeySchema(PartSchema):
    value = ExactNumber()
    tolerance = ExactNumber(signed=False)
    tolerance_percent = ExactNumber(signed=False)
    min = ExactNumber()
    max = ExactNumber()
    credit = Amount(0, 1)
    feedback = Text(LONGEST_PART)
    rarely_used = ("tolerance_percent", "min", "max", "credit")

    @validates_schema
    def _is_one_interval(self, key: Form, **_: Any) -> None:
        given = key.keys() - {"credit", "feedback"}
        if given == {"min", "max"}:
            if exact(key["min"]) > exact(key["max"]):
                raise ValidationError(MAX_BELOW_MIN, "max")
        elif given not in ({"value"}, {"value", "tolerance"}, {"value", "tolerance_percent"}):
            raise ValidationError(NOT_ONE_INTERVAL, "value")


class UnitSchema(PartSchema):
    unit = Wording(LONGEST_UNIT, required=True)
    multiplier = ExactNumber(signed=False, required=True)

    @validates_schema
    def _can_convert(self, unit: Form, **_: Any) -> None:
        if not exact(unit["multiplier"]):
            raise ValidationError(ZERO_MULTIPLIER, "multiplier")


class ExpressionKeySchema(PartSchema):
    value = MathsKey(LONGEST_KEY, required=True)
    form = one_of(*map(str, AnswerForm), metadata={"description": "By default, the key's own."})
    credit = Amount(0, 1)
    feedback = Text(LONGEST_PART)
    rarely_used = ("credit",)


class TextKeySchema(PartSchema):
    text = Wording(LONGEST_KEY, required=True)
    credit = Amount(0, 1)
    feedback = Text(LONGEST_PART)
    rarely_used = ("credit",)


class PairSchema(PartSchema):
    prompt = Wording(LONGEST_PART, required=True)
    match = Wording(LONGEST_PART, required=True)


class StatementSchema(PartSchema):
    id = Id(required=True)
    text = Wording(LONGEST_PART, required=True)
    correct = fields.Boolean(required=True)
    feedback = Text(LONGEST_PART)


class QuestionSchema(TemplateSchema):
    id = Id(required=True)
    type = fields.String(required=True)
    title = Text(500)
    text = Wording(LONGEST_TEXT, required=True, metadata={"description": "Markdown with $maths$."})
    passage = Text(
        LONGEST_TEXT, metadata={"description": "Questions with equal passages share it."}
    )
    points = Amount(0.001, MOST_POINTS, SCORE_PLACES, load_default=1)
    feedback = Text(LONGEST_TEXT)
    hints = Items(Wording(LONGEST_PART), 0, MOST_HINTS)
    skill_id = Id()
    indicator_id = Id()
    tags = Items(Wording(500), 0, MOST_PARTS)
    voided = fields.Boolean()
    not_in_editor: ClassVar[tuple[str, ...]] = ()

    def editable_fields(self) -> dict[str, fields.Field[Any]]:
        """What the console's editor shows for this type: its own fields, and then the feedback."""
        own = [name for name in self.fields if name not in COMMON_FIELDS]
        return {n: self.fields[n] for n in (*own, "feedback") if n not in self.not_in_editor}

    @post_load
    def _drop_empty_fields(self, form: Form, **_: Any) -> Form:
        """Equal questions have equal forms, so saving one unchanged makes no new version."""
        for name in DROPPED_IF_EMPTY:
            if not form.get(name):
                form.pop(name, None)
        return form


COMMON_FIELDS = set(QuestionSchema().fields)


class ChoiceQuestionSchema(QuestionSchema):
    options = _parts(OptionSchema, 2)
    shuffle = fields.Boolean()
    not_in_editor = ("shuffle",)

    @validates_schema
    def _has_a_key(self, form: Form, **_: Any) -> None:
        _require_distinct(form, "options", "id")
        if not any(option["correct"] for option in form["options"]):
            raise ValidationError(NO_CORRECT_OPTION, "options")
        if form["type"] == "true_false" and len(form["options"]) != 2:
            raise ValidationError(NOT_TWO_OPTIONS, "options")

    @post_load
    def _make_credits_agree(self, form: Form, **_: Any) -> Form:
        return with_agreeing_credits(form)


class MultipleChoiceSchema(ChoiceQuestionSchema):
    scheme = _scheme("weighted")

    @validates_schema
    def _credit_is_used(self, form: Form, **_: Any) -> None:
        if form["scheme"] == "proportional" and any("credit" in each for each in form["options"]):
            raise ValidationError(NOT_WEIGHTED, "scheme")


class TypedAnswerSchema(QuestionSchema):
    @validates_schema
    def _has_a_key(self, form: Form, **_: Any) -> None:
        if not any(answer.get("credit", 1) == 1 for answer in form["answers"]):
            raise ValidationError(NO_FULL_CREDIT, "answers")


class NumericSchema(TypedAnswerSchema):
    answers = _parts(NumericKeySchema, 1)
    first_match = fields.Boolean(metadata=FIRST_MATCH)
    unit = Text(LONGEST_UNIT, metadata={"description": "Students may type it or leave it out."})
    other_units = _parts(UnitSchema, 0)
    not_in_editor = ("first_match", "other_units")

    @validates_schema
    def _units_fit_together(self, form: Form, **_: Any) -> None:
        units = [form.get("unit"), *(each["unit"] for each in form.get("other_units", ()))]
        if units[1:] and not units[0]:
            raise ValidationError(NO_MAIN_UNIT, "unit")
        if twice := first_repeat([plain_unit(unit) for unit in units if unit]):
            raise ValidationError(USED_TWICE.format(value=twice), "unit")


class ExpressionSchema(TypedAnswerSchema):
    answers = _parts(ExpressionKeySchema, 1)


class ShortTextSchema(TypedAnswerSchema):
    answers = _parts(TextKeySchema, 1)
    first_match = fields.Boolean(metadata=FIRST_MATCH)
    case_sensitive = fields.Boolean(load_default=False)
    accent_sensitive = fields.Boolean(load_default=True)
    not_in_editor = ("first_match",)


class MatchingSchema(QuestionSchema):
    pairs = _parts(PairSchema, 1)
    distractors = Items(Wording(LONGEST_PART), 0, MOST_PARTS)
    scheme = _scheme()

    @validates_schema
    def _can_be_answered(self, form: Form, **_: Any) -> None:
        _require_distinct(form, "pairs", "prompt")
        if len({pair["match"] for pair in form["pairs"]}.union(form.get("distractors", ()))) < 2:
            raise ValidationError(TOO_FEW_MATCHES, "pairs")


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
            raise ValidationError(NOT_FOUR_STATEMENTS, "statements")


class EssaySchema(QuestionSchema):
    guidance = Text(LONGEST_TEXT, metadata={"description": "For the marker only."})
    not_in_editor = ("feedback",)


def _load_by_type(schemas: Mapping[str, QuestionSchema], data: Any) -> Form:
    if not isinstance(data, Mapping):
        raise ValidationError(NOT_AN_OBJECT)
    kind = data.get("type")
    if not isinstance(kind, str) or kind not in schemas:
        raise ValidationError({"type": [UNKNOWN_TYPE.format(types=", ".join(schemas))]})
    form: Form = schemas[kind].load(data)
    return form


def _as_gap(schema: type[QuestionSchema]) -> Any:
    """A gap has the fields and the rules of its type, but no text, points or skill of its own."""
    id = Id(required=True, validate=validate.Regexp(rf"{GAP_ID.pattern}\Z", error=NOT_A_GAP_ID))
    gap = schema.from_dict({"id": id, "weight": Amount(0.001, MOST_POINTS, load_default=1)})
    return gap(exclude=COMMON_FIELDS - {"id", "type", "feedback"})


GAP_SCHEMAS: dict[str, QuestionSchema] = {
    "short_text": _as_gap(ShortTextSchema),
    "numeric": _as_gap(NumericSchema),
    "expression": _as_gap(ExpressionSchema),
    "single_choice": _as_gap(ChoiceQuestionSchema),
    "multiple_choice": _as_gap(MultipleChoiceSchema),
}


class ClozeGapSchema(ByType):
    types = GAP_SCHEMAS


class GapField(Record):
    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Form:
        return _load_by_type(GAP_SCHEMAS, value)


class ClozeSchema(QuestionSchema):
    gaps = Items(GapField(ClozeGapSchema), 1, MOST_PARTS)

    @validates_schema
    def _marks_each_gap_once(self, form: Form, **_: Any) -> None:
        _require_distinct(form, "gaps", "id")
        marks = Counter(GAP_MARK.findall(form["text"]))
        for gap in form["gaps"]:
            if marks.pop(gap["id"], 0) != 1:
                raise ValidationError(GAP_NOT_MARKED_ONCE.format(id=gap["id"]), "text")
        if marks:
            raise ValidationError(MARK_WITHOUT_GAP.format(id=next(iter(marks))), "text")


SCHEMAS: dict[str, QuestionSchema] = {
    "single_choice": ChoiceQuestionSchema(),
    "true_false": ChoiceQuestionSchema(),
    "multiple_choice": MultipleChoiceSchema(),
    "numeric": NumericSchema(),
    "expression": ExpressionSchema(),
    "short_text": ShortTextSchema(),
    "matching": MatchingSchema(),
    "ordering": OrderingSchema(),
    "statements": StatementsSchema(),
    "cloze": ClozeSchema(),
    "essay": EssaySchema(),
}


def load_question(data: Any, variants: int = VARIANTS) -> Form:
    """The canonical form of a question, or a ValidationError that names the field at fault."""
    if isinstance(data, CheckedTemplate):
        return dict(data)
    if isinstance(data, Mapping) and data.get("variables"):
        return load_template(data, partial(_load_by_type, SCHEMAS), variants)
    return _load_by_type(SCHEMAS, data)


def load_edited_question(data: Form, before: Form) -> Form:
    """Like `load_question`, but a new credit that contradicts the key is an error, not replaced."""
    form = load_question(data)
    if "options" in form:
        kept = [*before.get("options", ()), *with_agreeing_credits(before).get("options", ())]
        old_credits = {(option["id"], option.get("credit")) for option in kept}
        for index, option in enumerate(OptionSchema(many=True).load(data["options"])):
            is_new = (option["id"], option.get("credit")) not in old_credits
            is_replaced = form["options"][index].get("credit") != option.get("credit")
            if is_new and is_replaced and contradicts_key(option, form["type"]):
                problem = TOO_LITTLE_CREDIT if option["correct"] else TOO_MUCH_CREDIT
                raise ValidationError({"options": {index: {"credit": [problem]}}})
    return form


class AuthoredQuestionSchema(ByType):
    types = SCHEMAS


class QuestionField(Record):
    """A question of any type. Its canonical form is dumped as it stands."""

    def __init__(self, **options: Any) -> None:
        super().__init__(AuthoredQuestionSchema, **options)

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Form:
        return load_question(value)
