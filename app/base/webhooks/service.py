"""An organisation's endpoints, and what was sent to them."""

import base64
import secrets
from collections.abc import Mapping
from typing import Any

from sqlalchemy import ColumnElement, func, select, update

from app.base.outgoing.addresses import check_url
from app.base.outgoing.settings import OutgoingSettings
from app.base.webhooks import leases, outbox
from app.base.webhooks.models import EVENTS, Delivery, DeliveryStatus, Endpoint
from app.base.webhooks.settings import WebhookSettings
from app.core.clock import new_id, now
from app.core.errors import Conflict, NotFound
from app.core.paging import Page, matching, paginate
from app.core.runtime import Db
from engines.messages import Message

TOO_MANY = Message(
    "webhooks_too_many", "An organisation can have {most} webhooks. Delete one first."
)
DISABLED = Message("webhook_disabled", "This webhook is disabled. Enable it first.")


def create_endpoint(db: Db, given: Mapping[str, Any]) -> Endpoint:
    check_url("url", given["url"], db.settings.of(OutgoingSettings))
    most = db.settings.of(WebhookSettings).webhook_max_endpoints
    if (db.scalar(select(func.count()).select_from(Endpoint)) or 0) >= most:
        raise Conflict(TOO_MANY.format(most=most))
    endpoint = Endpoint(id=new_id("hook"), secret=_new_secret(), **{"events": EVENTS, **given})
    db.add(endpoint)
    db.flush()
    return endpoint


def list_endpoints(db: Db, query: Mapping[str, Any]) -> Page[Endpoint]:
    return paginate(db, select(Endpoint), Endpoint.id, query)


def get_endpoint(db: Db, endpoint_id: str, *, lock: bool = False) -> Endpoint:
    return db.need(Endpoint, endpoint_id, "webhook", lock=lock)


def change_endpoint(db: Db, endpoint_id: str, changes: Mapping[str, Any]) -> Endpoint:
    if "url" in changes:
        check_url("url", changes["url"], db.settings.of(OutgoingSettings))
    endpoint = _unpause(db, endpoint_id)
    for name, value in changes.items():
        setattr(endpoint, name, value)
    return endpoint


def rotate_secret(db: Db, endpoint_id: str) -> Endpoint:
    return change_endpoint(db, endpoint_id, {"secret": _new_secret()})


def delete_endpoint(db: Db, endpoint_id: str) -> None:
    """Delete the endpoint. Its deliveries may be millions, so retention deletes them later."""
    db.delete(get_endpoint(db, endpoint_id, lock=True))


def ping(db: Db, endpoint_id: str) -> Delivery:
    _require_enabled(_unpause(db, endpoint_id))
    [delivery_id] = outbox.enqueue(db, [endpoint_id], "webhook.ping", [{"webhook_id": endpoint_id}])
    return get_delivery(db, endpoint_id, delivery_id)


def list_deliveries(db: Db, endpoint_id: str, query: Mapping[str, Any]) -> Page[Delivery]:
    rows = select(Delivery).filter_by(endpoint_id=get_endpoint(db, endpoint_id).id)
    rows = rows.where(*matching(Delivery, query, "status", "event"))
    return paginate(db, rows, Delivery.id, query, newest_first=True)


def get_delivery(db: Db, endpoint_id: str, delivery_id: str) -> Delivery:
    delivery = db.need(Delivery, delivery_id, "delivery")
    if delivery.endpoint_id != get_endpoint(db, endpoint_id).id:
        raise NotFound("delivery", delivery_id)
    return delivery


def resend(db: Db, endpoint_id: str, delivery_id: str) -> Delivery:
    _send_again(db, endpoint_id, Delivery.id == delivery_id)
    return get_delivery(db, endpoint_id, delivery_id)


def resend_undelivered(db: Db, endpoint_id: str) -> int:
    return _send_again(db, endpoint_id, Delivery.status != DeliveryStatus.DELIVERED)


def _send_again(db: Db, endpoint_id: str, which: ColumnElement[bool]) -> int:
    _require_enabled(_unpause(db, endpoint_id))
    fresh = {"status": DeliveryStatus.PENDING.value, "attempts": 0, "due_at": now()}
    done: Any = db.execute(
        update(Delivery).where(Delivery.endpoint_id == endpoint_id, which).values(fresh)
    )
    return int(done.rowcount)


def _unpause(db: Db, endpoint_id: str) -> Endpoint:
    """End the endpoint's pause: an admin who acts on it has probably fixed its receiver."""
    endpoint = get_endpoint(db, endpoint_id, lock=True)
    leases.end_pause(endpoint)
    outbox.notify(db, endpoint_id)
    return endpoint


def _require_enabled(endpoint: Endpoint) -> None:
    if not endpoint.enabled:
        raise Conflict(DISABLED)


def _new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
