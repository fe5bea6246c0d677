from typing import Any

from marshmallow import INCLUDE, Schema, ValidationError, fields, post_dump, validates_schema

from app.core.fields import BaseSchema, Id, Many, Text, Time, count, one_of
from app.core.paging import PageQuery
from app.courses.quizzes.forms import MAX_QUESTIONS
from app.courses.quizzes.policy import Mode
from app.courses.quizzes.question_schemas import QuestionField
from app.courses.quizzes.times import CourseTime
from engines.messages import Message


class WindowSchema(BaseSchema):
    opens_at = CourseTime(allow_none=True)
    closes_at = CourseTime(allow_none=True)


class QuizSchema(WindowSchema):
    id = Id(required=True)
    title = Text(500, min_length=1, required=True)
    mode = one_of(
        *Mode,
        metadata={
            "description": "With none, a quiz that has times, an attempt limit or hidden keys is "
            "an exam, and any other is practice."
        },
    )
    max_attempts = count(1, allow_none=True)
    show_answers = one_of("auto", "always", "never")
    hold_total = fields.Boolean(metadata={"description": "Hide an exam's total until release."})
    counts = one_of("highest", "last", "first", "mean")
    recommendable = fields.Boolean()
    retired = fields.Boolean()
    questions = Many(QuestionField(), MAX_QUESTIONS)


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
    opens_at = Time(allow_none=True)
    closes_at = Time(allow_none=True)
    show_answers = fields.String()
    counts = fields.String()
    recommendable = fields.Boolean()
    retired = fields.Boolean()
    questions = fields.List(fields.Raw(), allow_none=True)


class QuizChangeSchema(QuizSchema):
    title = Text(500, min_length=1)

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
    after_keys_shown = fields.Boolean(dump_only=True)

    @validates_schema
    def gives_something(self, data: dict[str, Any], **_: Any) -> None:
        if not any(data.values()):
            problem = Message("empty_extension", "Give a later close, extra attempts, or both.")
            raise ValidationError(problem, "closes_at")


class QuestionQuery(PageQuery):
    course_id = Id()
    quiz_id = Id()
    skill_id = Id()
    untagged = fields.Boolean(metadata={"description": "Only those that show no skill."})
    retired = fields.Boolean(load_default=False)


class QuestionChangeSchema(Schema):
    """Any fields of a question, as in a course. A list replaces the old one; null removes."""

    voided = fields.Boolean()
    retired = fields.Boolean()

    class Meta:
        unknown = INCLUDE


class QuestionViewSchema(Schema):
    """A question as in a course, with its course, quiz and version."""

    id = fields.String(required=True)
    type = fields.String(required=True)
    text = fields.String(required=True)
    course_id = fields.String(required=True)
    quiz_id = fields.String(required=True)
    version = fields.Integer(required=True)
    retired = fields.Boolean(required=True)

    class Meta:
        unknown = INCLUDE

    @post_dump(pass_original=True)
    def with_the_fields_of_its_type(self, _: Any, view: Any, **__: Any) -> Any:
        return view


class QuestionVersionSchema(Schema):
    version = fields.Integer(required=True)
    created_by = fields.String(required=True)
    created_at = Time(required=True)
    changed = fields.List(fields.String(), required=True)
    question = QuestionField(required=True)
