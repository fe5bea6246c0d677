"""Signs deliveries as Standard Webhooks asks, and posts them side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import httpx2
import msgspec
from standardwebhooks import Webhook

from app.base.outgoing.calls import CallFailed, call_together
from app.base.outgoing.settings import OutgoingSettings
from app.base.webhooks.leases import OVERLOADED
from app.base.webhooks.models import Delivery, Endpoint
from app.core.clock import now


@dataclass(frozen=True)
class CallOutcome:
    """How a call ended. The reply's body is never read: it could be endless, or confidential."""

    status: int | None
    error: str | None = None

    @property
    def is_down(self) -> bool:
        """Whether the whole receiver is unavailable, rather than refusing this one message."""
        return self.status is None or self.status in OVERLOADED


def send(
    endpoint: Endpoint, deliveries: Sequence[Delivery], settings: OutgoingSettings
) -> list[CallOutcome]:
    requests = [_request(endpoint, delivery) for delivery in deliveries]
    return [_outcome(reply) for reply in call_together(requests, settings, read_bodies=False)]


def _request(endpoint: Endpoint, delivery: Delivery) -> httpx2.Request:
    body = _body(delivery)
    headers = _headers(endpoint, delivery.id, body)
    return httpx2.Request("POST", endpoint.url, headers=headers, content=body)


def _outcome(reply: httpx2.Response | CallFailed) -> CallOutcome:
    if isinstance(reply, CallFailed):
        return CallOutcome(None, str(reply))
    status = reply.status_code
    return CallOutcome(status, None if reply.is_success else f"The receiver answered {status}.")


def _body(delivery: Delivery) -> bytes:
    return msgspec.json.encode(
        {
            "type": delivery.event,
            "timestamp": delivery.created_at,
            "organization_id": delivery.organization_id,
            "data": delivery.data,
        }
    )


def _headers(endpoint: Endpoint, id: str, body: bytes) -> dict[str, str]:
    at = now()
    return {
        "Content-Type": "application/json",
        "webhook-id": id,
        "webhook-timestamp": str(int(at.timestamp())),
        "webhook-signature": Webhook(endpoint.secret).sign(id, at, body.decode()),
    }
