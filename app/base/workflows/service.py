"""Starting, waking, resuming and cancelling workflows."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import select

from app.base.identity.actor import Actor
from app.base.workflows import journal, reconciler
from app.base.workflows.chains import notify
from app.base.workflows.definition import WorkflowType, workflow_types
from app.base.workflows.models import Workflow
from app.base.workflows.states import (
    BY_SUBMISSION,
    STATUS_WORDS,
    Event,
    Status,
    has_status,
    transition,
)
from app.core.clock import new_id
from app.core.errors import Conflict
from app.core.runtime import Db
from app.core.sql import in_list
from engines.messages import Message

NOT_WAITING = Message(
    "workflow_not_waiting", "The workflow is not waiting for a person: it is {status}."
)
CANNOT_CANCEL = Message(
    "workflow_not_cancellable", "The workflow cannot be cancelled: it is {status}."
)
CANNOT_RESUME = Message(
    "workflow_not_failed", "Only a failed workflow can be resumed; this one is {status}."
)
RESTART_INSTEAD = Message(
    "workflow_restart_instead",
    "Only a failed workflow can be resumed; this one is cancelled. Restart it instead.",
)
CANNOT_RESTART = Message(
    "workflow_not_restartable", "Only a submission's cancelled workflow can be restarted."
)
LEFT_UNGRADED = Message(
    "cancelled_before_grading",
    "The submission has no score until an admin restarts this workflow or a teacher regrades the "
    "quiz. Its answers are kept.",
)
LEFT_UNFINISHED = Message(
    "cancelled_after_grading",
    "The submission keeps its score, but the student's result stays incomplete until an admin "
    "restarts this workflow.",
)


def start(
    db: Db,
    type_name: str,
    trigger_type: str,
    trigger_id: str | None = None,
    *,
    course_id: str | None = None,
    exclusive_key: str | None = None,
    input: Mapping[str, Any] | None = None,
) -> str | None:
    """The new workflow's id, or None if an unfinished one of this type holds the key."""
    kind = workflow_types()[type_name]
    row = {
        "id": new_id(kind.id_prefix),
        "trigger_id": trigger_id,
        "course_id": course_id,
        "exclusive_key": exclusive_key,
        "input_data": input,
    }
    db.insert_missing(Workflow, [row], **_first_columns(kind, trigger_type))
    db.on_commit.append(lambda: notify(db.runtime, kind))
    return db.scalar(select(Workflow.id).where(Workflow.id == row["id"]))


def start_many(
    db: Db, kind: WorkflowType, trigger_type: str, rows: Sequence[Mapping[str, Any]]
) -> None:
    """Each row holds at least an `id` and a `trigger_id`."""
    db.insert_many(Workflow, rows, **_first_columns(kind, trigger_type))
    if rows:
        db.on_commit.append(lambda: notify(db.runtime, kind))


def wake(db: Db, workflow_id: str, step_name: str | None = None) -> None:
    """Let a workflow that waits for a person go on: with its next step, or the named one."""
    workflow = db.need(Workflow, workflow_id, "workflow", lock=True)
    _move(db, workflow, Event.DECISION, NOT_WAITING, next_step=step_name or workflow.next_step)
    reconciler.restart(db, [db.need(Workflow, workflow_id, "workflow")])


def resume(db: Db, actor: Actor, workflow_id: str) -> str:
    """Run a failed workflow again from the step that failed, whose name is returned."""
    workflow = db.need(Workflow, workflow_id, "workflow", lock=True)
    if workflow.status == Status.CANCELLED and is_restartable(workflow):
        raise Conflict(RESTART_INSTEAD)
    if workflow.status != Status.FAILED:
        raise Conflict(CANNOT_RESUME.format(status=STATUS_WORDS[workflow.status]))
    _run_again(db, [workflow_id], Event.MANUAL_RESUME, f"Resumed by {actor.name}.")
    return str(workflow.next_step)


def resume_all(db: Db, actor: Actor, filters: Mapping[str, Any]) -> int:
    failed = select(Workflow.id).where(has_status(Status.FAILED))
    if "type" in filters:
        failed = failed.where(Workflow.workflow_type == filters["type"])
    if "workflow_ids" in filters:
        failed = failed.where(in_list(Workflow.id, filters["workflow_ids"]))
    if "since" in filters:
        failed = failed.where(Workflow.updated_at >= filters["since"])
    if "until" in filters:
        failed = failed.where(Workflow.updated_at <= filters["until"])
    ids = db.scalars(failed.order_by(Workflow.id).with_for_update(key_share=True)).all()
    _run_again(db, ids, Event.MANUAL_RESUME, f"Resumed by {actor.name}.")
    return len(ids)


