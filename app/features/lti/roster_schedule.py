"""When rosters are read. The due time is in the database; a message only tells a worker to look."""

from datetime import timedelta
from functools import partial

from sqlalchemy import select, update

from app.core.clock import now
from app.core.queues import Queue
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime
from app.features.lti.models import Context
from app.features.lti.settings import LtiSettings

READ_DUE_ROSTERS = "lti.read_due_rosters"
CHECK_SECONDS = 60


def read_soon(db: Db, context: Context) -> None:
    if context.class_id and context.roster_url:
        context.roster_due_at = now()
        db.on_commit.append(partial(_notify, db.runtime))


def claim_due(runtime: Runtime) -> Context | None:
    """Take the context that has waited longest, by moving its due time on by one period."""
    is_due = Context.roster_due_at <= now()
    later = now() + timedelta(seconds=runtime.settings.of(LtiSettings).lti_roster_seconds)
    while True:
        with runtime.reading(EVERY_ORGANIZATION) as db:
            context = db.scalar(
                select(Context).where(is_due).order_by(Context.roster_due_at).limit(1)
            )
        if not context:
            return None
        with runtime.writing(context.organization_id) as db:
            claim = update(Context).where(Context.id == context.id, is_due)
            if db.scalar(claim.values(roster_due_at=later).returning(Context.id)):
                return context


def _notify(runtime: Runtime) -> None:
    def send() -> None:
        queue = Queue.WEBHOOKS.value
        runtime.broker.celery.send_task(READ_DUE_ROSTERS, queue=queue, ignore_result=True)

    runtime.broker.later(READ_DUE_ROSTERS, send)
