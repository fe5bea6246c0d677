from marshmallow import Schema, fields

from app.core.fields import BaseSchema, Id, Many, Time, one_of
from app.core.shapes import Record
from app.courses.quizzes.answer_schemas import GivenAnswerSchema, KeySchema
from app.courses.quizzes.shown_schemas import ShownQuestionSchema
from app.features.practice.models import Kind
from app.pipeline.schemas import AnswerSchema
from engines.practice import StepType

MOST_TOPICS = 100
VERDICTS = ("right", "partly_right", "wrong")


class PracticeStartSchema(BaseSchema):
    course_id = Id(required=True)
    kind = one_of(*(kind.value for kind in Kind), load_default=Kind.LEARN.value)
    skill_id = Id(allow_none=True, load_default=None, metadata={"description": "A goal."})


class PracticeAnswerSchema(AnswerSchema):
    """With no fields, it finishes a lesson, or says "I do not know" to a question."""

    question_id = Id(allow_none=True)


class PracticeStepSchema(Schema):
    id = fields.String(required=True)
    type = one_of(*StepType, required=True)
    skill_id = fields.String(required=True, allow_none=True)
    reason = fields.String(required=True)
    progress = fields.Float(required=True, metadata={"description": "Of the session, 0 to 1."})
    question = Record(ShownQuestionSchema, required=True, allow_none=True)
    hint_count = fields.Integer(required=True)
    activity_id = fields.String(required=True, allow_none=True)


class PracticeSessionSchema(Schema):
    id = fields.String(required=True)
    course_id = fields.String(required=True)
    kind = one_of(*Kind, required=True)
    skill_id = fields.String(required=True, allow_none=True)
    step = fields.Nested(PracticeStepSchema, required=True)
    hints = fields.List(
        fields.String(), required=True, metadata={"description": "Those opened in this step."}
    )


class PracticeResultSchema(Schema):
    verdict = one_of(*VERDICTS, "withdrawn", "finished", required=True)
    score = fields.Float(required=True, allow_none=True)
    max_score = fields.Float(required=True, allow_none=True)
    is_correct = fields.Boolean(required=True, allow_none=True)
    response = Record(GivenAnswerSchema, required=True, allow_none=True)
    feedback = fields.String(required=True, allow_none=True)
    key = Record(KeySchema, required=True, allow_none=True)
    hints = fields.List(fields.String(), required=True)
    workflow_id = fields.String(
        required=True, allow_none=True, metadata={"description": "It updates mastery."}
    )


class FinishedStepSchema(Schema):
    result = fields.Nested(PracticeResultSchema, required=True)
    step = fields.Nested(PracticeStepSchema, required=True)


class TopicsSchema(BaseSchema):
    skill_ids = Many(Id(), MOST_TOPICS, required=True)
    without_questions = fields.List(
        fields.String(),
        dump_only=True,
        metadata={"description": "The course's skills that have no question for practice."},
    )


class PractisedAnswerSchema(Schema):
    submission_id = fields.String(required=True)
    skill_id = fields.String(required=True)
    answered_at = Time(required=True)
    question = Record(ShownQuestionSchema, required=True)
    response = Record(GivenAnswerSchema, required=True)
    key = Record(KeySchema, required=True)
    verdict = one_of(*VERDICTS, required=True)
    hints = fields.Integer(required=True)


class NeedsHelpSchema(Schema):
    student_id = fields.String(required=True)
    name = fields.String(required=True)
    skill_id = fields.String(required=True)
    skill_name = fields.String(required=True)
    asked_at = Time(required=True)
    is_stuck = fields.Boolean(
        required=True, metadata={"description": "False if the skill ran out of new questions."}
    )
    wrong_answers = fields.List(fields.Nested(PractisedAnswerSchema), required=True)
