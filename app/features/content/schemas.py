from typing import Any

from marshmallow import Schema, ValidationError, fields, validate, validates_schema

from app.core.fields import BaseSchema, Id, Many, Text, Time, count, one_of
from app.core.shapes import Record, Records
from app.courses.classes.schemas import CourseFilter
from app.courses.materials.packages import NOT_CONTENT
from app.courses.quizzes.question_schemas import MOST_PARTS, AuthoredQuestionSchema
from app.courses.quizzes.schemas import MathsFindingSchema
from app.courses.schemas import LONGEST_BODY, LONGEST_PARAGRAPH, PackageSchema, title
from app.features.content.models import Stage, TrialStatus
from engines.messages import Message

LONGEST_REMARK = 5000
MOST_DRAFTS = 1200
NOTHING_TO_EDIT = Message("edit_is_empty", "Give the drafts or the package to change.")


class OnePackageSchema(PackageSchema):
    id = Id(metadata={"description": "In a request, the path's id is the one that counts."})
    course_id = Id(metadata={"description": "Not needed in a request: it is the skill's course."})
    current_version = count(1, metadata={"description": "If sent and out of date, 409."})


class PackageQuery(CourseFilter):
    skill_id = Id()


class PackageContentSchema(PackageSchema):
    class Meta:
        exclude = tuple(NOT_CONTENT)


class PackageVersionSchema(Schema):
    version_number = fields.Integer(required=True)
    content = Record(PackageContentSchema, required=True)
    evolution_reason = fields.String(allow_none=True)
    created_by = fields.String()
    created_at = Time()


class ProduceSchema(BaseSchema):
    """With `add`, only those are drafted, and they retire nothing."""

    add = Many(one_of("reading", "practice"), 2, validate=validate.Length(min=1))


class VersionSchema(PackageVersionSchema):
    status = one_of("current", "superseded", "proposed", "rejected", "cancelled", "rolled_back")


class ReviewQuery(CourseFilter):
    knowledge_package_id = Id()
    stage = one_of(*Stage, "all")


class RunSchema(Schema):
    workflow_id = fields.String(attribute="id", required=True)
    knowledge_package_id = fields.String(required=True)
    version_number = fields.Integer()
    title = fields.String()
    course_id = fields.String()
    course_title = fields.String()
    locale = fields.String()
    stage = one_of(*Stage)
    trial_status = one_of(*TrialStatus, allow_none=True)
    status = fields.String(metadata={"description": "The workflow's."})
    error_message = fields.String(allow_none=True)
    trigger_type = fields.String()
    is_addition = fields.Boolean(metadata={"description": "If so, it retires nothing."})
    is_archived = fields.Boolean(metadata={"description": "Its package, skill or course is."})
    round = fields.Integer()
    revision = fields.Integer(required=True)
    failed_drafts = fields.Integer()
    created_at = Time()
    waiting_since = Time(allow_none=True)
    published_at = Time(allow_none=True)


class FlagSchema(Schema):
    rule = fields.String()
    message = fields.String()
    question_id = fields.String(allow_none=True)
    is_error = fields.Boolean(metadata={"description": "If so, it is proved, and fails the draft."})


class QualityReviewSchema(Schema):
    outcome = one_of("passed", "failed", "unscored")
    is_passed = fields.Boolean(allow_none=True)
    scores = fields.Dict(fields.String(), fields.Float(), allow_none=True)
    feedback = fields.String()
    flags = fields.List(fields.Nested(FlagSchema))
    model = fields.String(allow_none=True)
    round = fields.Integer()
    created_at = Time()


class LessonSchema(Schema):
    id = fields.String(required=True)
    type = fields.String(required=True)
    title = fields.String(required=True)
    body = fields.String(allow_none=True)
    url = fields.String(allow_none=True)
    questions = Records(AuthoredQuestionSchema, allow_none=True)


