from typing import Any

from marshmallow import Schema, ValidationError, fields, validates_schema

from app.core.fields import BaseSchema, Id, Many, Text, Time, one_of
from app.core.paging import PageQuery
from app.core.shapes import Record, Records
from app.courses.quizzes.answer_schemas import GivenAnswerSchema
from app.courses.quizzes.forms import MAX_QUESTIONS
from app.courses.quizzes.question_fields import Items, Wording
from app.courses.quizzes.question_schemas import LONGEST_TEXT, MOST_PARTS
from engines.messages import Message

MOST_RETAGGED = 20_000


class MarkSchema(BaseSchema):
    score = fields.Float(required=True)
    feedback = Text(LONGEST_TEXT, allow_none=True)


class MarkRecordSchema(Schema):
    id = fields.String(required=True)
    submission_id = fields.String(required=True)
    question_id = fields.String(required=True)
    score = fields.Float(allow_none=True, metadata={"description": "Null withdrew a mark."})
    max_score = fields.Float(required=True)
    previous_score = fields.Float(allow_none=True)
    feedback = fields.String(allow_none=True)
    marked_by = fields.String(required=True)
    marked_at = Time(required=True)


class QueueQuery(PageQuery):
    course_id = Id()
    class_id = Id()
    quiz_id = Id()
    question_id = Id()
    student_id = Id()


class UnmarkedSchema(Schema):
    submission_id = fields.String(required=True)
    question_id = fields.String(required=True)
    quiz_id = fields.String(required=True)
    class_id = fields.String(required=True)
    course_id = fields.String(required=True)
    student_id = fields.String(required=True)
    student_name = fields.String(required=True)
    submitted_at = Time(required=True)
    passage = fields.String(allow_none=True)
    question_text = fields.String(required=True)
    guidance = fields.String(allow_none=True)
    answer_text = fields.String(allow_none=True)
    max_score = fields.Float(required=True)


class LateWorkSchema(BaseSchema):
    late_accepted = fields.Boolean(required=True)


class RegradeSchema(BaseSchema):
    dry_run = fields.Boolean(load_default=False)


class ScoreChangeSchema(Schema):
    submission_id = fields.String(required=True)
    student_id = fields.String(required=True)
    student_name = fields.String(required=True)
    quiz_id = fields.String(required=True)
    quiz_title = fields.String(required=True)
    attempt_number = fields.Integer(required=True)
    before = fields.Float(required=True)
    after = fields.Float(required=True)
    max_before = fields.Float(required=True)
    max_after = fields.Float(required=True)


class SkillTagSchema(BaseSchema):
    id = Id(required=True)
    skill_id = Id(allow_none=True)
    indicator_id = Id(allow_none=True)

    @validates_schema
    def names_one(self, tag: dict[str, Any], **_: Any) -> None:
        if tag.keys() == {"id"}:
            problem = Message(
                "tag_without_skill", "Give a skill_id or an indicator_id; null for none."
            )
            raise ValidationError(problem, "skill_id")


class SkillTagsSchema(BaseSchema):
    questions = Many(fields.Nested(SkillTagSchema), MAX_QUESTIONS, required=True)


class RegradesSchema(Schema):
    workflow_ids = fields.List(fields.String(), required=True)


class RetagSchema(BaseSchema):
    question_ids = Many(Id(), MOST_RETAGGED, required=True)
    add_tags = Items(Wording(500), 0, MOST_PARTS)
    remove_tags = Items(Wording(500), 0, MOST_PARTS)
    skill_id = Id(allow_none=True, metadata={"description": "Null leaves them with no skill."})
    retired = fields.Boolean()


class RetaggedSchema(RegradesSchema):
    changed = fields.Integer(required=True)


class AnalysisQuery(BaseSchema):
    class_id = Id()
    attempts = one_of("first", "last", "all", load_default="first")


class OptionCountSchema(Schema):
    id = fields.String(required=True)
    text = fields.String(required=True)
    correct = fields.Boolean(required=True)
    count = fields.Integer(required=True)


class WrongAnswerSchema(Schema):
    gap = fields.Integer(allow_none=True, metadata={"description": "In a cloze, the gap's number."})
    text = fields.String(required=True)
    count = fields.Integer(required=True)


class ItemSchema(Schema):
    question_id = fields.String(required=True)
    answered = fields.Integer(required=True)
    blank = fields.Integer(required=True)
    facility = fields.Float(required=True, allow_none=True)
    discrimination = fields.Float(required=True, allow_none=True)
    options = fields.List(fields.Nested(OptionCountSchema), required=True)
    wrong_answers = fields.List(fields.Nested(WrongAnswerSchema), required=True)
    flags = fields.List(fields.String(), required=True)
    suspected_key = Record(
        GivenAnswerSchema,
        allow_none=True,
        metadata={"description": "With suspect_key: the likelier answer."},
    )


class AnalysisSchema(Schema):
    submissions = fields.Integer(required=True)
    alpha = fields.Float(required=True, allow_none=True)
    items = fields.List(fields.Nested(ItemSchema), required=True)


class GradebookColumnSchema(Schema):
    id = fields.String(required=True)
    title = fields.String(required=True)
    max_score = fields.Float(required=True)
    counts = fields.String(required=True)
    mode = fields.String(required=True)
    heading = fields.String(
        required=True,
        metadata={"description": "The title, numbered if an earlier quiz has it too."},
    )


class GradebookCellSchema(Schema):
    score = fields.Float(required=True, allow_none=True)
    max_score = fields.Float(required=True)
    attempts = fields.Integer(required=True)
    submission_id = fields.String(required=True)
    pending = fields.Boolean(required=True)
    late = fields.Boolean(required=True)
    needs_acceptance = fields.Boolean(required=True)
    after_keys_shown = fields.Boolean(required=True)
    released = fields.Boolean(required=True)


class GradebookLineSchema(Schema):
    student_id = fields.String(required=True)
    name = fields.String(required=True)
    cells = fields.Dict(fields.String(), fields.Nested(GradebookCellSchema), required=True)
    total = fields.Float(required=True, metadata={"description": "Of homework and exams."})


class GradebookSchema(Schema):
    class_id = fields.String(required=True)
    class_name = fields.String(required=True)
    quizzes = fields.List(fields.Nested(GradebookColumnSchema), required=True)
    students = Records(GradebookLineSchema, required=True)
