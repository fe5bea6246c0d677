"""One worker at a time calls a receiver, such as a webhook's endpoint or an LMS's gradebook.

So a receiver that hangs blocks only one thread, however long its backlog is. Calls to a receiver
that is down are paused, for longer each time.
"""

import secrets
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, TypeVar

from sqlalchemy import select, update

from app.base.outgoing.settings import OutgoingSettings
from app.base.webhooks.models import Receiver
from app.base.webhooks.settings import WebhookSettings
from app.core.clock import now
from app.core.queues import Queue
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime
from app.core.settings import Settings

Kind = TypeVar("Kind", bound=Receiver)

# After this long a task queues itself again and ends, which also lets its worker shut down.
TIME_SLICE_SECONDS = 1
LEASE_MARGIN_SECONDS = 5
# The statuses with which a server says that it takes no calls at present.
OVERLOADED = (429, 502, 503, 504)


def notify(runtime: Runtime, task: str, organization_id: str, receiver_id: str) -> None:
    def send() -> None:
        arguments = (organization_id, receiver_id)
        runtime.broker.celery.send_task(
            task, arguments, queue=Queue.WEBHOOKS.value, ignore_result=True
        )

    runtime.broker.later(receiver_id, send)


def notify_ready(runtime: Runtime, task: str, kind: type[Receiver], *ready: Any) -> None:
    """Notify workers of whatever is due: retries, and work whose notification was lost."""
    free = select(kind.organization_id, kind.id).where(kind.free_at <= now(), *ready)
    with runtime.reading(EVERY_ORGANIZATION) as db:
        waiting = db.execute(free).all()
    for organization_id, receiver_id in waiting:
        notify(runtime, task, organization_id, receiver_id)


def serve(
    runtime: Runtime,
    task: str,
    organization_id: str,
    receiver_id: str,
    send_some: Callable[[Runtime, str, str], bool],
) -> None:
    """Repeat `send_some` until it returns False, or until the time slice is over."""
    deadline = time.monotonic() + TIME_SLICE_SECONDS
    while send_some(runtime, organization_id, receiver_id):
        if time.monotonic() > deadline:
            notify(runtime, task, organization_id, receiver_id)
            return


def take(db: Db, kind: type[Kind], receiver_id: str, *ready: Any) -> Kind | None:
    """Lease the receiver, if it is free and meets the conditions."""
    free = select(kind).where(kind.id == receiver_id, kind.free_at <= now(), *ready)
    if receiver := db.scalar(free.with_for_update(key_share=True, of=kind)):
        receiver.lease_token = secrets.token_hex(8)
        receiver.free_at = after(lease_seconds(db.settings, kind))
    return receiver


def release(db: Db, receiver: Receiver, *, is_down: bool, **changes: Any) -> bool:
    """Release the lease. False if another worker has taken it, and will repeat the calls."""
    settings, kind = db.settings.of(WebhookSettings), type(receiver)
    rounds_down = receiver.rounds_down + 1 if is_down else 0
    pause = min(settings.webhook_backoff_seconds * rounds_down, settings.webhook_rest_seconds)
    changes |= {"lease_token": None, "rounds_down": rounds_down, "free_at": after(pause)}
    held = update(kind).filter_by(id=receiver.id, lease_token=receiver.lease_token)
    return bool(db.scalar(held.values(changes).returning(kind.id)))


def end_pause(receiver: Receiver) -> None:
    """For when a person asks for a call, since they have probably fixed the receiver."""
    if receiver.lease_token is None:
        receiver.free_at = now()


def lease_seconds(settings: Settings, kind: type[Receiver]) -> float:
    timeout = settings.of(OutgoingSettings).webhook_timeout_seconds
    return timeout * kind.CALLS_IN_A_LEASE + LEASE_MARGIN_SECONDS


def backoff_seconds(failures: int, settings: WebhookSettings) -> float:
    """How long to wait after this many failed calls."""
    return float(settings.webhook_backoff_seconds * 4 ** min(failures - 1, 7))


def after(seconds: float) -> datetime:
    return now() + timedelta(seconds=seconds)
