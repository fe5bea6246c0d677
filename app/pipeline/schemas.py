from typing import Any, ClassVar

from marshmallow import Schema, fields

from app.base.workflows.states import Status
from app.core.changes import ChangesQuery, changes_of
from app.core.fields import BaseSchema, Id, Many, Sparse, Time, one_of
from app.core.shapes import ByType, Record, Records, with_fields
from app.courses.quizzes.answer_schemas import KEYS, GivenAnswerSchema
from app.courses.quizzes.forms import MAX_QUESTIONS
from app.courses.quizzes.shown_schemas import ShownQuestionSchema
from app.learners.schemas import GapSchema, MasteryUpdateSchema, RecommendationSchema
from app.pipeline.results import Results

STATUSES = ("submitted", "awaiting_marking", "graded")


class AnswerSchema(GivenAnswerSchema):
    question_id = Id(required=True)
    time_spent_seconds = fields.Float(allow_none=True)


class HandInSchema(BaseSchema):
    quiz_id = Id(required=True)
    class_id = Id(allow_none=True)
    started_at = Time(allow_none=True)
    answers = Many(Sparse(AnswerSchema), MAX_QUESTIONS, required=True)


class SavedAnswerSchema(AnswerSchema):
    flagged = fields.Boolean(allow_none=True, metadata={"description": "To come back to."})
    answered_at = Time(
        allow_none=True,
        load_only=True,
        metadata={"description": "By the server's clock. It never replaces an answer given later."},
    )


class StartSchema(BaseSchema):
    class_id = Id(allow_none=True)


class SaveSchema(BaseSchema):
    answers = Many(Sparse(SavedAnswerSchema), MAX_QUESTIONS, required=True)


class FinishSchema(BaseSchema):
    answers = Many(Sparse(SavedAnswerSchema), MAX_QUESTIONS, load_default=list)


class SavedAttemptSchema(Schema):
    id = fields.String(required=True)
    quiz_id = fields.String(required=True)
    class_id = fields.String(required=True)
    state = one_of("open", "submitted", required=True)
    started_at = Time(required=True)
    deadline = Time(required=True, allow_none=True)
    server_time = Time(required=True)
    answers = Records(SavedAnswerSchema, required=True)
    submission_id = fields.String(required=True, allow_none=True)


class AttemptSchema(SavedAttemptSchema):
    questions = Records(ShownQuestionSchema, required=True)


class UrlsSchema(Schema):
    status = fields.String(required=True)
    results = fields.String(required=True)


class AcceptedSubmissionSchema(Schema):
    id = fields.String(required=True)
    attempt_number = fields.Integer(required=True)
    status = fields.String(required=True)
    late = fields.Boolean(required=True)


class QueuedWorkflowSchema(Schema):
    id = fields.String(required=True)
    status = fields.String(required=True)


class AcceptedSchema(Schema):
    status = fields.String(required=True)
    message = fields.String(required=True)
    submission_id = fields.String(required=True)
    workflow_id = fields.String(required=True)
    urls = fields.Nested(UrlsSchema, required=True)
    submission = fields.Nested(AcceptedSubmissionSchema, required=True)
    workflow = fields.Nested(QueuedWorkflowSchema, required=True)


class SubmissionSchema(Schema):
    submission_id = fields.String(attribute="id", required=True)
    workflow_id = fields.String(required=True)
    student_id = fields.String(required=True)
    quiz_id = fields.String(required=True)
    class_id = fields.String(required=True)
    course_id = fields.String(required=True)
    status = one_of(*STATUSES, required=True)
    attempt_number = fields.Integer(required=True)
    score = fields.Float(required=True, allow_none=True)
    max_score = fields.Float(required=True)
    late = fields.Boolean(required=True)
    late_accepted = fields.Boolean(required=True)
    needs_acceptance = fields.Boolean(
        required=True,
        metadata={"description": "Late or after the keys, so it counts only if `late_accepted`."},
    )
    after_keys_shown = fields.Boolean(required=True)
    submitted_at = Time(required=True)
    updated_at = Time(required=True)


SubmissionPageSchema = changes_of(
    SubmissionSchema,
    withdrawn_ids=fields.List(
        fields.String(),
        metadata={"description": "With `since`: those that were deleted by reopening an attempt."},
    ),
)


class AnswerResultSchema(ByType):
    types: ClassVar = {
        kind: with_fields(key=Record(key, required=True, allow_none=True))
        for kind, key in KEYS.items()
    }

    question_id = fields.String(required=True)
    score = fields.Float(required=True, allow_none=True)
    max_score = fields.Float(required=True)
    is_correct = fields.Boolean(required=True, allow_none=True)
    feedback = fields.String(required=True, allow_none=True)
    response = Record(GivenAnswerSchema, required=True, allow_none=True)


class ResultsSchema(SubmissionSchema):
    workflow_status = one_of(*Status, required=True)
    released = fields.Boolean(required=True)
    keys_shown = fields.Boolean(required=True)
    answers = Records(AnswerResultSchema, required=True)
    mastery_updates = Records(MasteryUpdateSchema, required=True)
    gaps = Records(GapSchema, required=True)
    recommendation = fields.Nested(RecommendationSchema, required=True, allow_none=True)

    def get_attribute(self, obj: Results, attr: str, default: Any) -> Any:
        return getattr(obj if hasattr(obj, attr) else obj.submission, attr)


class SubmissionQuery(ChangesQuery):
    student_id = Id()
    quiz_id = Id()
    class_id = Id()
    course_id = Id()
    status = one_of(*STATUSES)
    late = fields.Boolean()
    needs_acceptance = fields.Boolean()
