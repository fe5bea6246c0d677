"""The start and the end of a step's transaction: locking its workflows, and their checkpoints."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import bindparam, or_, select

from app.base.workflows.chains import Chain
from app.base.workflows.definition import SAVED, Outcome, Run, Step, Then, WorkflowType
from app.base.workflows.leases import Lease, lease_end
from app.base.workflows.models import Workflow, WorkflowContext, WorkflowStep
from app.base.workflows.states import Event, Status, transition
from app.core.clock import now
from app.core.collections import grouped
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.core.sql import in_list

# A retry's timer may fire this much too early. A message that comes earlier is a duplicate.
TIMER_TOLERANCE = timedelta(seconds=0.25)

LOCK_WORKFLOWS = Prepared(
    select(Workflow.id, Workflow.trigger_id, Workflow.input_data, WorkflowContext.context_json)
    .add_columns(Workflow.retry_count, Workflow.checkpoints, Workflow.status)
    .outerjoin_from(Workflow, WorkflowContext)
    .where(in_list(Workflow.id, "ids"), Workflow.lease_token == bindparam("token"))
    .where(Workflow.next_step == bindparam("step"))
    .where(or_(Workflow.due_at.is_(None), Workflow.due_at <= bindparam("due")))
    .order_by(Workflow.id)
    .with_for_update(key_share=True, of=Workflow)
)


@dataclass(frozen=True)
class StepRun:
    """One delivery of one step's task."""

    kind: WorkflowType
    step: Step
    lease: Lease
    task_id: str
    # How often Celery has retried this message. None if the message held no lease, because this
    # task claimed the cohort: a retry by Celery would then claim another.
    celery_retries: int | None = None


def lock_workflows(db: Db, step_run: StepRun, ids: Sequence[str]) -> list[Run]:
    """Lock, in id order, the workflows that are still at this step and under this lease.

    So a repeated message runs nothing, and neither does one for a cancelled or recovered workflow.
    """
    token, due = step_run.lease.token, now() + TIMER_TOLERANCE
    rows = db.run(LOCK_WORKFLOWS, ids=ids, token=token, step=step_run.step.name, due=due)
    if retrying := [row[0] for row in rows if row[-1] == Status.RETRYING]:
        transition(db, retrying, Event.RETRY_TIMEOUT)
    return [
        Run(id, db.organization_id, trigger_id or "", given or {}, context or {}, retries, ended)
        for id, trigger_id, given, context, retries, ended, _ in rows
    ]


def write_checkpoints(
    db: Db, step_run: StepRun, runs: Sequence[Run], outcomes: Sequence[Outcome], began: datetime
) -> list[str]:
    """Returns the workflows that go on to the chain's next task."""
    ended = list(zip(runs, outcomes, strict=True))
    _save_contexts_and_outputs(db, ended)
    db.insert_many(
        WorkflowStep,
        [_row(step_run, run, outcome) for run, outcome in ended if outcome.then is not Then.AGAIN],
        task_id=step_run.task_id,
        cohort_size=len(step_run.lease.ids),
        started_at=began,
        completed_at=max(began, now()),
    )
    continuing = []
    for then, group in grouped(ended, lambda pair: pair[1].then).items():
        continuing += _advance(db, step_run, then, [run.id for run, _ in group])
    return continuing


def _save_contexts_and_outputs(db: Db, ended: list[tuple[Run, Outcome]]) -> None:
    contexts = [
        {"workflow_id": run.id, "context_json": _context_after(run, outcome)}
        for run, outcome in ended
        if outcome.context or SAVED in run.context
    ]
    db.upsert_many(WorkflowContext, contexts, updated_at=now())
    db.update_many(Workflow, [{"id": r.id, "output_data": o.output} for r, o in ended if o.output])


def _context_after(run: Run, outcome: Outcome) -> dict[str, Any]:
    context = {**run.context, **(outcome.context or {})}
    context.pop(SAVED, None)
    return context


def _row(step_run: StepRun, run: Run, outcome: Outcome) -> dict[str, Any]:
    return {
        "workflow_id": run.id,
        "sequence": run.checkpoints,
        "step_name": outcome.label or step_run.step.name,
        "retry_count": run.retry_count,
        "summary": outcome.summary,
        "warnings": outcome.warnings or None,
    }


def _advance(db: Db, step_run: StepRun, then: Then | str, ids: list[str]) -> list[str]:
    columns: dict[str, Any] = {
        "next_step": step_run.kind.name_after(step_run.step),
        "checkpointed": then is not Then.AGAIN,
        "retry_count": 0,
        "due_at": None,
        "error_message": None,
        "step_started_at": None,
        # Progress resets these counts. Otherwise restarts days apart would add up to a failure.
        "lost_leases": 0,
        "crashes": 0,
    }
    if then is Then.FINISH or (then is Then.NEXT and columns["next_step"] is None):
        transition(db, ids, Event.ALL_STEPS_COMPLETE, **columns)
    elif then is Then.WAIT:
        transition(db, ids, Event.WAIT, **columns)
    elif then is Then.NEXT:
        transition(db, ids, Event.STEP_SUCCESS, lease_expires_at=lease_end(db), **columns)
        return ids
    else:
        next_step = then if isinstance(then, str) else step_run.step.name
        continue_in_new_chain(db, step_run.kind, ids, columns | {"next_step": next_step})
    return []


def continue_in_new_chain(
    db: Db, kind: WorkflowType, ids: Sequence[str], columns: dict[str, Any]
) -> None:
    """Give running workflows a new lease, and a chain that starts at `columns["next_step"]`."""
    lease = Lease.new((db.organization_id, id) for id in ids)
    transition(db, ids, Event.STEP_SUCCESS, **columns | lease.columns(db))
    Chain(kind, columns["next_step"], lease).send_on_commit(db)
