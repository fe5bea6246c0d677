"""A load generator that is cheap enough to share two cores with what it measures."""

import asyncio
import json
import re
import time
from contextlib import closing
from typing import NamedTuple

LENGTH = re.compile(rb"content-length: *(\d+)", re.I)


class Reply(NamedTuple):
    status: int
    body: bytes
    seconds: float
    head: bytes


def encode(path, body=None, token=None, method="POST"):
    """Returns the bytes of a request, which is a GET if there is no body."""
    payload = b"" if body is None else json.dumps(body).encode()
    head = (
        f"{method if payload else 'GET'} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
        + (f"Authorization: Bearer {token}\r\n" if token else "")
        + f"Content-Type: application/json\r\nContent-Length: {len(payload)}\r\n\r\n"
    )
    return head.encode() + payload


class Connection:
    """Kept open between requests, as a browser keeps one."""

    def __init__(self, port):
        self.port, self.reader, self.writer = port, None, None

    async def send(self, request):
        sent = time.perf_counter()
        if self.writer is None or self.reader.at_eof():
            self.close()
            self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)
        self.writer.write(request)
        head = await self.reader.readuntil(b"\r\n\r\n")
        body = await self.reader.readexactly(int(LENGTH.search(head)[1]))
        if b"connection: close" in head.lower():
            self.close()
        return Reply(int(head[9:12]), body, time.perf_counter() - sent, head)

    def close(self):
        if self.writer:
            self.writer.close()
        self.writer = None


def send_all(port, requests, clients):
    """Sends each encoded request once, over `clients` connections. Returns replies in order."""
    replies, queue = {}, enumerate(requests)

    async def client():
        with closing(Connection(port)) as connection:
            for index, request in queue:
                replies[index] = await connection.send(request)

    async def everyone():
        await asyncio.gather(*(client() for _ in range(clients)))

    asyncio.run(everyone())
    return [replies[index] for index in range(len(replies))]