class DraftSchema(LessonSchema):
    status = one_of("draft", "discarded", "active", "retired", "rejected", "cancelled")
    concept = fields.String()
    mini_concept = fields.String()
    quiz_id = fields.String(allow_none=True)
    instances = fields.Dict(
        fields.String(),
        Records(AuthoredQuestionSchema),
        metadata={"description": "By question id, up to three instances of each template."},
    )
    left_out = fields.List(
        fields.String(), metadata={"description": "The fault of each template that was left out."}
    )
    expected_seconds = fields.Integer(allow_none=True)
    model = fields.String(allow_none=True)
    edited_by = fields.String(allow_none=True)
    needs_override = fields.Boolean()
    review = fields.Nested(QualityReviewSchema, allow_none=True)


class DecisionSchema(Schema):
    action = fields.String()
    revision = fields.Integer()
    decided_by = fields.String()
    reason = fields.String(allow_none=True)
    feedback = fields.String(allow_none=True)
    draft_ids = fields.List(fields.String(), allow_none=True)
    created_at = Time()


class DraftsSchema(Schema):
    """Always one page: nobody should approve a part of a run in the belief that it is all."""

    items = fields.List(fields.Nested(DraftSchema), required=True)
    total = fields.Function(lambda details: len(details.items), metadata={"type": "integer"})
    next = fields.String(dump_default=None, allow_none=True)
    revision = fields.Integer(attribute="run.revision", required=True)
    run = fields.Nested(RunSchema)
    notices = fields.List(fields.String())
    replaces = fields.List(fields.Nested(LessonSchema))
    version = fields.Nested(PackageVersionSchema)
    base_version = fields.Nested(PackageVersionSchema)
    changed_fields = fields.List(
        fields.String(), metadata={"description": "Where `version` differs from `base_version`."}
    )
    live_version = fields.Nested(PackageVersionSchema)
    decisions = fields.List(fields.Nested(DecisionSchema))
    tokens_used = fields.Integer()
    package_findings = fields.List(fields.Nested(MathsFindingSchema))
    can_be_tried = fields.Boolean(metadata={"description": "Whether approval starts a trial."})


class OnRevisionSchema(BaseSchema):
    revision = count(required=True, metadata={"description": "Of the drafts that you read."})


class ApprovalSchema(OnRevisionSchema):
    override_reason = Text(LONGEST_REMARK, allow_none=True)
    trial = fields.Boolean(
        load_default=True,
        metadata={"description": "If false, a sweep's revision goes to all learners at once."},
    )


class RejectionSchema(OnRevisionSchema):
    reason = Text(LONGEST_REMARK, min_length=1, required=True)
    feedback = Text(
        LONGEST_REMARK, allow_none=True, metadata={"description": "Asks for another round."}
    )
    draft_ids = Many(Id(), MOST_DRAFTS)


class DraftEditSchema(BaseSchema):
    """What is left out stays. `questions` is the whole quiz; their ids are made anew."""

    id = Id(required=True)
    title = title()
    body = Text(LONGEST_BODY, min_length=1)
    questions = Many(Record(AuthoredQuestionSchema), MOST_PARTS, validate=validate.Length(min=1))
    expected_seconds = count(1, allow_none=True)
    discarded = fields.Boolean()


class PackageEditSchema(PackageSchema):
    """What is left out stays. The concepts cannot change, since the drafts are filed under them."""

    class Meta:
        exclude = ("id", "skill_id", "concepts", "retired")

    title = title()
    definition = Text(LONGEST_PARAGRAPH, min_length=1)


class DraftsEditSchema(OnRevisionSchema):
    drafts = Many(fields.Nested(DraftEditSchema), MOST_DRAFTS, validate=validate.Length(min=1))
    package = fields.Nested(PackageEditSchema)

    @validates_schema
    def _changes_something(self, edit: dict[str, Any], **_: Any) -> None:
        if not (edit.get("drafts") or edit.get("package")):
            raise ValidationError(NOTHING_TO_EDIT, "drafts")


class RollbackSchema(BaseSchema):
    reason = Text(LONGEST_REMARK, allow_none=True)
