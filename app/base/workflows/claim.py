"""Claims pending workflows: by priority, then fairly among organisations, then by age."""

import random

from sqlalchemy import bindparam, func, select

from app.base.identity.models import Organization
from app.base.workflows.chains import Ticket, linger, notify, reopen
from app.base.workflows.definition import WorkflowType
from app.base.workflows.models import Workflow
from app.base.workflows.settings import WorkflowSettings
from app.base.workflows.states import Event, Status, has_status, transition
from app.core.clock import now
from app.core.prepared import Prepared
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime

# A step runs once for each organisation in its cohort, so a cohort holds only a few.
ORGANIZATIONS_PER_COHORT = 10
# A cohort this large lingers for the full time before the next; a cohort of one, not at all.
BUSY_COHORT = 8
# When all that is pending is locked, by a regrade say, rings would spin without this pause.
LOCKED_OUT_SECONDS = 0.1

PENDING = (has_status(Status.PENDING), Workflow.workflow_type == bindparam("type"))
ANY_PENDING = Prepared(select(Workflow.id).where(*PENDING).limit(1))
MOST_URGENT = Prepared(
    select(
        Organization.id,
        select(func.min(Workflow.priority))
        .where(*PENDING, Workflow.organization_id == Organization.id)
        .scalar_subquery(),
    )
)
OLDEST = Prepared(
    select(Workflow.organization_id, Workflow.id)
    .where(*PENDING, Workflow.organization_id == bindparam("organization"))
    .order_by(Workflow.priority, Workflow.id)
    .limit(bindparam("share"))
    .with_for_update(key_share=True, skip_locked=True)
)


def claim(runtime: Runtime, kind: WorkflowType) -> Ticket | None:
    """Commits before any step runs: a crash in a step must not put its cohort back in front."""
    settings = runtime.settings.of(WorkflowSettings)
    with runtime.writing(EVERY_ORGANIZATION) as db:
        members, more = _choose(db, kind, settings.cohort_size if kind.in_cohorts else 1)
        if not members:
            if more:
                linger(runtime, kind, LOCKED_OUT_SECONDS)
            return None
        ticket = Ticket.new(members)
        transition(db, ticket.ids, Event.START, started_at=now(), **ticket.lease(db))
    if not more:
        linger(runtime, kind, settings.linger_seconds * min(1, (len(members) - 1) / BUSY_COHORT))
    return ticket


def call_the_next(runtime: Runtime, kind: WorkflowType) -> None:
    """Lets another chain come for a cohort, and rings for those whose ring found this one due."""
    reopen(runtime, kind)
    with runtime.reading(EVERY_ORGANIZATION) as db:
        if any_pending(db, kind):
            notify(runtime, kind)


def any_pending(db: Db, kind: WorkflowType) -> bool:
    return bool(db.run(ANY_PENDING, type=kind.name))


def _choose(db: Db, kind: WorkflowType, room: int) -> tuple[list[tuple[str, str]], bool]:
    """The members, and whether more are waiting."""
    rows = db.run(MOST_URGENT, type=kind.name)
    waiting = sorted((rank, random.random(), id) for id, rank in rows if rank is not None)
    first = [id for rank, _, id in waiting if rank == waiting[0][0]]
    chosen = first[: min(room, ORGANIZATIONS_PER_COHORT)]
    members: list[tuple[str, str]] = []
    more = len(chosen) < len(waiting)
    for served, organization in enumerate(chosen):
        share = (room - len(members)) // (len(chosen) - served)
        taken = db.run(OLDEST, type=kind.name, organization=organization, share=share)
        more |= len(taken) in (0, share)
        members += taken
    return members, more
