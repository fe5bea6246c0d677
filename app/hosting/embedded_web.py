"""The web server of `quizloop serve`: Granian again, but on a thread of this process."""

import socket
import threading
import time

import uvloop
from granian.server.embed.asyncio import Server

from app.core.errors import OperatorError
from app.core.runtime import Runtime
from app.hosting.ports import allow_many_connections, free_address
from app.hosting.web_server import SERVER_OPTIONS, gateway_for


class EmbeddedWeb:
    def __init__(self, runtime: Runtime, host: str, port: int) -> None:
        allow_many_connections()
        self._address, self.port = free_address(host, port)
        self._server = Server(gateway_for(runtime), self._address, self.port, **SERVER_OPTIONS)
        self._loop = uvloop.new_event_loop()
        self._thread = threading.Thread(target=self._serve, name="web", daemon=True)

    def start(self) -> None:
        """Returns when the port takes connections."""
        self._thread.start()
        while self._thread.is_alive():
            try:
                return socket.create_connection((self._address, self.port), timeout=1).close()
            except OSError:
                time.sleep(0.005)
        raise OperatorError("The web server could not start. The log says why.")

    def stop(self) -> None:
        """Take no more requests. The server runs until it has answered those that have begun."""
        self._loop.call_soon_threadsafe(self._server.stop)

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def _serve(self) -> None:
        self._loop.run_until_complete(self._server.serve())
