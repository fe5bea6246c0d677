"""Claims pending workflows: by priority, then fairly among organisations, then by age."""

import random
from contextlib import suppress

from redis import RedisError
from sqlalchemy import bindparam, func, select

from app.core.clock import now
from app.core.prepared import Prepared
from app.core.runtime import Runtime
from app.core.session import EVERY_ORGANIZATION, Db
from app.identity.models import Organization
from app.workflows.chains import Ticket, ring
from app.workflows.definition import WorkflowType
from app.workflows.models import Workflow
from app.workflows.settings import WorkflowSettings
from app.workflows.states import Event, Status, has_status, transition

# A step runs once for each organisation in its cohort, so a cohort holds only a few.
ORGANIZATIONS_PER_COHORT = 10
# A cohort this large lingers for the full time before the next; a cohort of one, not at all.
BUSY_COHORT = 8

PENDING = (has_status(Status.PENDING), Workflow.workflow_type == bindparam("type"))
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
    settings, flags = runtime.settings.of(WorkflowSettings), runtime.broker.flags
    # Lowered before the claim, so that whoever commits after it rings again.
    with suppress(RedisError):
        flags.lower(f"waiting:{kind.name}")
    with runtime.writing(EVERY_ORGANIZATION) as db:
        members, more = _choose(db, kind, settings.cohort_size if kind.in_cohorts else 1)
        if not members:
            return None
        ticket = Ticket.new(members)
        transition(db, ticket.ids, Event.START, started_at=now(), **ticket.lease(db))
    if more:
        if not one_chain_at_a_time(runtime, kind):
            ring(runtime, kind, at_once=True)
    elif (linger := settings.linger_seconds * min(1, (len(members) - 1) / BUSY_COHORT)) > 0.001:
        with suppress(RedisError):
            flags.hoist(f"busy:{kind.name}", linger)
    return ticket


def one_chain_at_a_time(runtime: Runtime, kind: WorkflowType) -> bool:
    """With SQLite's one writer, more cohorts in flight would only make each wait for the others."""
    return kind.in_cohorts and runtime.database.is_sqlite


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
        more |= len(taken) == share
        members += taken
    return members, more
