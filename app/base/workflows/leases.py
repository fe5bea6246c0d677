"""A step's "started" mark, and the renewal of its lease while it works outside a transaction."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Update, update
from sqlalchemy.exc import SQLAlchemyError

from app.base.workflows.chains import lease_end
from app.base.workflows.checkpoints import StepRun, hold
from app.base.workflows.definition import Run
from app.base.workflows.models import Workflow
from app.base.workflows.settings import WorkflowSettings
from app.core.clock import now
from app.core.runtime import EVERY_ORGANIZATION, Runtime
from app.core.sql import in_list

log = logging.getLogger(__name__)


def mark_started(runtime: Runtime, turn: StepRun) -> Run | None:
    """For a ticket of one. None if the step is not this turn's, or a duplicate has begun it."""
    [(organization_id, ids)] = turn.ticket.members.items()
    with runtime.writing(organization_id) as db:
        runs = hold(db, turn, ids)
        mark = _held(turn, step_started_at=now(), lease_expires_at=lease_end(db))
        unmarked = mark.where(Workflow.step_started_at.is_(None)).returning(Workflow.id)
        return runs[0] if runs and db.scalar(unmarked) else None


def clear_mark(runtime: Runtime, turn: StepRun) -> None:
    with runtime.writing(EVERY_ORGANIZATION) as db:
        db.execute(_held(turn, step_started_at=None, lease_expires_at=lease_end(db)))


def renew(runtime: Runtime, turn: StepRun) -> None:
    with runtime.writing(EVERY_ORGANIZATION) as db:
        db.execute(_held(turn, lease_expires_at=lease_end(db)))


@contextmanager
def renewing(runtime: Runtime, turn: StepRun) -> Iterator[None]:
    over = threading.Event()

    def keep_renewing() -> None:
        while not over.wait(runtime.settings.of(WorkflowSettings).lease_seconds / 4):
            try:
                renew(runtime, turn)
            except SQLAlchemyError as error:
                log.warning("A lease could not be renewed: %s", error)

    threading.Thread(target=keep_renewing, name="lease", daemon=True).start()
    try:
        yield
    finally:
        over.set()


def _held(turn: StepRun, **columns: Any) -> Update:
    return (
        update(Workflow)
        .where(in_list(Workflow.id, turn.ticket.ids), Workflow.lease_token == turn.ticket.token)
        .where(Workflow.step == turn.place)
        .values(columns)
    )
