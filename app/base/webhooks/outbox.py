"""An event is written in the transaction that causes it: it is sent only if that commits."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Text, select, type_coerce

from app.base.webhooks import leases
from app.base.webhooks.models import Delivery, Endpoint
from app.core.clock import new_id
from app.core.prepared import Prepared
from app.core.runtime import Db

DELIVER = "webhooks.deliver"
LISTENING = Prepared(select(Endpoint.id, Endpoint.events).where(Endpoint.enabled))


def emit(db: Db, event: str, payloads: Iterable[Mapping[str, Any]]) -> None:
    """Queue the event for each subscribed endpoint. If there is none, `payloads` is never read."""
    if listeners := [id for id, events in db.run(LISTENING) if event in events]:
        enqueue(db, listeners, event, payloads)


def has_subscriber(event: str) -> ColumnElement[bool]:
    names_it = type_coerce(Endpoint.events, Text).contains(f'"{event}"')
    return select(Endpoint.id).where(Endpoint.enabled, names_it).exists()


def enqueue(
    db: Db, endpoint_ids: Sequence[str], event: str, payloads: Iterable[Mapping[str, Any]]
) -> list[str]:
    rows: list[dict[str, Any]] = [
        {"id": new_id("msg"), "endpoint_id": id, "data": data, "student_id": data.get("student_id")}
        for data in payloads
        for id in endpoint_ids
    ]
    db.insert_many(Delivery, rows, event=event)
    for id in endpoint_ids:
        notify(db, id)
    return [row["id"] for row in rows]


def notify(db: Db, endpoint_id: str) -> None:
    """Tell a worker, once the transaction has committed."""
    db.on_commit.append(
        partial(leases.notify, db.runtime, DELIVER, db.organization_id, endpoint_id)
    )
