"""Finds in the database the workflows whose message or worker was lost, and starts them again.

The reconciler's own task travels on the queue that it watches, and compares leases with the time
when it was sent. So a message that is only waiting in that queue is never seen as lost.
"""

import math
import time
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, and_, bindparam, or_, select, update

from app.base.workflows import journal
from app.base.workflows.chains import Chain, enqueue_claim
from app.base.workflows.claim import any_pending
from app.base.workflows.clock_step import ahead_of_the_clock, move_times_back
from app.base.workflows.definition import WorkflowType, workflow_types
from app.base.workflows.leases import Lease
from app.base.workflows.models import Workflow
from app.base.workflows.settings import WorkflowSettings
from app.base.workflows.states import LEASED, Status, has_status
from app.core.clock import latest_believable_time
from app.core.collections import chunked, grouped
from app.core.prepared import Prepared
from app.core.queues import Queue
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime
from app.core.sql import in_list

# A task that left the queue just ahead of this one may not have locked its rows yet.
HEAD_START_SECONDS = 0.2
MOST_AT_ONCE = 2000
SUSPECT_PARTS = 16

ANY_CLAIMED = Prepared(
    select(Workflow.id)
    .where(has_status(Status.RUNNING), Workflow.workflow_type == bindparam("type"))
    .where(Workflow.started_at >= bindparam("since"), Workflow.started_at <= bindparam("until"))
    .limit(1)
)


def reconcile(runtime: Runtime, queue: Queue, sent_at: datetime) -> None:
    kinds = workflow_types().values()
    steps = [
        and_(Workflow.workflow_type == kind.name, Workflow.next_step.in_(names))
        for kind in kinds
        if (names := [step.name for step in kind.steps if step.queue == queue])
    ]
    if not steps:
        return
    watched = and_(has_status(*LEASED), or_(*steps))
    lost = Workflow.lease_expires_at < sent_at
    with runtime.reading(EVERY_ORGANIZATION) as db:
        for kind in kinds:
            if kind.steps[0].queue == queue and _claims_have_stopped(db, kind, sent_at):
                enqueue_claim(runtime, kind)
        owners = select(Workflow.organization_id).where(watched)
        stalled = set(db.scalars(owners.where(lost | ahead_of_the_clock(db))))
    if stalled:
        time.sleep(HEAD_START_SECONDS)
    for organization_id in stalled:
        with runtime.writing(organization_id) as db:
            _recover(db, watched & lost)
            restart(db, move_times_back(db, watched))


def restart(db: Db, workflows: list[Workflow]) -> None:
    """Give locked workflows new leases, and chains that start at their next steps."""

    def cohort_key(one: Workflow) -> tuple[str, str | None, int, str | None]:
        alone = one.retry_count or not _kind(one).in_cohorts
        return one.workflow_type, one.next_step, _suspicion(db, one), one.id if alone else None

    for group in grouped(workflows, cohort_key).values():
        first = group[0]
        for cohort in chunked(group, _cohort_size(db, group)):
            members = [(db.organization_id, one.id) for one in cohort]
            lease = Lease.new(members, quarantined=len(cohort) == 1 and _suspicion(db, first) > 0)
            columns = lease.columns(db, first.due_at)
            db.execute(update(Workflow).where(in_list(Workflow.id, lease.ids)).values(columns))
            chain = Chain(_kind(first), first.next_step, lease, first.retry_count, first.due_at)
            chain.send_on_commit(db)


def _cohort_size(db: Db, group: list[Workflow]) -> int:
    """Suspects are split further at each loss, until one that kills its worker is alone.

    Most have only lost their messages. If each ran alone at once, a backlog would take minutes.
    """
    largest = db.settings.of(WorkflowSettings).cohort_size
    if suspicion := _suspicion(db, group[0]):
        return max(1, min(math.ceil(len(group) / SUSPECT_PARTS), largest // 4**suspicion))
    return largest


def _claims_have_stopped(db: Db, kind: WorkflowType, sent_at: datetime) -> bool:
    """Each claim sends the chain for the next, so the reconciler sends one only if none came.

    Extra chains would move the backlog into the broker, which cannot be fair to organisations.
    """
    since = sent_at - timedelta(seconds=db.settings.of(WorkflowSettings).reconcile_seconds)
    recently = {"since": since, "until": latest_believable_time()}
    return any_pending(db, kind) and not db.run(ANY_CLAIMED, type=kind.name, **recently)


def _recover(db: Db, lost: ColumnElement[bool]) -> None:
    # A step that is running holds its rows locked, however long it takes, and is skipped.
    locked = select(Workflow).where(lost).with_for_update(key_share=True, skip_locked=True)
    settings, survivors = db.settings.of(WorkflowSettings), []
    for workflow in db.scalars(locked.limit(MOST_AT_ONCE)).all():
        workflow.crashes += bool(_suspicion(db, workflow) and workflow.step_started_at)
        workflow.lost_leases += 1
        if workflow.crashes < settings.max_crashes:
            survivors.append(workflow)
            continue
        kind, cause = _kind(workflow), f"Its worker died {workflow.crashes} times while running it."
        journal.give_up(db, kind, workflow.id, str(workflow.next_step), cause)
    message = "A worker or a message was lost. Going on from the last checkpoint."
    journal.note(db, [workflow.id for workflow in survivors], "warn", message)
    restart(db, survivors)


def _suspicion(db: Db, workflow: Workflow) -> int:
    """It is 0 until the workflow is a suspect, and then grows by 1 with each lost lease."""
    allowed = db.settings.of(WorkflowSettings).suspect_after_lost_leases - 1
    return max(0, workflow.lost_leases - allowed)


def _kind(workflow: Workflow) -> WorkflowType:
    return workflow_types()[workflow.workflow_type]
