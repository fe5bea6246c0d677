from collections.abc import Mapping
from typing import Any, ClassVar

from marshmallow import INCLUDE, Schema, ValidationError, fields, post_dump, validates_schema

from app.core.fields import BaseSchema, Id, Many, Text, Time, count, one_of
from app.core.paging import PageQuery
from app.core.shapes import AnyOf, ByType, Record, Records, constant
from app.courses.quizzes.forms import MAX_QUESTIONS
from app.courses.quizzes.partial_schema import PartialQuestionSchema
from app.courses.quizzes.policy import Mode
from app.courses.quizzes.question_fields import Amount, Items, Wording
from app.courses.quizzes.question_schemas import (
    MOST_PARTS,
    MOST_POINTS,
    SCHEMAS,
    AuthoredQuestionSchema,
    QuestionField,
    load_question,
)
from app.courses.quizzes.shown_schemas import ShownQuestionSchema
from app.courses.quizzes.times import CourseTime
from engines.checking.findings import RULES
from engines.grading.scores import SCORE_PLACES
from engines.messages import Message

LONGEST_TIME_LIMIT_SECONDS = 7 * 24 * 3600
MOST_EXTRA_MINUTES = 24 * 60


class ReferenceSchema(BaseSchema):
    ref = Id(required=True, metadata={"description": "The id of a question in the bank."})


class DrawSchema(BaseSchema):
    draw = count(1, MAX_QUESTIONS, required=True)
    skill_id = Id(allow_none=True)
    tags = Items(Wording(500), 0, MOST_PARTS)
    points = Amount(0.001, MOST_POINTS, SCORE_PLACES, allow_none=True)


class SlotSchema(AnyOf):
    shapes = (AuthoredQuestionSchema, ReferenceSchema, DrawSchema)


class SlotField(Record):
    """An entry of a quiz's `questions`: a question, a reference to one, or a draw."""

    SCHEMAS: ClassVar = {"ref": ReferenceSchema(), "draw": DrawSchema()}

    def __init__(self) -> None:
        super().__init__(SlotSchema)

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        for key, schema in self.SCHEMAS.items():
            if isinstance(value, Mapping) and key in value:
                return dict(schema.load(value))
        return load_question(value)


class WindowSchema(BaseSchema):
    opens_at = CourseTime(allow_none=True)
    closes_at = CourseTime(allow_none=True)


class QuizSchema(WindowSchema):
    id = Id(required=True)
    title = Text(500, min_length=1, required=True)
    mode = one_of(
        *Mode,
        metadata={
            "description": "With none, a quiz that has times, limits or hidden keys is an "
            "exam, and any other is practice."
        },
    )
    max_attempts = count(1, allow_none=True)
    time_limit_seconds = count(1, LONGEST_TIME_LIMIT_SECONDS, allow_none=True)
    shuffle_questions = fields.Boolean()
    show_answers = one_of("auto", "always", "never")
    hold_total = fields.Boolean(metadata={"description": "Hide an exam's total until release."})
    counts = one_of("highest", "last", "first", "mean")
    recommendable = fields.Boolean()
    free_for_practice = fields.Boolean(
        metadata={"description": "After release, practice may use this exam's questions."}
    )
    retired = fields.Boolean()
    questions = Many(SlotField(), MAX_QUESTIONS)


class SlotsSchema(BaseSchema):
    questions = Many(SlotField(), MAX_QUESTIONS, required=True)


class NewQuestionsSchema(BaseSchema):
    questions = Many(QuestionField(), MAX_QUESTIONS, required=True)


class QuizViewSchema(Schema):
    """For a student, the times and attempts are their own, and the questions hold no keys."""

    id = fields.String(required=True)
    course_id = fields.String(required=True)
    class_id = fields.String(allow_none=True)
    title = fields.String(required=True)
    mode = one_of(*Mode, required=True)
    released = fields.Boolean(required=True)
    hold_total = fields.Boolean()
    max_attempts = fields.Integer(allow_none=True)
    attempts_used = fields.Integer(allow_none=True)
    attempts_left = fields.Integer(allow_none=True)
    open_attempt_id = fields.String(allow_none=True)
    opens_at = Time(allow_none=True)
    closes_at = Time(allow_none=True)
    time_limit_seconds = fields.Integer(allow_none=True)
    shuffle_questions = fields.Boolean()
    attempt_required = fields.Boolean(
        metadata={"description": "Its questions show only in an attempt, which must be started."}
    )
    question_count = fields.Integer()
    max_score = fields.Float()
    free_for_practice = fields.Boolean()
    show_answers = fields.String()
    counts = fields.String()
    recommendable = fields.Boolean()
    retired = fields.Boolean()
    view = constant("without_keys")
    questions = Records(
        ShownQuestionSchema,
        required=True,
        allow_none=True,
        metadata={"description": "Null in a list, and if they show only in an attempt."},
    )


