"""Makes calls to checked addresses, with no redirect or proxy, and with a limit of time and size.

Call these functions outside a transaction: the other side may take seconds to answer.
"""

import asyncio
import ssl
from collections.abc import Sequence
from functools import cache

import httpx2

from app.base.outgoing.addresses import PrivateAddress, address_to_call
from app.base.outgoing.settings import OutgoingSettings
from engines.messages import Message

MAX_REPLY_MEGABYTES = 10

NO_REPLY = Message("call_no_reply", "No reply within {seconds} s.")
NO_CONNECTION = Message("call_no_connection", "Could not connect: {cause}")
BROKE_OFF = Message("call_broke_off", "The connection broke off ({cause}).")
REPLY_TOO_LARGE = Message("call_reply_too_large", "The reply is larger than {most} MB.")


class CallFailed(Exception):
    """A call got no complete reply. A reply with an error status is not this."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


def call(request: httpx2.Request, settings: OutgoingSettings) -> httpx2.Response:
    [reply] = call_together([request], settings)
    if isinstance(reply, CallFailed):
        raise reply
    return reply


def call_together(
    requests: Sequence[httpx2.Request], settings: OutgoingSettings, *, read_bodies: bool = True
) -> list[httpx2.Response | CallFailed]:
    """Send the requests at the same time. The replies are in the order of the requests."""
    replies: dict[httpx2.Request, httpx2.Response | CallFailed] = {}
    # Hosts share no connection, because each was verified for one host's name.
    for host in {request.url.raw_host for request in requests}:
        to_host = [request for request in requests if request.url.raw_host == host]
        answers = _call_host(host.decode(), to_host, settings, read_bodies)
        replies.update(zip(to_host, answers, strict=True))
    return [replies[request] for request in requests]


def _call_host(
    host: str, requests: Sequence[httpx2.Request], settings: OutgoingSettings, read_bodies: bool
) -> Sequence[httpx2.Response | CallFailed]:
    try:
        address = address_to_call(host, settings)
        pinned = [_pinned(request, address) for request in requests]
    except PrivateAddress as error:
        return [CallFailed(error.message)] * len(requests)
    except (OSError, UnicodeError, httpx2.InvalidURL) as error:
        return [CallFailed(NO_CONNECTION.format(cause=str(error)))] * len(requests)
    return asyncio.run(_send_all(pinned, settings.webhook_timeout_seconds, read_bodies))


def _pinned(request: httpx2.Request, address: str) -> httpx2.Request:
    """The request, sent to `address`. Its `Host` header and its certificate keep the name."""
    pinned = httpx2.Request(
        request.method,
        request.url.copy_with(host=address),
        headers=request.headers,
        content=request.read(),
        extensions={"sni_hostname": request.url.raw_host.decode()},
    )
    pinned.headers.update({"User-Agent": "quizloop", "Accept-Encoding": "identity"})
    return pinned


async def _send_all(
    requests: Sequence[httpx2.Request], seconds: float, read_bodies: bool
) -> list[httpx2.Response | CallFailed]:
    # A bare transport follows no redirect and uses no proxy; either would go round the guard.
    async with httpx2.AsyncHTTPTransport(verify=_certificates()) as transport:
        calls = (_send(transport, request, seconds, read_bodies) for request in requests)
        return await asyncio.gather(*calls)


async def _send(
    transport: httpx2.AsyncHTTPTransport, request: httpx2.Request, seconds: float, read_body: bool
) -> httpx2.Response | CallFailed:
    try:
        # A deadline for the whole call. One for each read would let a slow reply last for ever.
        async with asyncio.timeout(seconds):
            response = await transport.handle_async_request(request)
            try:
                body = await _read(response) if read_body else b""
            finally:
                await response.aclose()
    except CallFailed as error:
        return error
    except TimeoutError:
        return CallFailed(NO_REPLY.format(seconds=f"{seconds:g}"))
    except httpx2.ConnectError as error:
        return CallFailed(NO_CONNECTION.format(cause=str(error)))
    except (httpx2.TransportError, OSError) as error:
        return CallFailed(BROKE_OFF.format(cause=type(error).__name__))
    # Nothing is decompressed: a small compressed reply could fill the memory.
    response.headers.pop("Content-Encoding", None)
    return httpx2.Response(response.status_code, headers=response.headers, content=body)


async def _read(response: httpx2.Response) -> bytes:
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += chunk
        if len(body) > MAX_REPLY_MEGABYTES * 2**20:
            raise CallFailed(REPLY_TOO_LARGE.format(most=MAX_REPLY_MEGABYTES))
    return bytes(body)


@cache
def _certificates() -> ssl.SSLContext:
    return ssl.create_default_context()
