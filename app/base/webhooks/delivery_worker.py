"""Sends deliveries to their endpoints, at least once each.

One worker at a time holds an endpoint's lease, so a receiver that hangs blocks only one thread,
however long its backlog is. Calls are made outside any transaction.
"""

import logging
import secrets
import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

from sqlalchemy import select, update

from app.base.outgoing.settings import OutgoingSettings
from app.base.webhooks.models import IS_PENDING, Delivery, DeliveryStatus, Endpoint
from app.base.webhooks.outbox import notify
from app.base.webhooks.settings import WebhookSettings
from app.core.clock import now
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime

if TYPE_CHECKING:
    from app.base.webhooks.sending import CallOutcome

log = logging.getLogger(__name__)

# After this long a task queues itself again and ends, which also lets its worker shut down.
TIME_SLICE_SECONDS = 1
LEASE_MARGIN_SECONDS = 5


def dispatch(runtime: Runtime) -> None:
    """Notify workers of whatever is due: retries, and deliveries whose notification was lost."""
    with runtime.reading(EVERY_ORGANIZATION) as db:
        waiting = db.execute(select(Endpoint.organization_id, Endpoint.id).where(*_ready())).all()
    for organization_id, endpoint_id in waiting:
        notify(runtime, organization_id, endpoint_id)


def deliver(runtime: Runtime, organization_id: str, endpoint_id: str) -> None:
    deadline = time.monotonic() + TIME_SLICE_SECONDS
    while _send_batch(runtime, organization_id, endpoint_id):
        if time.monotonic() > deadline:
            notify(runtime, organization_id, endpoint_id)
            return


def _ready() -> list[Any]:
    due = select(Delivery.id).where(Delivery.endpoint_id == Endpoint.id, *_due())
    return [Endpoint.enabled, Endpoint.free_at <= now(), due.exists()]


def _due() -> list[Any]:
    return [IS_PENDING, Delivery.due_at <= now()]


def _send_batch(runtime: Runtime, organization_id: str, endpoint_id: str) -> bool:
    from app.base.webhooks.sending import send

    settings = runtime.settings.of(WebhookSettings)
    with runtime.writing(organization_id) as db:
        if not (endpoint := _lease(db, endpoint_id)):
            return False
        due = select(Delivery).filter_by(endpoint_id=endpoint_id).where(*_due())
        oldest = due.order_by(Delivery.due_at).limit(settings.webhook_concurrency)
        deliveries = db.scalars(oldest).all()
    outcomes = send(endpoint, deliveries, runtime.settings.of(OutgoingSettings))
    with runtime.writing(organization_id) as db:
        if not _release(db, endpoint, outcomes, settings):
            return False
        rows = [_updated_row(*pair, settings) for pair in zip(deliveries, outcomes, strict=True)]
        db.update_many(Delivery, rows, attempted_at=now())
    if errors := [outcome.error for outcome in outcomes if outcome.error]:
        log.warning("%d call(s) to webhook %s failed. %s", len(errors), endpoint_id, errors[0])
    return True


def lease_seconds(db: Db) -> float:
    return db.settings.of(OutgoingSettings).webhook_timeout_seconds + LEASE_MARGIN_SECONDS


def _lease(db: Db, endpoint_id: str) -> Endpoint | None:
    free = select(Endpoint).where(Endpoint.id == endpoint_id, *_ready())
    if endpoint := db.scalar(free.with_for_update(key_share=True, of=Endpoint)):
        endpoint.lease_token = secrets.token_hex(8)
        endpoint.free_at = _after(lease_seconds(db))
    return endpoint


def _release(
    db: Db, endpoint: Endpoint, outcomes: Sequence["CallOutcome"], settings: WebhookSettings
) -> bool:
    """Release the lease. False if another worker has taken it, and will send these again."""
    rounds_down, pause = 0, 0.0
    if outcomes and all(outcome.is_down for outcome in outcomes):
        rounds_down = endpoint.rounds_down + 1
        pause = min(settings.webhook_backoff_seconds * rounds_down, settings.webhook_rest_seconds)
    changes: dict[str, Any] = {"lease_token": None, "rounds_down": rounds_down}
    if any(outcome.status == HTTPStatus.GONE for outcome in outcomes):
        changes["enabled"] = False
    held = update(Endpoint).filter_by(id=endpoint.id, lease_token=endpoint.lease_token)
    return bool(db.scalar(held.values(free_at=_after(pause), **changes).returning(Endpoint.id)))


def _updated_row(
    delivery: Delivery, outcome: "CallOutcome", settings: WebhookSettings
) -> dict[str, Any]:
    status, due_at = DeliveryStatus.FAILED if outcome.error else DeliveryStatus.DELIVERED, None
    if outcome.error and delivery.attempts + 1 < settings.webhook_attempts:
        status = DeliveryStatus.PENDING
        due_at = _after(settings.webhook_backoff_seconds * 4 ** min(delivery.attempts, 7))
    return {
        "id": delivery.id,
        "status": status.value,
        "attempts": delivery.attempts + 1,
        "due_at": due_at,
        "response_status": outcome.status,
        "error": outcome.error,
    }


def _after(seconds: float) -> datetime:
    return now() + timedelta(seconds=seconds)
