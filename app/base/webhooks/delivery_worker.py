"""Sends deliveries to their endpoints, at least once each.

Calls are made outside any transaction.
"""

import logging
from collections.abc import Sequence
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

from sqlalchemy import select

from app.base.outgoing.settings import OutgoingSettings
from app.base.webhooks import leases
from app.base.webhooks.models import IS_PENDING, Delivery, DeliveryStatus, Endpoint
from app.base.webhooks.outbox import DELIVER
from app.base.webhooks.settings import WebhookSettings
from app.core.clock import now
from app.core.runtime import Db, Runtime

if TYPE_CHECKING:
    from app.base.webhooks.sending import CallOutcome

log = logging.getLogger(__name__)


def dispatch(runtime: Runtime) -> None:
    leases.notify_ready(runtime, DELIVER, Endpoint, *_ready())


def deliver(runtime: Runtime, organization_id: str, endpoint_id: str) -> None:
    leases.serve(runtime, DELIVER, organization_id, endpoint_id, _send_batch)


def _ready() -> list[Any]:
    due = select(Delivery.id).where(Delivery.endpoint_id == Endpoint.id, *_due())
    return [Endpoint.enabled, due.exists()]


def _due() -> list[Any]:
    return [IS_PENDING, Delivery.due_at <= now()]


def _send_batch(runtime: Runtime, organization_id: str, endpoint_id: str) -> bool:
    from app.base.webhooks.sending import send

    settings = runtime.settings.of(WebhookSettings)
    with runtime.writing(organization_id) as db:
        if not (endpoint := leases.take(db, Endpoint, endpoint_id, *_ready())):
            return False
        due = select(Delivery).filter_by(endpoint_id=endpoint_id).where(*_due())
        oldest = due.order_by(Delivery.due_at).limit(settings.webhook_concurrency)
        deliveries = db.scalars(oldest).all()
    outcomes = send(endpoint, deliveries, runtime.settings.of(OutgoingSettings))
    with runtime.writing(organization_id) as db:
        if not _release(db, endpoint, outcomes):
            return False
        rows = [_updated_row(*pair, settings) for pair in zip(deliveries, outcomes, strict=True)]
        db.update_many(Delivery, rows, attempted_at=now())
    if errors := [outcome.error for outcome in outcomes if outcome.error]:
        log.warning("%d call(s) to webhook %s failed. %s", len(errors), endpoint_id, errors[0])
    return True


def _release(db: Db, endpoint: Endpoint, outcomes: Sequence["CallOutcome"]) -> bool:
    is_down = bool(outcomes) and all(outcome.is_down for outcome in outcomes)
    is_gone = any(outcome.status == HTTPStatus.GONE for outcome in outcomes)
    return leases.release(db, endpoint, is_down=is_down, **({"enabled": False} if is_gone else {}))


def _updated_row(
    delivery: Delivery, outcome: "CallOutcome", settings: WebhookSettings
) -> dict[str, Any]:
    status, due_at = DeliveryStatus.FAILED if outcome.error else DeliveryStatus.DELIVERED, None
    if outcome.error and delivery.attempts + 1 < settings.webhook_attempts:
        status = DeliveryStatus.PENDING
        due_at = leases.after(leases.backoff_seconds(delivery.attempts + 1, settings))
    return {
        "id": delivery.id,
        "status": status.value,
        "attempts": delivery.attempts + 1,
        "due_at": due_at,
        "response_status": outcome.status,
        "error": outcome.error,
    }
