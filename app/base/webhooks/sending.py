"""Signs deliveries as Standard Webhooks asks, and posts them side by side."""

import asyncio
import ssl
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import httpx2
import msgspec
from standardwebhooks import Webhook

from app.base.webhooks.addresses import PrivateAddress, address_to_call
from app.base.webhooks.models import Delivery, Endpoint
from app.base.webhooks.settings import WebhookSettings
from app.core.clock import now

OVERLOADED = (429, 502, 503, 504)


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
    endpoint: Endpoint, deliveries: Sequence[Delivery], settings: WebhookSettings
) -> list[CallOutcome]:
    try:
        url = httpx2.URL(endpoint.url)
        host = url.raw_host.decode()
        pinned = url.copy_with(host=address_to_call(host, settings))
    except (PrivateAddress, OSError, httpx2.InvalidURL) as error:
        return [CallOutcome(None, str(error))] * len(deliveries)
    requests = [
        httpx2.Request(
            "POST",
            pinned,
            headers={"Host": url.netloc.decode(), **_headers(endpoint, delivery.id, body)},
            content=body,
            extensions={"sni_hostname": host},
        )
        for delivery in deliveries
        for body in [_body(delivery)]
    ]
    return asyncio.run(_post_all(requests, settings.webhook_timeout_seconds))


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
        "User-Agent": "quizloop",
        "webhook-id": id,
        "webhook-timestamp": str(int(at.timestamp())),
        "webhook-signature": Webhook(endpoint.secret).sign(id, at, body.decode()),
    }


async def _post_all(requests: Sequence[httpx2.Request], seconds: float) -> list[CallOutcome]:
    # A bare transport follows no redirect and uses no proxy; either would go round the guard.
    async with httpx2.AsyncHTTPTransport(verify=_certificates()) as transport:
        return await asyncio.gather(*(_post(transport, request, seconds) for request in requests))


async def _post(
    transport: httpx2.AsyncHTTPTransport, request: httpx2.Request, seconds: float
) -> CallOutcome:
    try:
        # A deadline for the whole call. One for each read would let a slow reply last for ever.
        async with asyncio.timeout(seconds):
            response = await transport.handle_async_request(request)
            await response.aclose()
    except TimeoutError:
        return CallOutcome(None, f"No reply within {seconds:g} s.")
    except httpx2.ConnectError as error:
        return CallOutcome(None, f"Could not connect: {error}")
    except (httpx2.TransportError, OSError) as error:
        return CallOutcome(None, f"The connection broke off ({type(error).__name__}).")
    status = response.status_code
    return CallOutcome(status, None if response.is_success else f"The receiver answered {status}.")


@cache
def _certificates() -> ssl.SSLContext:
    return ssl.create_default_context()