def resume_waiting_for_quota(db: Db) -> None:
    """Each runs its step again, with the retries that it had left."""
    waiting = select(Workflow).where(has_status(Status.WAITING_QUOTA)).order_by(Workflow.id)
    workflows = list(db.scalars(waiting.with_for_update(key_share=True)))
    ids = [workflow.id for workflow in workflows]
    transition(db, ids, Event.QUOTA_ALLOWS, error_message=None)
    journal.note(db, ids, "info", "The daily limit allows more calls. Going on.")
    reconciler.restart(db, workflows)


def cancel(db: Db, actor: Actor, workflow_id: str) -> Message | None:
    """Waits for a step that is running. The token is cleared, so no later one runs.

    Returns a warning if that leaves a student's work unfinished.
    """
    workflow = db.need(Workflow, workflow_id, "workflow", lock=True)
    _move(db, workflow, Event.CANCEL_SIGNAL, CANNOT_CANCEL)
    journal.note(db, [workflow_id], "info", f"Cancelled by {actor.name}.")
    if clean_up := workflow_types()[workflow.workflow_type].on_cancel:
        clean_up(db, workflow_id)
    return warning_if_cancelled(workflow)


def find_unfinished(db: Db, type_name: str, exclusive_key: str) -> Workflow | None:
    unfinished = select(Workflow).where(Workflow.completed_at.is_(None))
    return db.scalar(unfinished.filter_by(workflow_type=type_name, exclusive_key=exclusive_key))


def cancel_if_failed(db: Db, actor: Actor, type_name: str, exclusive_key: str) -> None:
    """A failed workflow keeps its key so that it can be resumed. This frees it for a new one."""
    cancel_if(db, actor, type_name, exclusive_key, Status.FAILED)


def cancel_if(db: Db, actor: Actor, type_name: str, exclusive_key: str, status: Status) -> None:
    """Cancel the workflow that holds this key, if it has this status."""
    holder = find_unfinished(db, type_name, exclusive_key)
    if holder and db.need(Workflow, holder.id, "workflow", lock=True).status == status:
        cancel(db, actor, holder.id)


def lock_many(db: Db, ids: Iterable[str]) -> None:
    """Wait for their running steps, and keep others from starting until `db` commits."""
    workflows = select(Workflow.id).where(in_list(Workflow.id, ids))
    db.execute(workflows.order_by(Workflow.id).with_for_update())


def warning_if_cancelled(workflow: Workflow) -> Message | None:
    if not is_restartable(workflow):
        return None
    finished = workflow_types()[workflow.workflow_type].steps_before(workflow.next_step)
    return LEFT_UNFINISHED if finished else LEFT_UNGRADED


def is_restartable(workflow: Workflow) -> bool:
    """A submission has only one workflow. For any other kind, a person can start a new one."""
    return workflow.trigger_type == BY_SUBMISSION


def restart(db: Db, actor: Actor, workflow_id: str) -> str:
    """Run a submission's cancelled workflow from the step it stopped at, whose name is returned."""
    workflow = db.need(Workflow, workflow_id, "workflow", lock=True)
    if workflow.status != Status.CANCELLED or not is_restartable(workflow):
        raise Conflict(CANNOT_RESTART)
    restart_cancelled(db, [workflow_id], f"Started again by {actor.name}.")
    return str(workflow.next_step)


def restart_cancelled(db: Db, workflow_ids: Sequence[str], log_line: str) -> None:
    """Of these submissions' workflows, those that are not cancelled are left alone."""
    cancelled = select(Workflow.id).where(
        in_list(Workflow.id, workflow_ids), has_status(Status.CANCELLED)
    )
    ids = db.scalars(cancelled.order_by(Workflow.id).with_for_update(key_share=True)).all()
    _run_again(db, ids, Event.MANUAL_RESTART, log_line)


def _first_columns(kind: WorkflowType, trigger: str) -> dict[str, str]:
    return {"workflow_type": kind.name, "trigger_type": trigger, "next_step": kind.steps[0].name}


def _move(db: Db, workflow: Workflow, event: Event, otherwise: Message, **columns: Any) -> None:
    if not transition(db, [workflow.id], event, **columns):
        raise Conflict(otherwise.format(status=STATUS_WORDS[workflow.status]))


def _run_again(db: Db, ids: Sequence[str], event: Event, log_line: str) -> None:
    cleared: dict[str, Any] = dict.fromkeys(("due_at", "error_message", "completed_at"))
    transition(db, ids, event, retry_count=0, crashes=0, **cleared)
    journal.note(db, ids, "info", log_line)
    moved = select(Workflow).where(in_list(Workflow.id, ids)).order_by(Workflow.id)
    reconciler.restart(db, list(db.scalars(moved.execution_options(populate_existing=True))))
