from marshmallow import Schema, fields

from app.core.fields import BaseSchema, Id, Time, one_of
from app.core.paging import PageQuery
from app.features.lms_grades.models import Status


class LmsGradeQuery(PageQuery):
    quiz_id = Id()
    status = one_of(*Status)


class LmsGradeSchema(Schema):
    """One student's grade for one activity in the LMS."""

    link_id = fields.String(
        attribute="cell.link_id", required=True, metadata={"description": "The activity."}
    )
    quiz_id = fields.String(attribute="cell.quiz_id", required=True)
    student_id = fields.String(attribute="cell.student_id", required=True)
    student_name = fields.String(attribute="cell.student_name", required=True)
    status = one_of(*Status, attribute="cell.status", required=True)
    score = fields.Float(attribute="grade.score", required=True, allow_none=True)
    max_score = fields.Float(attribute="grade.max_score", required=True, allow_none=True)
    awaiting_marking = fields.Boolean(attribute="grade.awaiting_marking", required=True)
    error = fields.String(required=True, allow_none=True)
    sent_at = Time(
        required=True,
        allow_none=True,
        metadata={"description": "When the LMS last took a grade, which may be an earlier one."},
    )


class ResendGradesSchema(BaseSchema):
    quiz_id = Id()
    include_sent = fields.Boolean(
        metadata={"description": "Also those that were sent. It replaces changes made in the LMS."}
    )