class QuizWithKeysSchema(QuizViewSchema):
    view = constant("with_keys")
    questions = Records(SlotSchema, required=True)


class QuizForRoleSchema(AnyOf, QuizViewSchema):
    """A student reads a quiz without its keys, and staff read it with them."""

    shapes = (QuizViewSchema, QuizWithKeysSchema)


class QuizChangeSchema(QuizSchema):
    title = Text(500, min_length=1)

    class Meta:
        exclude = ("id",)


class NewQuizSchema(QuizSchema):
    mode = one_of(*Mode, required=True)

    class Meta:
        exclude = ("id",)


class AssignmentSchema(WindowSchema):
    quiz_id = fields.String(dump_only=True)
    class_id = fields.String(dump_only=True)


class ExtensionSchema(BaseSchema):
    quiz_id = fields.String(dump_only=True)
    student_id = fields.String(dump_only=True)
    closes_at = CourseTime(allow_none=True)
    extra_attempts = count(0, 1000, allow_none=True)
    extra_minutes = count(0, MOST_EXTRA_MINUTES, allow_none=True)
    after_keys_shown = fields.Boolean(dump_only=True)

    @validates_schema
    def gives_something(self, data: dict[str, Any], **_: Any) -> None:
        if not any(data.values()):
            problem = Message(
                "empty_extension", "Give a later close, extra attempts or extra minutes."
            )
            raise ValidationError(problem, "closes_at")


class QuestionQuery(PageQuery):
    course_id = Id()
    search = Text(
        metadata={"description": "Words that it must all have, in any case and with any accents."}
    )
    quiz_id = Id(metadata={"description": "Only those that this quiz lists or could draw."})
    skill_id = Id()
    tag = Text(500)
    type = one_of(*SCHEMAS)
    untagged = fields.Boolean(metadata={"description": "Only those that show no skill."})
    retired = fields.Boolean(load_default=False)


class PreviewQuery(BaseSchema):
    seed = count(0, 2**53, load_default=1, metadata={"description": "Another gives another draw."})


class PreviewSchema(Schema):
    max_score = fields.Float(required=True)
    questions = Records(ShownQuestionSchema, required=True)


def _ids(description: str) -> fields.List[str]:
    return fields.List(fields.String(), required=True, metadata={"description": description})


class OverlapSchema(Schema):
    held_question_ids = _ids("The quiz leaves these out for now, because others hold them.")
    held_by_quiz_ids = _ids("The quizzes that hold them.")
    shared_with_exam_ids = _ids("Unreleased exams that have some of the questions it asks.")
    kept_question_ids = _ids("The questions that it keeps from practice.")
    skill_ids_without_practice = _ids("The skills that this leaves with no question to practise.")
    shortened_quiz_ids = _ids("The quizzes that leave out some of those questions for now.")
    seen_question_ids = _ids("Students were shown these keys elsewhere in the course.")


class QuestionChangeSchema(Schema):
    """Any fields of a question, as in a course. A list replaces the old one; null removes."""

    voided = fields.Boolean()
    retired = fields.Boolean()

    class Meta:
        unknown = INCLUDE


# `QuestionChangeSchema` leaves the checks to the question's type. This describes what it takes.
QUESTION_CHANGE = PartialQuestionSchema.from_dict(
    {"retired": fields.Boolean()}, name="QuestionChange"
)


class MathsFindingSchema(Schema):
    """What checking by computation found."""

    rule = one_of(*RULES, required=True)
    message = fields.String(required=True)
    is_error = fields.Boolean(required=True, metadata={"description": "Whether it is proved."})
    field = fields.String(required=True, metadata={"description": "Such as `options.2`."})


class QuestionWarningsSchema(Schema):
    question_id = fields.String(required=True)
    warnings = fields.Nested(MathsFindingSchema, many=True, required=True)


class AddedQuestionsSchema(Schema):
    to_check = fields.Nested(QuestionWarningsSchema, many=True, required=True)


class QuestionViewSchema(ByType):
    """A question as in a course, with its course, its version and the quizzes that list it."""

    types = SCHEMAS

    course_id = fields.String(required=True)
    quiz_ids = fields.List(fields.String(), required=True)
    quiz_id = fields.String(required=True, allow_none=True, metadata={"description": "The first."})
    version = fields.Integer(required=True)
    retired = fields.Boolean(required=True)
    warnings = fields.List(
        fields.Nested(MathsFindingSchema), metadata={"description": "Absent if there are none."}
    )

    @post_dump(pass_original=True)
    def with_the_fields_of_its_type(self, dumped: Any, view: Any, **_: Any) -> Any:
        return view | dumped


class QuestionVersionSchema(Schema):
    version = fields.Integer(required=True)
    created_by = fields.String(required=True)
    created_at = Time(required=True)
    changed = fields.List(fields.String(), required=True)
    question = QuestionField(required=True)
