"""Tells a slow step from a crashed one, by a started flag and by renewing the lease."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from sqlalchemy import Update, update
from sqlalchemy.exc import SQLAlchemyError

from app.base.workflows.checkpoints import StepRun, lock_workflows
from app.base.workflows.definition import Run
from app.base.workflows.leases import lease_end
from app.base.workflows.models import Workflow
from app.base.workflows.settings import WorkflowSettings
from app.core.clock import now
from app.core.runtime import EVERY_ORGANIZATION, Runtime
from app.core.sql import in_list

log = logging.getLogger(__name__)

OUTAGE_PATIENCE_SECONDS = 20


def set_started_flag(runtime: Runtime, step_run: StepRun) -> Run | None:
    """For a lease of one workflow. None if it has moved on, or a duplicate task has started."""
    [(organization_id, ids)] = step_run.lease.members.items()
    with runtime.writing(organization_id) as db:
        runs = lock_workflows(db, step_run, ids)
        start = _update(step_run, step_started_at=now(), lease_expires_at=lease_end(db))
        first_start = start.where(Workflow.step_started_at.is_(None)).returning(Workflow.id)
        return runs[0] if runs and db.scalar(first_start) else None


def clear_started_flag(runtime: Runtime, step_run: StepRun) -> None:
    """Clear it once the database is back, so that an outage is not counted as a crash."""
    for _ in range(OUTAGE_PATIENCE_SECONDS):
        with suppress(SQLAlchemyError):
            renew(runtime, step_run, step_started_at=None)
            return
        time.sleep(1)


def renew(runtime: Runtime, step_run: StepRun, **columns: Any) -> None:
    with runtime.writing(EVERY_ORGANIZATION) as db:
        db.execute(_update(step_run, lease_expires_at=lease_end(db), **columns))


@contextmanager
def renewing(runtime: Runtime, step_run: StepRun) -> Iterator[None]:
    over = threading.Event()

    def keep_renewing() -> None:
        while not over.wait(runtime.settings.of(WorkflowSettings).lease_seconds / 4):
            try:
                renew(runtime, step_run)
            except SQLAlchemyError as error:
                log.warning("A lease could not be renewed: %s", error)

    threading.Thread(target=keep_renewing, name="lease", daemon=True).start()
    try:
        yield
    finally:
        over.set()


def _update(step_run: StepRun, **columns: Any) -> Update:
    return (
        update(Workflow)
        .where(in_list(Workflow.id, step_run.lease.ids), Workflow.next_step == step_run.step.name)
        .where(Workflow.lease_token == step_run.lease.token)
        .values(columns)
    )
