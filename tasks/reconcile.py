"""The reconciler, one for each queue."""

import logging
from datetime import UTC, datetime

from celery import shared_task
from sqlalchemy.exc import OperationalError

from app.base.workflows import reconciler
from app.core.queues import Queue
from app.core.runtime import process_runtime

log = logging.getLogger(__name__)


def _reconcile(queue: str, sent_at: float) -> None:
    try:
        reconciler.reconcile(process_runtime(), Queue(queue), datetime.fromtimestamp(sent_at, UTC))
    except OperationalError as error:
        log.warning("The database is unavailable, so nothing is reconciled: %s", error)


reconcile = shared_task(_reconcile, name="workflows.reconcile", send_events=False)
