"""Keeps workflows going when the clock is set back.

Leases and due times that were written before the change are then too far ahead. Without this,
lost work and retries would wait until the clock had caught up.
"""

from sqlalchemy import ColumnElement, and_, or_, select

from app.base.workflows.leases import lease_end
from app.base.workflows.models import Workflow
from app.base.workflows.states import Status
from app.core.clock import latest_believable_time, now
from app.core.runtime import Db


def ahead_of_the_clock(db: Db) -> ColumnElement[bool]:
    """True if a lease ends later than a new one would, and not because it waits for a retry."""
    limit = latest_believable_time()
    return and_(
        Workflow.lease_expires_at > lease_end(db, limit),
        or_(Workflow.updated_at > limit, Workflow.due_at.is_(None), Workflow.due_at <= limit),
    )


def move_times_back(db: Db, leased: ColumnElement[bool]) -> list[Workflow]:
    """Each lease, and each wait for a retry, begins again now.

    Returns the workflows that wait for a retry. They need new messages, for their new due times.
    """
    ahead = select(Workflow).where(leased, ahead_of_the_clock(db))
    workflows = db.scalars(ahead.with_for_update(key_share=True, skip_locked=True)).all()
    at = now()
    for workflow in workflows:
        if workflow.status == Status.RETRYING and workflow.due_at:
            workflow.due_at = at + (workflow.due_at - workflow.updated_at)
        else:
            workflow.due_at = None
        workflow.lease_expires_at = lease_end(db, workflow.due_at)
        workflow.updated_at = at
    db.flush()
    return [workflow for workflow in workflows if workflow.due_at]
