"""A workflow as people read it: its status and its log."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, select

from app.attempts.models import Submission
from app.base.identity.actor import Actor, Role
from app.base.workflows.definition import workflow_types
from app.base.workflows.models import Workflow, WorkflowContext, WorkflowLog, WorkflowStep
from app.base.workflows.states import BY_SUBMISSION, Status
from app.core.errors import NotFound
from app.core.prepared import Prepared, columns_of
from app.core.runtime import Db
from app.pipeline.monitoring.lookup import need_workflow

# The status shown for the next step, by the workflow's status.
NEXT_STEP = {Status.RUNNING: "running", Status.RETRYING: "running", Status.FAILED: "failed"}

# Students poll for their submission's status during a burst, so this is a hot path too.
WORKFLOW_AND_OWNER = Prepared(
    select(*columns_of(Workflow), WorkflowContext.context_json, Submission.student_id)
    .outerjoin_from(Workflow, WorkflowContext)
    .outerjoin_from(
        Workflow,
        Submission,
        (Submission.id == Workflow.trigger_id) & (Submission.workflow_id == Workflow.id),
    )
    .where(Workflow.id == bindparam("id"))
)
CHECKPOINTS = Prepared(
    select(*columns_of(WorkflowStep))
    .where(WorkflowStep.workflow_id == bindparam("id"), WorkflowStep.sequence < bindparam("ended"))
    .order_by(WorkflowStep.sequence)
)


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
    # A long step's own progress, such as {"done": 400, "total": 10000}.
    detail: Any = None


@dataclass(frozen=True)
class StatusReport:
    # A plain row with the same attributes as the model.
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


def status(db: Db, actor: Actor, workflow_id: str) -> StatusReport:
    workflow = next(iter(db.run(WORKFLOW_AND_OWNER, id=workflow_id)), None)
    if workflow is None:
        raise NotFound("workflow", workflow_id)
    if workflow.student_id != actor.id:
        need_workflow(db, actor, workflow_id)
    error = None if actor.role is Role.STUDENT else workflow.error_message
    kind = workflow_types()[workflow.workflow_type]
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
    done = done or [StepReport(s.name, "completed") for s in kind.steps_before(workflow.next_step)]
    to_run = () if workflow.status == Status.COMPLETED else kind.steps_from(workflow.next_step)
    left = [StepReport(step.name) for step in to_run]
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
    detail = (workflow.context_json or {}).get("progress")
    current = left[0].step_name if left and workflow.status != Status.CANCELLED else None
    progress = Progress(len(done + left), len(done), current, detail)
    return StatusReport(workflow, progress, done + left, error)


def logs(db: Db, actor: Actor, workflow_id: str) -> list[LogLine]:
    workflow = need_workflow(db, actor, workflow_id)
    title = workflow_types()[workflow.workflow_type].title
    subject = "submission" if workflow.trigger_type == BY_SUBMISSION else "trigger"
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


def _checkpoints(db: Db, workflow: Workflow) -> Sequence[WorkflowStep]:
    """Only those written before `workflow` was read, so that no step is shown twice."""
    return db.run(CHECKPOINTS, id=workflow.id, ended=workflow.checkpoints)


def _last_failed_task(db: Db, workflow: Workflow) -> str | None:
    tasks = select(WorkflowLog.task_id).filter_by(workflow_id=workflow.id)
    return db.scalar(tasks.where(WorkflowLog.task_id.is_not(None)).order_by(WorkflowLog.id.desc()))
