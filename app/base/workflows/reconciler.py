"""Finds in SQL the work that no message is coming for, and rings again.

It travels on the queue that it watches, and compares leases with the time it was sent. So a
lease whose message is merely waiting in that queue is never taken for lost.
"""

import time
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, and_, bindparam, or_, select, update

from app.base.workflows import journal
from app.base.workflows.chains import Ticket, enqueue_claim, launch
from app.base.workflows.claim import any_pending
from app.base.workflows.clock_step import ahead_of_the_clock, move_times_back
from app.base.workflows.definition import WorkflowType, workflow_types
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

ANY_CLAIMED = Prepared(
    select(Workflow.id)
    .where(has_status(Status.RUNNING), Workflow.workflow_type == bindparam("type"))
    .where(Workflow.started_at >= bindparam("since"), Workflow.started_at <= bindparam("until"))
    .limit(1)
)


def reconcile(runtime: Runtime, queue: Queue, sent_at: datetime) -> None:
    kinds = workflow_types().values()
    steps = [
        and_(Workflow.workflow_type == kind.name, Workflow.step.in_(places))
        for kind in kinds
        if (places := [place for place, step in enumerate(kind.steps) if step.queue == queue])
    ]
    if not steps:
        return
    watched = and_(has_status(*LEASED), or_(*steps))
    lost = Workflow.lease_expires_at < sent_at
    with runtime.reading(EVERY_ORGANIZATION) as db:
        for kind in kinds:
            if kind.steps[0].queue == queue and _is_forgotten(db, kind, sent_at):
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
    """Give locked, leased workflows new tokens, and chains from where they stand."""
    settings = db.settings.of(WorkflowSettings)

    def company(workflow: Workflow) -> tuple[str, int, str | None]:
        alone = _is_suspect(db, workflow) or workflow.retry_count or not _kind(workflow).in_cohorts
        return workflow.workflow_type, workflow.step, workflow.id if alone else None

    for group in grouped(workflows, company).values():
        first = group[0]
        for cohort in chunked(group, settings.cohort_size):
            ticket = Ticket.new(
                ((db.organization_id, one.id) for one in cohort), _is_suspect(db, first)
            )
            lease = ticket.lease(db, first.due_at)
            db.execute(update(Workflow).where(in_list(Workflow.id, ticket.ids)).values(lease))
            launch(db, _kind(first), first.step, ticket, first.retry_count, first.due_at)


def _is_forgotten(db: Db, kind: WorkflowType, sent_at: datetime) -> bool:
    """While claims go on, each rings for the next. Another ring would start a second line of them,
    and so on, until the backlog stood in the broker, where no organisation can be let ahead.
    """
    since = sent_at - timedelta(seconds=db.settings.of(WorkflowSettings).reconcile_seconds)
    lately = {"since": since, "until": latest_believable_time()}
    return any_pending(db, kind) and not db.run(ANY_CLAIMED, type=kind.name, **lately)


def _recover(db: Db, lost: ColumnElement[bool]) -> None:
    # A step that is running holds its rows locked, however long it takes, and is skipped.
    locked = select(Workflow).where(lost).with_for_update(key_share=True, skip_locked=True)
    settings, survivors = db.settings.of(WorkflowSettings), []
    for workflow in db.scalars(locked.limit(MOST_AT_ONCE)).all():
        workflow.crashes += bool(_is_suspect(db, workflow) and workflow.step_started_at)
        workflow.lost_leases += 1
        if workflow.crashes < settings.max_crashes:
            survivors.append(workflow)
            continue
        kind, cause = _kind(workflow), f"Its worker died {workflow.crashes} times while running it."
        journal.give_up(db, kind, workflow.id, kind.steps[workflow.step].name, cause)
    message = "A worker or a message was lost. Going on from the last checkpoint."
    journal.note(db, [workflow.id for workflow in survivors], "warn", message)
    restart(db, survivors)


def _is_suspect(db: Db, workflow: Workflow) -> bool:
    return workflow.lost_leases >= db.settings.of(WorkflowSettings).suspect_after_lost_leases


def _kind(workflow: Workflow) -> WorkflowType:
    return workflow_types()[workflow.workflow_type]
