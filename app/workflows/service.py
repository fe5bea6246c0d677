"""Starting, waking, resuming and cancelling workflows."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import select

from app.core.clock import new_id
from app.core.errors import Conflict
from app.core.session import Db
from app.core.sql import among
from app.identity.actor import Actor
from app.workflows import journal
from app.workflows.chains import ring
from app.workflows.definition import WorkflowType, workflow_types
from app.workflows.models import Workflow
from app.workflows.reconciler import restart
from app.workflows.states import Event, Status, has_status, transition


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
    db.insert_missing(Workflow, [row], workflow_type=kind.name, trigger_type=trigger_type)
    db.on_commit.append(lambda: ring(db.runtime, kind))
    return db.scalar(select(Workflow.id).where(Workflow.id == row["id"]))


def start_many(
    db: Db, kind: WorkflowType, trigger_type: str, rows: Sequence[Mapping[str, Any]]
) -> None:
    """Each row holds at least an `id` and a `trigger_id`."""
    db.insert_many(Workflow, rows, workflow_type=kind.name, trigger_type=trigger_type)
    if rows:
        db.on_commit.append(lambda: ring(db.runtime, kind))


def wake(db: Db, workflow_id: str, step_name: str | None = None) -> None:
    """Let a workflow that waits for a person go on: with its next step, or the named one."""
    workflow = db.need(Workflow, workflow_id, "workflow", lock=True)
    kind = workflow_types()[workflow.workflow_type]
    place = workflow.step if step_name is None else kind.place_of(step_name)
    _move(db, workflow, Event.DECISION, "is not waiting for a person", step=place)
    restart(db, [db.need(Workflow, workflow_id, "workflow")])


def resume(db: Db, actor: Actor, workflow_id: str) -> str:
    """Run a failed workflow again from the step that failed, whose name is returned."""
    workflow = db.need(Workflow, workflow_id, "workflow", lock=True)
    if workflow.status != Status.FAILED:
        raise Conflict(f"Only a failed workflow can be resumed; this one is {workflow.status}.")
    _resume(db, actor, [workflow_id])
    return workflow_types()[workflow.workflow_type].steps[workflow.step].name


def resume_all(db: Db, actor: Actor, filters: Mapping[str, Any]) -> int:
    failed = select(Workflow.id).where(has_status(Status.FAILED))
    if "type" in filters:
        failed = failed.where(Workflow.workflow_type == filters["type"])
    if "workflow_ids" in filters:
        failed = failed.where(among(Workflow.id, filters["workflow_ids"]))
    if "since" in filters:
        failed = failed.where(Workflow.updated_at >= filters["since"])
    if "until" in filters:
        failed = failed.where(Workflow.updated_at <= filters["until"])
    ids = db.scalars(failed.order_by(Workflow.id).with_for_update(key_share=True)).all()
    _resume(db, actor, ids)
    return len(ids)


def cancel(db: Db, actor: Actor, workflow_id: str) -> None:
    """Waits for a step that is running. The token is cleared, so no later one runs."""
    workflow = db.need(Workflow, workflow_id, "workflow", lock=True)
    _move(db, workflow, Event.CANCEL_SIGNAL, "cannot be cancelled")
    journal.note(db, [workflow_id], "info", f"Cancelled by {actor.name}.")
    if tidy := workflow_types()[workflow.workflow_type].on_cancel:
        tidy(db, workflow_id)


def _move(db: Db, workflow: Workflow, event: Event, otherwise: str, **columns: Any) -> None:
    if not transition(db, [workflow.id], event, **columns):
        raise Conflict(f"The workflow {otherwise}: it is {workflow.status}.")


def _resume(db: Db, actor: Actor, ids: Sequence[str]) -> None:
    fresh: dict[str, Any] = {"retry_count": 0, "crashes": 0, "due_at": None, "error_message": None}
    transition(db, ids, Event.MANUAL_RESUME, **fresh)
    journal.note(db, ids, "info", f"Resumed by {actor.name}.")
    resumed = select(Workflow).where(among(Workflow.id, ids)).order_by(Workflow.id)
    restart(db, list(db.scalars(resumed.execution_options(populate_existing=True))))
