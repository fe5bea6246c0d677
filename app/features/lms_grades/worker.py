"""Sends the grades that are due. One worker at a time serves a platform.

While a platform is down its grades wait, however long that takes. A grade that it refuses is tried
again like a webhook, and in the end fails.
"""

import logging
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, select, tuple_

from app.base.webhooks import leases
from app.base.webhooks.clock_step import move_leases_back
from app.base.webhooks.settings import WebhookSettings
from app.core.clock import latest_believable_time, now
from app.core.runtime import Db, Runtime
from app.features.lms_grades.models import IS_WAITING, Gradebook, Passback, Status
from app.features.lms_grades.outbox import CONTENT, SEND
from app.features.lms_grades.scores import Outcome, is_new_work, next_timestamp, post_scores
from app.features.lti.models import Platform

log = logging.getLogger(__name__)

# Few, because a school's LMS is often one small server, and its students are using it too.
CALLS_AT_A_TIME = 4


def dispatch(runtime: Runtime) -> None:
    move_leases_back(runtime, Gradebook)
    leases.notify_ready(runtime, SEND, Gradebook, *_ready())


def send(runtime: Runtime, organization_id: str, gradebook_id: str) -> None:
    leases.serve(runtime, SEND, organization_id, gradebook_id, _send_batch)


def _ready() -> list[ColumnElement[bool]]:
    due = select(Passback.link_id).where(Passback.gradebook_id == Gradebook.id, _is_due())
    enabled = select(Platform.id).where(Platform.id == Gradebook.id, Platform.enabled)
    return [due.exists(), enabled.exists()]


def _is_due() -> ColumnElement[bool]:
    clock_was_set_back = Passback.scheduled_at > latest_believable_time()
    return IS_WAITING & ((Passback.due_at <= now()) | clock_was_set_back)


def _send_batch(runtime: Runtime, organization_id: str, gradebook_id: str) -> bool:
    with runtime.writing(organization_id) as db:
        if not (gradebook := leases.take(db, Gradebook, gradebook_id, *_ready())):
            return False
        platform = db.need(Platform, gradebook_id, "LMS")
        due = select(Passback.link_id, Passback.subject).filter_by(gradebook_id=gradebook_id)
        oldest = due.where(_is_due()).order_by(Passback.due_at).limit(CALLS_AT_A_TIME)
        batch = _locked(db, db.execute(oldest).all())
        for row in batch:
            row.stamped_at = next_timestamp(row)
    outcomes = post_scores(runtime, platform, batch)
    with runtime.writing(organization_id) as db:
        is_down = bool(outcomes) and all(outcome.is_down for outcome in outcomes)
        if not leases.release(db, gradebook, is_down=is_down):
            return False
        _record(db, batch, outcomes)
    if errors := [outcome.error for outcome in outcomes if outcome.error]:
        log.warning("%d grades did not reach %s. %s", len(errors), gradebook_id, errors[0])
    return True


def _locked(db: Db, keys: Sequence[Any]) -> Sequence[Passback]:
    key = Passback.link_id, Passback.subject
    rows = select(Passback).where(tuple_(*key).in_(keys)).order_by(*key)
    return db.scalars(rows.with_for_update(key_share=True)).all()


def _record(db: Db, batch: Sequence[Passback], outcomes: Sequence[Outcome]) -> None:
    rows = {row.key: row for row in _locked(db, [sent.key for sent in batch])}
    for sent, outcome in zip(batch, outcomes, strict=True):
        if not (row := rows.get(sent.key)):  # Its student was erased, or its activity unlinked.
            continue
        if not outcome.error and is_new_work(sent):
            row.known_submitted_at = sent.grade.submitted_at
        # A grade that changed during the call stays due.
        if all(getattr(row, name) == getattr(sent, name) for name in CONTENT):
            _move_on(row, outcome, db.settings.of(WebhookSettings))


def _move_on(row: Passback, outcome: Outcome, settings: WebhookSettings) -> None:
    row.error, row.scheduled_at = outcome.error, now()
    if not outcome.error:
        row.status, row.sent_at = row.grade.status_once_sent, now()
    elif outcome.is_down:  # It goes behind the others, in case only its own address is at fault.
        row.due_at = leases.after(settings.webhook_backoff_seconds)
    else:
        row.refusals += 1
        row.due_at = leases.after(leases.backoff_seconds(row.refusals, settings))
        if row.refusals >= settings.webhook_attempts:
            row.status = Status.FAILED
