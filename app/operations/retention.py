"""Deletes expired rows, in transactions too small to hold up a submission.

A workflow's own row stays, since results are read through it. A failed workflow keeps everything:
it can still be resumed.
"""

import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, delete, select

from app.base.identity.models import Token
from app.base.webhooks.models import Delivery
from app.base.workflows.definition import workflow_types
from app.base.workflows.models import Workflow, WorkflowContext, WorkflowLog, WorkflowStep
from app.console.models import FormReceipt, UnsentForm
from app.core.clock import earliest_id, now
from app.core.runtime import EVERY_ORGANIZATION, Runtime
from app.core.sql import in_list
from app.features.evolution.models import TelemetryEvent
from app.features.lti.models import Launch
from app.features.practice.models import PracticeSession
from app.features.report_cards.models import ReportCard
from app.operations.settings import RetentionSettings

log = logging.getLogger(__name__)

BATCH = 1000
PAUSE_SECONDS = 0.02
# What is left after this long waits for the next sweep.
TIME_LIMIT_SECONDS = 30
# No row is older than this, and a much larger number is not a valid date.
MOST_DAYS = 20_000


@dataclass(frozen=True)
class Expired:
    """The rows that meet `condition`. They are deleted by `key`, a batch at a time."""

    key: Any
    condition: ColumnElement[bool]
    # An indexed column that `condition` bounds, so that a batch is found without a scan.
    order: Any = None


def sweep(runtime: Runtime) -> None:
    deadline, deleted = time.monotonic() + TIME_LIMIT_SECONDS, 0
    for expired in _expired(runtime.settings.of(RetentionSettings)):
        while time.monotonic() < deadline and (batch := _delete_a_batch(runtime, expired)):
            deleted += batch
            time.sleep(PAUSE_SECONDS)
    if deleted:
        log.info("Retention deleted %d rows.", deleted)


def _expired(settings: RetentionSettings) -> Iterator[Expired]:
    yield Expired(Token.id, Token.expires_at < now())
    yield Expired(FormReceipt.id, FormReceipt.expires_at < now(), FormReceipt.expires_at)
    yield Expired(UnsentForm.id, UnsentForm.expires_at < now())
    yield Expired(Launch.id, Launch.expires_at < now(), Launch.expires_at)
    if (days := settings.keep_webhook_deliveries_days) > 0:
        before = earliest_id("msg", _ago(days))
        yield Expired(Delivery.id, Delivery.id < before)
    if (days := settings.keep_telemetry_days) > 0:
        received = TelemetryEvent.created_at
        yield Expired(TelemetryEvent.id, received < _ago(days), received)
    if (days := settings.keep_report_cards_days) > 0:
        made = ReportCard.made_at
        yield Expired(ReportCard.student_id, made < _ago(days), made)
    if (days := settings.keep_practice_sessions_days) > 0:
        before = earliest_id("practice", _ago(days))
        yield Expired(PracticeSession.id, PracticeSession.id < before)
    if (days := settings.keep_workflow_logs_days) > 0:
        cutoff = _ago(days)
        for kind in workflow_types().values():
            for key in (m.workflow_id for m in (WorkflowStep, WorkflowLog, WorkflowContext)):
                # Start from the remaining rows, so that workflows swept earlier cost nothing.
                ended = select(Workflow.completed_at).where(Workflow.id == key).scalar_subquery()
                old = (key > f"{kind.id_prefix}_") & (key < earliest_id(kind.id_prefix, cutoff))
                yield Expired(key, old & (ended < cutoff), key)


def _ago(days: float) -> datetime:
    return now() - timedelta(min(days, MOST_DAYS))


def _delete_a_batch(runtime: Runtime, expired: Expired) -> int:
    with runtime.reading(EVERY_ORGANIZATION) as db:
        due = select(expired.key).where(expired.condition).order_by(expired.order)
        keys = set(db.scalars(due.limit(BATCH)))
    if not keys:
        return 0
    with runtime.writing(EVERY_ORGANIZATION) as db:
        # The condition again, since two organisations' events can have the same id.
        batch = delete(expired.key.class_).where(in_list(expired.key, keys), expired.condition)
        done: Any = db.execute(batch)
        return int(done.rowcount)
