from marshmallow import Schema, fields, validate

from app.core.fields import BaseSchema, Id, Many, Time, count, one_of
from app.courses.classes.schemas import CourseFilter
from app.courses.materials.halves import Half
from app.features.content.models import TrialStatus
from app.features.evolution.models import Result
from app.features.evolution.telemetry import EVENT_TYPES
from engines.content_health import Verdict

MOST_EVENTS = 1000
LONGEST_SECONDS = 1e9


class EventSchema(BaseSchema):
    id = Id(allow_none=True, metadata={"description": "Sent again, the event counts once."})
    activity_id = Id(required=True)
    event_type = one_of(*EVENT_TYPES, required=True)
    time_spent_secs = fields.Float(
        allow_none=True,
        validate=validate.Range(0, LONGEST_SECONDS),
        metadata={"description": "On the activity so far, not since the event before."},
    )
    occurred_at = Time(allow_none=True)
    student_id = Id(allow_none=True, metadata={"description": "Required of an admin."})


class TelemetrySchema(BaseSchema):
    events = Many(fields.Nested(EventSchema), MOST_EVENTS, required=True)


class TelemetryReceiptSchema(Schema):
    accepted = fields.Integer(required=True)
    repeated = fields.Integer(required=True)


class SweepSchema(BaseSchema):
    time_window_days = count(1, 3650, allow_none=True)


class PackageFilter(CourseFilter):
    knowledge_package_id = Id()


class AnalyticsQuery(PackageFilter):
    activity_id = Id()
    verdict = one_of(*Verdict)


class FindingQuery(PackageFilter):
    sweep_id = Id()
    result = one_of(*Result)


class ShortageQuery(CourseFilter):
    result = one_of(*Result)


class TrialQuery(PackageFilter):
    status = one_of(*TrialStatus)


class StopTrialSchema(BaseSchema):
    keep = one_of(*Half, required=True, metadata={"description": "The version that everyone gets."})


class AboutContent(Schema):
    title = fields.String()
    course_id = fields.String()
    knowledge_package_id = fields.String(allow_none=True)


class ContentAnalyticsSchema(AboutContent):
    activity_id = fields.String(required=True)
    type = fields.String()
    status = fields.String()
    half = one_of(
        *Half, allow_none=True, metadata={"description": "Who gets it, if it is on trial."}
    )
    sample_size = fields.Integer(required=True)
    in_progress = fields.Integer()
    completion_rate = fields.Float(required=True)
    dropout_rate = fields.Float(required=True)
    dropout_lower_bound = fields.Float()
    avg_time_secs = fields.Float(allow_none=True)
    avg_hints_used = fields.Float(required=True)
    confusion_score = fields.Float(required=True)
    verdict = one_of(*Verdict, required=True)
    time_window_days = fields.Integer()
    analyzed_at = Time()


class FindingSchema(AboutContent):
    id = fields.String(required=True)
    sweep_id = fields.String()
    activity_ids = fields.List(fields.String())
    dropout_rate = fields.Float()
    result = one_of(*Result)
    reason = fields.String()
    version_number = fields.Integer(allow_none=True)
    production_id = fields.String(allow_none=True)
    stage = fields.String(allow_none=True)
    trial_status = one_of(*TrialStatus, allow_none=True)
    created_at = Time()


class ShortageSchema(Schema):
    skill_id = fields.String(required=True)
    skill_name = fields.String(required=True)
    course_id = fields.String(required=True)
    knowledge_package_id = fields.String(allow_none=True)
    learners = fields.Integer(required=True, metadata={"description": "Who practised the skill."})
    ran_out = fields.Integer(required=True, metadata={"description": "Had no fresh question left."})
    stuck = fields.Integer(required=True, metadata={"description": "Failed two rounds."})
    lacks = fields.List(one_of("practice", "reading"), required=True)
    result = one_of(*Result, required=True)
    reason = fields.String(required=True)
    production_id = fields.String(allow_none=True)
    stage = fields.String(allow_none=True)
    analyzed_at = Time(required=True)


class RevisionEffectSchema(AboutContent):
    production_id = fields.String(required=True)
    kind = one_of("lessons", "quizzes")
    version_number = fields.Integer()
    replaced_version = fields.Integer()
    stage = fields.String()
    published_at = Time()
    learners_before = fields.Integer()
    dropout_before = fields.Float(allow_none=True)
    learners_after = fields.Integer()
    dropout_after = fields.Float(allow_none=True)
    dropout_change = fields.Float(allow_none=True)
    change_low = fields.Float(allow_none=True)
    change_high = fields.Float(allow_none=True)
    effect = fields.String(
        dump_default="unclear",
        metadata={"description": "Always `unclear`: only a trial gives a verdict."},
    )
    analyzed_at = Time()


class EstimateSchema(Schema):
    """A measure from 0 to 1 in each half. `change` is new minus old, from `low` to `high`."""

    learners_old = fields.Integer(required=True)
    learners_new = fields.Integer(required=True)
    old = fields.Float(required=True)
    new = fields.Float(required=True)
    change = fields.Float(required=True)
    low = fields.Float(required=True)
    high = fields.Float(required=True)


class TrialSchema(AboutContent):
    workflow_id = fields.String(attribute="id", required=True)
    version_number = fields.Integer()
    skill_id = fields.String()
    status = one_of(*TrialStatus, required=True)
    kept = one_of(*Half, allow_none=True)
    reason = fields.String(allow_none=True)
    stage = fields.String(metadata={"description": "The run's. It shows a later rollback."})
    old_activity_ids = fields.List(fields.String())
    new_activity_ids = fields.List(fields.String())
    finishing = fields.Nested(EstimateSchema, allow_none=True)
    score = fields.Nested(EstimateSchema, allow_none=True)
    in_progress = fields.Integer(metadata={"description": "Learners who are still followed."})
    started_at = Time()
    counted_from = Time(metadata={"description": "The start, or the last edit of an activity."})
    counted_until = Time()
    ends_at = Time(metadata={"description": "The first sweep after this ends it."})
    analyzed_at = Time(allow_none=True)
    ended_at = Time(allow_none=True)
    stopped_by = fields.String(allow_none=True)
