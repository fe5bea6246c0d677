"""A webhook receiver on loopback."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook

# In place of a status: a reply that never ends, though its bytes keep coming.
DRIP = "drip"


class Receiver(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, status=200, tls=None):
        super().__init__(("127.0.0.1", 0), Reception)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.status, self.calls, self.closing = status, [], threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/hook?from=quizloop"
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def subscribe(self, school, **fields):
        """Returns the webhook's path in the API."""
        made = school.admin.post("/api/webhooks", {"url": self.url, **fields})
        self.secret = made["secret"]
        return f"/api/webhooks/{made['id']}"

    def messages(self):
        """Raises unless each is properly signed."""
        return [Webhook(self.secret).verify(body, headers) for headers, body in self.calls]

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Reception(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status = self.server.status
        self.server.calls.append((dict(self.headers), body))
        if status == DRIP:
            with suppress(OSError):
                self.wfile.write(b"HTTP/1.1 200 OK\r\nSlow: ")
                while not self.server.closing.wait(0.05):
                    self.wfile.write(b"z")
            return
        self.send_response(status)
        self.send_header("Location", self.server.url)
        self.end_headers()

    def log_message(self, *_):
        pass
