"""A workflow as people read it: its status, its log, and lists of them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, select, true

from app.classes.access import course_ids_of, sees_submission
from app.core.errors import NotFound
from app.core.paging import Page, matching, paginate
from app.core.session import Db
from app.core.sql import constant
from app.identity.actor import Actor, Role
from app.submissions.models import Submission
from app.workflows.definition import workflow_types
from app.workflows.models import Workflow, WorkflowContext, WorkflowLog, WorkflowStep
from app.workflows.states import Status, has_status

# How the step that is next shows, by the workflow's status.
NEXT_STEP = {Status.RUNNING: "running", Status.RETRYING: "running", Status.FAILED: "failed"}
BY_SUBMISSION = Workflow.trigger_type == constant("submission")
NOT_BY_SUBMISSION = Workflow.trigger_type != constant("submission")


@dataclass(frozen=True)
class StepReport:
    step_name: str
    status: str = "pending"
    retry_count: int = 0
    started_at: datetime | None = None
    completed_at: datetime | None = None
    task_id: str | None = None
    error_message: str | None = None


@dataclass(frozen=True)
class Progress:
    total_steps: int
    completed_steps: int
    current_step: str | None
    # What a long step says of itself, such as {"done": 400, "total": 10000}.
    detail: Any = None


@dataclass(frozen=True)
class StatusReport:
    workflow: Workflow
    progress: Progress
    steps: list[StepReport]
    error_message: str | None


@dataclass(frozen=True)
class LogLine:
    timestamp: datetime
    level: str
    message: str
    trace: str | None = None


def need_workflow(db: Db, actor: Actor, workflow_id: str) -> Workflow:
    if found := db.scalar(select(Workflow).where(Workflow.id == workflow_id, _visible_to(actor))):
        return found
    raise NotFound("workflow", workflow_id)


def list_workflows(db: Db, actor: Actor, query: Mapping[str, Any]) -> Page[Workflow]:
    rows = select(Workflow).where(_visible_to(actor), *matching(Workflow, query, "trigger_id"))
    if query.get("status"):
        rows = rows.where(has_status(Status(query["status"])))
    if name := query.get("type"):
        rows = rows.where(Workflow.workflow_type == name)
        if name in workflow_types() and not workflow_types()[name].in_cohorts:
            rows = rows.where(NOT_BY_SUBMISSION)
    return paginate(db, rows, Workflow.id, query, newest_first=True)


def status(db: Db, actor: Actor, workflow_id: str) -> StatusReport:
    workflow = need_workflow(db, actor, workflow_id)
    error = None if actor.role is Role.STUDENT else workflow.error_message
    names = [step.name for step in workflow_types()[workflow.workflow_type].steps]
    done = [
        StepReport(
            row.step_name,
            row.status,
            row.retry_count,
            row.started_at,
            row.completed_at,
            row.task_id,
        )
        for row in _checkpoints(db, workflow)
    ]
    # Checkpoints are gone once they are older than the logs are kept.
    done = done or [StepReport(name, "completed") for name in names[: workflow.step]]
    left = (
        [] if workflow.status == Status.COMPLETED else list(map(StepReport, names[workflow.step :]))
    )
    if left and (shown := NEXT_STEP.get(Status(workflow.status))):
        left[0] = replace(
            left[0],
            status=shown,
            retry_count=workflow.retry_count,
            started_at=(done[-1].completed_at if done else None) or workflow.started_at,
            completed_at=workflow.updated_at if shown == "failed" else None,
            task_id=_last_failed_task(db, workflow) if workflow.error_message else None,
            error_message=error,
        )
    context = db.scalar(select(WorkflowContext.context_json).filter_by(workflow_id=workflow_id))
    current = left[0].step_name if left and workflow.status != Status.CANCELLED else None
    progress = Progress(len(done + left), len(done), current, (context or {}).get("progress"))
    return StatusReport(workflow, progress, done + left, error)


def logs(db: Db, actor: Actor, workflow_id: str) -> list[LogLine]:
    workflow = need_workflow(db, actor, workflow_id)
    title = workflow_types()[workflow.workflow_type].title
    subject = "submission" if workflow.trigger_type == "submission" else "trigger"
    about = f" with {subject} ID: {workflow.trigger_id}" if workflow.trigger_id else ""
    lines = [LogLine(workflow.created_at, "info", f"Workflow {title} initialized{about}.")]
    for row in _checkpoints(db, workflow):
        finished = f"Step '{row.step_name}' finished successfully. {row.summary or ''}".strip()
        lines.append(LogLine(row.started_at, "info", f"Step '{row.step_name}' started."))
        lines += [LogLine(row.completed_at, "warn", warning) for warning in row.warnings or ()]
        lines.append(LogLine(row.completed_at, "info", finished))
    for entry in db.scalars(select(WorkflowLog).filter_by(workflow_id=workflow_id)):
        lines.append(LogLine(entry.created_at, entry.level, entry.message, entry.trace))
    if workflow.status == Status.COMPLETED:
        lines.append(LogLine(workflow.updated_at, "info", "Workflow completed."))
    return sorted(lines, key=lambda line: line.timestamp)


def _checkpoints(db: Db, workflow: Workflow) -> list[WorkflowStep]:
    """As of when `workflow` was read, so that a step which has ended since shows only once."""
    rows = select(WorkflowStep).filter_by(workflow_id=workflow.id).order_by(WorkflowStep.sequence)
    return list(db.scalars(rows.where(WorkflowStep.sequence < workflow.checkpoints)))


def _last_failed_task(db: Db, workflow: Workflow) -> str | None:
    tasks = select(WorkflowLog.task_id).filter_by(workflow_id=workflow.id)
    return db.scalar(tasks.where(WorkflowLog.task_id.is_not(None)).order_by(WorkflowLog.id.desc()))


def _visible_to(actor: Actor) -> ColumnElement[bool]:
    if actor.is_admin:
        return true()
    if actor.role is Role.VOLUNTEER:
        return Workflow.workflow_type == "content_review"
    submission = select(Submission.id).where(Submission.id == Workflow.trigger_id)
    own_work = BY_SUBMISSION & submission.where(sees_submission(actor)).exists()
    if actor.role is Role.STUDENT:
        return own_work
    return own_work | (NOT_BY_SUBMISSION & Workflow.course_id.in_(course_ids_of(actor)))
