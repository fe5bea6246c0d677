from typing import Any

from app.base.identity.actor import ADMINS, CLASSROOM, STAFF
from app.base.web.api import Api, Call
from app.base.workflows import service
from app.base.workflows.models import Workflow
from app.core.clock import now
from app.core.paging import Page, page_of
from app.pipeline.monitoring import lookup, reports, schemas

api = Api("workflows")


@api.operation(
    "GET /workflows", STAFF, query=schemas.WorkflowQuery, reply=page_of(schemas.WorkflowSchema)
)
def list_workflows(call: Call) -> Page[Workflow]:
    """List workflows, newest first."""
    return lookup.list_workflows(call.db, call.actor, call.query)


@api.operation("GET /workflows/<workflow_id>/status", CLASSROOM, reply=schemas.WorkflowReportSchema)
def get_workflow_status(call: Call, workflow_id: str) -> reports.StatusReport:
    """A workflow's status and steps. A student sees their own submission's, without error texts."""
    return reports.status(call.db, call.actor, workflow_id)


@api.operation("GET /workflows/<workflow_id>/logs", ADMINS, reply=schemas.LogsSchema)
def get_workflow_logs(call: Call, workflow_id: str) -> dict[str, Any]:
    """A workflow's log, with stack traces."""
    return {"workflow_id": workflow_id, "logs": reports.logs(call.db, call.actor, workflow_id)}


@api.operation("POST /workflows/<workflow_id>/resume", ADMINS, reply=schemas.ActedOnSchema)
def resume_workflow(call: Call, workflow_id: str) -> dict[str, Any]:
    """Resume a failed workflow from the step that failed."""
    step = service.resume(call.db, call.actor, workflow_id)
    return _acted_on(workflow_id, "resumed") | {"resumed_from_step": step}


@api.operation("POST /workflows/<workflow_id>/cancel", ADMINS, reply=schemas.ActedOnSchema)
def cancel_workflow(call: Call, workflow_id: str) -> dict[str, Any]:
    """Cancel an unfinished workflow. What its earlier steps wrote stays."""
    warning = service.cancel(call.db, call.actor, workflow_id)
    return _acted_on(workflow_id, "cancelled") | ({"warning": warning} if warning else {})


@api.operation("POST /workflows/<workflow_id>/restart", ADMINS, reply=schemas.ActedOnSchema)
def restart_workflow(call: Call, workflow_id: str) -> dict[str, Any]:
    """Finish a submission whose workflow was cancelled, from the step where it stopped."""
    step = service.restart(call.db, call.actor, workflow_id)
    return _acted_on(workflow_id, "resumed") | {"resumed_from_step": step}


@api.operation(
    "POST /workflows/resume", ADMINS, body=schemas.RequeueSchema, reply=schemas.RequeuedSchema
)
def resume_workflows(call: Call) -> dict[str, int]:
    """Resume every failed workflow that matches."""
    return {"resumed": service.resume_all(call.db, call.actor, call.body)}


def _acted_on(workflow_id: str, status: str) -> dict[str, Any]:
    return {"status": status, "workflow_id": workflow_id, "timestamp": now()}
