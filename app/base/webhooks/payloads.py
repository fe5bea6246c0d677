"""What each event tells its receiver, for the OpenAPI document.

A field that release 0.1.0 did not send is not required: its deliveries can still be listed.
"""

from marshmallow import Schema, fields

from app.core.fields import Time, one_of
from app.core.shapes import Record, constant, type_name


class SubmissionNoticeSchema(Schema):
    submission_id = fields.String(required=True)
    workflow_id = fields.String(required=True)
    student_id = fields.String(required=True)
    quiz_id = fields.String(required=True)
    class_id = fields.String(required=True)
    course_id = fields.String(required=True)
    attempt_number = fields.Integer(required=True)
    status = one_of("awaiting_marking", "graded", "withdrawn", required=True)
    late = fields.Boolean(required=True)
    needs_acceptance = fields.Boolean()
    released = fields.Boolean()
    score = fields.Float(required=True, allow_none=True)
    max_score = fields.Float(required=True)


class GradeNoticeSchema(Schema):
    student_id = fields.String(required=True)
    quiz_id = fields.String(required=True)
    course_id = fields.String(required=True)
    sequence = fields.Integer(required=True)
    score = fields.Float(required=True, allow_none=True)
    max_score = fields.Float(required=True, allow_none=True)
    awaiting_marking = fields.Boolean(required=True)
    total_shown = fields.Boolean(required=True)
    submission_id = fields.String(required=True, allow_none=True)
    class_id = fields.String(required=True, allow_none=True)


class FailureNoticeSchema(Schema):
    workflow_id = fields.String(required=True)
    type = fields.String(required=True)
    step = fields.String(required=True, allow_none=True)


class ContentNoticeSchema(Schema):
    workflow_id = fields.String(required=True)
    course_id = fields.String(required=True)
    knowledge_package_id = fields.String(required=True)


class ReviewNoticeSchema(ContentNoticeSchema):
    revision = fields.Integer(required=True)
    reminder = fields.Boolean(required=True)


class PublicationNoticeSchema(ContentNoticeSchema):
    version = fields.Integer(required=True)
    activities = fields.List(fields.String(), required=True)
    retired_activities = fields.List(fields.String(), required=True)
    questions = fields.List(fields.String())
    trial = fields.Boolean()


class TrialNoticeSchema(ContentNoticeSchema):
    status = one_of("better", "worse", "unclear", "stopped", "interrupted", required=True)
    kept = one_of("old", "new", required=True)


class PingNoticeSchema(Schema):
    webhook_id = fields.String(required=True)


PAYLOADS: dict[str, type[Schema]] = {
    "submission.processed": SubmissionNoticeSchema,
    "submission.rescored": SubmissionNoticeSchema,
    "submission.withdrawn": SubmissionNoticeSchema,
    "grade.changed": GradeNoticeSchema,
    "workflow.failed": FailureNoticeSchema,
    "review.requested": ReviewNoticeSchema,
    "content.published": PublicationNoticeSchema,
    "content.trial_ended": TrialNoticeSchema,
    "webhook.ping": PingNoticeSchema,
}


def _body(event: str) -> type[Schema]:
    return Schema.from_dict(
        {
            "type": constant(event),
            "timestamp": Time(required=True),
            "organization_id": fields.String(required=True),
            "data": Record(PAYLOADS[event], required=True),
        },
        name=f"{type_name(event)}Event",
    )


BODIES = {event: _body(event) for event in PAYLOADS}
