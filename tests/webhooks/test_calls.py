"""Calls that read the reply, as those to an LMS or an identity provider do."""

import gzip
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest

from app.base.outgoing.calls import CallFailed, call, call_together
from app.base.outgoing.settings import OutgoingSettings

ALLOWED = OutgoingSettings(webhook_private_hosts=("127.0.0.1",))
COMPRESSED = gzip.compress(bytes(1_000_000))


class Replies(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        self.send_response(302 if self.path == "/moved" else 200)
        self.send_header("Location", "/elsewhere")
        if self.path == "/compressed":
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        with suppress(OSError):
            while self.path == "/endless":
                self.wfile.write(bytes(65536))
            self.wfile.write(COMPRESSED if self.path == "/compressed" else self.path.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Replies) as server:
        server.paths = []
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


def get(server, path):
    return httpx2.Request("GET", f"http://127.0.0.1:{server.server_port}{path}")


def test_replies_come_in_the_order_of_the_requests_and_one_failure_spoils_no_other(server):
    requests = [get(server, path) for path in ("/a", "/endless", "/b?page=2")]
    first, endless, last = call_together(requests, ALLOWED)
    assert (first.text, last.text) == ("/a", "/b?page=2")
    assert str(endless) == "The reply is larger than 10 MB."


def test_a_redirect_is_not_followed(server):
    assert call(get(server, "/moved"), ALLOWED).status_code == 302
    assert server.paths == ["/moved"]


def test_a_reply_is_not_decompressed(server):
    assert call(get(server, "/compressed"), ALLOWED).content == COMPRESSED


def test_a_private_address_is_not_called_unless_the_operator_allows_it(server):
    with pytest.raises(CallFailed, match="private address"):
        call(get(server, "/a"), OutgoingSettings())
    assert server.paths == []
