"""Passes Granian's requests to the application, each one only when its whole body has arrived.

Granian's own WSGI mode gives a request a thread as soon as its headers arrive, and has no time
limit for a body. A few clients on a bad network could then hold every thread. It also cannot
tell `X_Forwarded_For` from `X-Forwarded-For`.
"""

import asyncio
import re
import sys
from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from wsgiref.types import WSGIApplication, WSGIEnvironment

from granian.rsgi import RSGIProtocolClosed, RSGIReadError, Scope
from werkzeug.wsgi import ClosingIterator, get_content_length

from app.core.waiting import run_on_loop

# A larger body waits in a temporary file.
MOST_BYTES_IN_MEMORY = 256 * 1024
# Checking a larger body would hold up the event loop, so its request gets a thread.
MOST_BYTES_ON_LOOP = 16 * 1024
# The longest silence in the middle of a body.
STALL_SECONDS = 120

Headers = list[tuple[str, str]]
# Granian does not export the type of its asyncio protocol.
Protocol = Any


class Gateway:
    """`only_batched` has routes that run on the event loop, such as "PUT /api/users/<id>"."""

    def __init__(
        self,
        application: WSGIApplication,
        only_batched: Collection[str],
        threads: int,
        most_bytes: int,
    ) -> None:
        self._application = application
        self._only_batched = re.compile(re.sub(r"<\w+>", "[^/]+", "|".join(only_batched)))
        self._threads = ThreadPoolExecutor(threads, "web")
        self._most_bytes = most_bytes

    async def __rsgi__(self, scope: Scope, protocol: Protocol) -> None:
        environ, loop = _environ(scope), asyncio.get_running_loop()
        is_chunked = environ.pop("HTTP_TRANSFER_ENCODING", None)
        length = None if is_chunked else get_content_length(environ) or 0
        try:
            body = await self._receive(protocol, length)
        except (TimeoutError, RSGIReadError) as error:
            status = 408 if isinstance(error, TimeoutError) else 400
            protocol.write(status, [("Connection", "close")])
            return
        with body:
            if length is None:
                environ["CONTENT_LENGTH"] = str(body.tell())
            body.seek(0)
            environ["wsgi.input"] = body
            respond = partial(self._respond, environ, protocol, loop)
            is_small = length is not None and length <= MOST_BYTES_ON_LOOP
            if is_small and self._only_batched.fullmatch(f"{scope.method} {scope.path}"):
                await run_on_loop(respond)
            else:
                await loop.run_in_executor(self._threads, respond)

    async def _receive(self, protocol: Protocol, length: int | None) -> IO[bytes]:
        """Stop at the limit. The application then sees the length, and refuses in its own words."""
        if length is not None and not 0 < length <= self._most_bytes:
            return BytesIO()
        if length is not None and length <= MOST_BYTES_IN_MEMORY:
            async with asyncio.timeout(STALL_SECONDS):
                return BytesIO(await protocol.read())
        with ExitStack() as on_failure:
            body = on_failure.enter_context(SpooledTemporaryFile(MOST_BYTES_IN_MEMORY))
            reader, is_whole = protocol.reader(), False
            while not is_whole and body.tell() <= self._most_bytes:
                async with asyncio.timeout(STALL_SECONDS):
                    piece, is_whole = await reader.read()
                body.write(piece)
            on_failure.pop_all()
        return body

    def _respond(
        self, environ: WSGIEnvironment, protocol: Protocol, loop: asyncio.AbstractEventLoop
    ) -> None:
        head: list[Any] = []

        def start_response(status: str, headers: Headers, *_: Any) -> Any:
            head[:] = int(status[:3]), headers

        pieces = ClosingIterator(self._application(environ, start_response))
        try:
            if head[0] in (204, 304) or any(name == "Content-Length" for name, _ in head[1]):
                protocol.write_bytes(*head, b"".join(pieces))
            else:
                _stream(pieces, protocol.writer(*head), loop)
        finally:
            pieces.close()


def _stream(pieces: Iterable[bytes], writer: Any, loop: asyncio.AbstractEventLoop) -> None:
    """Send each piece as it is made. After an error, the client can tell that it is not whole."""

    async def send(piece: bytes) -> None:
        async with asyncio.timeout(STALL_SECONDS):
            await writer.write_bytes(piece)

    try:
        for piece in pieces:
            asyncio.run_coroutine_threadsafe(send(piece), loop).result()
    except (RSGIProtocolClosed, TimeoutError):
        writer.abort()
    except BaseException:
        writer.abort()
        raise


def _environ(scope: Scope) -> WSGIEnvironment:
    host, _, port = scope.server.rpartition(":")
    environ: WSGIEnvironment = {
        "REQUEST_METHOD": scope.method,
        "SCRIPT_NAME": "",
        "PATH_INFO": scope.path.encode().decode("latin-1"),
        "QUERY_STRING": scope.query_string,
        "SERVER_NAME": host,
        "SERVER_PORT": port,
        "SERVER_PROTOCOL": f"HTTP/{scope.http_version}",
        "REMOTE_ADDR": scope.client.rpartition(":")[0].strip("[]"),
        "wsgi.url_scheme": scope.scheme,
        "wsgi.errors": sys.stderr,
    }
    for name, value in scope.headers.items():
        if "_" in name:
            continue
        key = name.upper().replace("-", "_")
        key = key if key in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{key}"
        environ[key] = f"{environ[key]},{value}" if key in environ else value
    return environ
