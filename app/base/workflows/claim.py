"""Claims pending workflows: by priority, then fairly among organisations, then by age."""

import random

from sqlalchemy import bindparam, func, select

from app.base.identity.models import Organization
from app.base.workflows.chains import clear_waiting_flag, delay_notifications, notify
from app.base.workflows.definition import WorkflowType
from app.base.workflows.leases import Lease
from app.base.workflows.models import Workflow
from app.base.workflows.settings import WorkflowSettings
from app.base.workflows.states import Event, Status, has_status, transition
from app.core.clock import now
from app.core.prepared import Prepared
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime

# A step runs once for each organisation in its cohort, so a cohort holds only a few.
ORGANIZATIONS_PER_COHORT = 10
# After a cohort of this size the next claim waits for the full `linger_seconds`. After a smaller
# cohort it waits less.
BUSY_COHORT = 8
# When all pending workflows are locked, for example by a regrade, the next claim waits this long.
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


def claim(runtime: Runtime, kind: WorkflowType) -> Lease | None:
    """Commits before any step runs, so that a crash cannot put the cohort first in line again."""
    settings = runtime.settings.of(WorkflowSettings)
    with runtime.writing(EVERY_ORGANIZATION, is_repeatable=kind.is_repeatable) as db:
        members, more = _choose(db, kind, settings.cohort_size if kind.in_cohorts else 1)
        if not members:
            if more:
                delay_notifications(runtime, kind, LOCKED_OUT_SECONDS)
            return None
        lease = Lease.new(members)
        transition(db, lease.ids, Event.START, started_at=now(), **lease.columns(db))
    if not more:
        how_busy = min(1, (len(members) - 1) / BUSY_COHORT)
        delay_notifications(runtime, kind, settings.linger_seconds * how_busy)
    return lease


def after_claim(runtime: Runtime, kind: WorkflowType, lease: Lease | None) -> None:
    if lease is None or not _runs_one_chain_at_a_time(runtime, kind):
        _allow_next_chain(runtime, kind)


def after_chain(runtime: Runtime, kind: WorkflowType) -> None:
    if _runs_one_chain_at_a_time(runtime, kind):
        _allow_next_chain(runtime, kind)


def _runs_one_chain_at_a_time(runtime: Runtime, kind: WorkflowType) -> bool:
    """SQLite has one writer, so several cohorts at once would only wait for each other."""
    return kind.in_cohorts and runtime.database.is_sqlite


def _allow_next_chain(runtime: Runtime, kind: WorkflowType) -> None:
    """Workflows that arrived while the waiting flag was set sent no chain, so send one for them."""
    clear_waiting_flag(runtime, kind)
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
