from typing import Any

from marshmallow import Schema, fields

from app.base.workflows.states import Status
from app.core.fields import BaseSchema, Id, Many, Time, one_of
from app.core.paging import PageQuery
from app.pipeline.monitoring.reports import StatusReport


class TriggerSchema(Schema):
    type = fields.String(attribute="trigger_type")
    id = fields.String(attribute="trigger_id", allow_none=True)


class WorkflowSchema(Schema):
    id = fields.String(required=True)
    workflow_id = fields.String(attribute="id", dump_only=True)
    type = fields.String(attribute="workflow_type", required=True)
    trigger = fields.Nested(TriggerSchema, required=True)
    status = one_of(*Status, required=True)
    priority = fields.Integer()
    retry_count = fields.Integer()
    error_message = fields.String(allow_none=True)
    created_at = Time()
    updated_at = Time()
    completed_at = Time(allow_none=True)

    def get_attribute(self, obj: Any, attr: str, default: Any) -> Any:
        return obj if attr == "trigger" else super().get_attribute(obj, attr, default)


class ProgressSchema(Schema):
    total_steps = fields.Integer(required=True)
    completed_steps = fields.Integer(required=True)
    current_step = fields.String(required=True, allow_none=True)
    detail = fields.Dict(
        fields.String(),
        fields.Integer(),
        allow_none=True,
        metadata={"description": "A long step's own counts, such as `done` and `total`."},
    )


class StepSchema(Schema):
    step_name = fields.String(required=True)
    status = one_of("pending", "running", "completed", "failed", required=True)
    retry_count = fields.Integer(required=True)
    started_at = Time(allow_none=True)
    completed_at = Time(allow_none=True)
    task_id = fields.String(allow_none=True, metadata={"description": "As Flower shows it."})
    error_message = fields.String(allow_none=True)


class WorkflowReportSchema(WorkflowSchema):
    progress = fields.Nested(ProgressSchema, required=True)
    steps = fields.List(fields.Nested(StepSchema), required=True)
    output = fields.Dict(
        attribute="output_data",
        allow_none=True,
        metadata={"description": "Its fields depend on the workflow's type."},
    )

    def get_attribute(self, obj: StatusReport, attr: str, default: Any) -> Any:
        if hasattr(obj, attr):
            return getattr(obj, attr)
        return super().get_attribute(obj.workflow, attr, default)


class LogLineSchema(Schema):
    timestamp = Time(required=True)
    level = one_of("info", "warn", "error", required=True)
    message = fields.String(required=True)
    trace = fields.String(allow_none=True)


class LogsSchema(Schema):
    workflow_id = fields.String(required=True)
    logs = fields.List(fields.Nested(LogLineSchema), required=True)


class WorkflowQuery(PageQuery):
    status = one_of(*Status)
    type = Id()
    trigger_id = Id()


class ActedOnSchema(Schema):
    status = one_of("resumed", "cancelled", required=True)
    workflow_id = fields.String(required=True)
    resumed_from_step = fields.String()
    warning = fields.String(
        metadata={"description": "What a cancelled submission is left without."}
    )
    timestamp = Time(required=True)


class RequeueSchema(BaseSchema):
    status = one_of(Status.FAILED)
    type = Id()
    workflow_ids = Many(Id(), 10_000)
    since = Time(metadata={"description": "Only those that failed at or after this time."})
    until = Time(metadata={"description": "Only those that failed at or before this time."})


class RequeuedSchema(Schema):
    resumed = fields.Integer(required=True)
