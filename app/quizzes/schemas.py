from typing import Any

from marshmallow import Schema, ValidationError, fields, validates_schema

from app.core.fields import BaseSchema, Id, Many, Text, Time, count, one_of
from app.quizzes.authoring import MAX_QUESTIONS
from app.quizzes.question_schemas import QuestionField


class WindowSchema(BaseSchema):
    opens_at = Time(allow_none=True)
    closes_at = Time(allow_none=True)

    @validates_schema
    def opens_before_it_closes(self, data: dict[str, Any], **_: Any) -> None:
        if data.get("opens_at") and data.get("closes_at") and data["closes_at"] < data["opens_at"]:
            raise ValidationError("Is before opens_at.", "closes_at")


class QuizSchema(WindowSchema):
    id = Id(required=True)
    title = Text(500, min_length=1, required=True)
    max_attempts = count(1, allow_none=True)
    show_answers = one_of("auto", "always", "never")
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
