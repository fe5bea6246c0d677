"""The two ends of a step's transaction: taking hold of its workflows, and recording its end."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import bindparam, or_, select

from app.base.workflows.chains import Ticket, launch, lease_end
from app.base.workflows.definition import Outcome, Run, Step, Then, WorkflowType
from app.base.workflows.models import Workflow, WorkflowContext, WorkflowStep
from app.base.workflows.states import Event, Status, transition
from app.core.clock import now
from app.core.collections import grouped
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.core.sql import in_list

# A retry whose timer fires a moment early is on time. A duplicate that comes earlier is not.
EARLY = timedelta(seconds=0.25)

HELD = Prepared(
    select(
        *(Workflow.id, Workflow.trigger_id, Workflow.input_data, WorkflowContext.context_json),
        *(Workflow.retry_count, Workflow.checkpoints, Workflow.status),
    )
    .outerjoin_from(Workflow, WorkflowContext)
    .where(in_list(Workflow.id, "ids"), Workflow.lease_token == bindparam("token"))
    .where(Workflow.step == bindparam("place"))
    .where(or_(Workflow.due_at.is_(None), Workflow.due_at <= bindparam("due")))
    .order_by(Workflow.id)
    .with_for_update(key_share=True, of=Workflow)
)


@dataclass(frozen=True)
class StepRun:
    """One delivery of one step's task."""

    kind: WorkflowType
    place: int
    ticket: Ticket
    task_id: str

    @property
    def step(self) -> Step:
        return self.kind.steps[self.place]


def hold(db: Db, turn: StepRun, ids: Sequence[str]) -> list[Run]:
    """Lock, in id order, those workflows that are still this turn's to run.

    A repeated message finds the step moved on; a cancelled or recovered workflow, another token.
    """
    rows = db.run(HELD, ids=ids, token=turn.ticket.token, place=turn.place, due=now() + EARLY)
    if retrying := [row[0] for row in rows if row[-1] == Status.RETRYING]:
        transition(db, retrying, Event.RETRY_TIMEOUT)
    return [
        Run(id, db.organization_id, trigger_id or "", given or {}, context or {}, retries, ended)
        for id, trigger_id, given, context, retries, ended, _ in rows
    ]


def record(
    db: Db, turn: StepRun, runs: Sequence[Run], outcomes: Sequence[Outcome], began: datetime
) -> list[str]:
    """Write the checkpoints. Returns the workflows that go on to the chain's next task."""
    ended = list(zip(runs, outcomes, strict=True))
    _keep(db, ended)
    db.insert_many(
        WorkflowStep,
        [_row(turn, run, outcome) for run, outcome in ended if outcome.then is not Then.AGAIN],
        task_id=turn.task_id,
        cohort_size=sum(map(len, turn.ticket.members.values())),
        started_at=began,
        completed_at=max(began, now()),
    )
    onward = []
    for then, group in grouped(ended, lambda pair: pair[1].then).items():
        onward += _move(db, turn, then, [run.id for run, _ in group])
    return onward


def _keep(db: Db, ended: list[tuple[Run, Outcome]]) -> None:
    contexts = [
        {"workflow_id": run.id, "context_json": {**run.context, **outcome.context}}
        for run, outcome in ended
        if outcome.context
    ]
    db.upsert_many(WorkflowContext, contexts, updated_at=now())
    db.update_many(Workflow, [{"id": r.id, "output_data": o.output} for r, o in ended if o.output])


def _row(turn: StepRun, run: Run, outcome: Outcome) -> dict[str, Any]:
    return {
        "workflow_id": run.id,
        "sequence": run.checkpoints,
        "step_name": outcome.label or turn.step.name,
        "retry_count": run.retry_count,
        "summary": outcome.summary,
        "warnings": outcome.warnings or None,
    }


def _move(db: Db, turn: StepRun, then: Then | str, ids: list[str]) -> list[str]:
    columns: dict[str, Any] = {
        "step": turn.place + 1,
        "checkpointed": then is not Then.AGAIN,
        "retry_count": 0,
        "due_at": None,
        "error_message": None,
        "step_started_at": None,
        # Progress clears suspicion, or restarts that are days apart would add up to a failure.
        "lost_leases": 0,
        "crashes": 0,
    }
    if then is Then.FINISH or (then is Then.NEXT and turn.step is turn.kind.steps[-1]):
        transition(db, ids, Event.ALL_STEPS_COMPLETE, **columns)
    elif then is Then.WAIT:
        transition(db, ids, Event.WAIT, **columns)
    elif then is Then.NEXT:
        transition(db, ids, Event.STEP_SUCCESS, lease_expires_at=lease_end(db), **columns)
        return ids
    else:
        place = turn.kind.index_of(then) if isinstance(then, str) else turn.place
        ticket = Ticket.new((db.organization_id, id) for id in ids)
        columns |= {"step": place, **ticket.lease(db)}
        transition(db, ids, Event.STEP_SUCCESS, **columns)
        launch(db, turn.kind, place, ticket)
    return []
