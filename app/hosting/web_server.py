"""The `web` role. Granian does the socket work outside the interpreter's lock."""

import logging
import math
import socket
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from app.base.web.factory import create_app
from app.core.logs import configure_logging
from app.core.runtime import Runtime, process_runtime
from app.core.settings import Settings
from app.hosting.bodies import most_body_bytes
from app.hosting.gateway import Gateway
from app.hosting.memory import share_one_heap, tune_gc_for_server
from app.hosting.ports import listening_on
from app.hosting.settings import HostingSettings
from app.hosting.signals import end_with_parent
from app.hosting.start_watch import starting, watching_starts

log = logging.getLogger(__name__)

# Requests that may wait for one process's threads. Beyond them, a request waits 10 s for a 503.
MOST_WAITING = 10_000


def run_web(runtime: Runtime, host: str, port: int, processes: int) -> None:
    settings = runtime.settings.of(HostingSettings)
    _ = runtime.settings.secret_key  # If it is missing, fail once here, not in each process.
    address, port = _free_address(host, port)
    log.info("Listening on %s:%d.", host, port)
    server = Granian(
        f"{__name__}:{load.__name__}",
        interface=Interfaces.RSGI,
        address=address,
        port=port,
        http=HTTPModes.http1,
        websockets=False,
        workers=processes,
        backpressure=MOST_WAITING,
        backpressure_timeout=10_000,
        respawn_failed_workers=True,
        respawn_interval=0,
        workers_kill_timeout=math.ceil(settings.shutdown_seconds),
        log_level=LogLevels.error,
        log_dictconfig={"handlers": {}, "loggers": {}},
    )
    with watching_starts(processes) as reports:
        loader: Any = partial(load, reports)  # Granian's type for it fits only ASGI and WSGI.
        server.serve(target_loader=loader, wrap_loader=False)


def load(reports: Connection) -> Gateway:
    """Make the application. Granian calls this in each of its processes."""
    share_one_heap()
    with starting(reports):
        configure_logging(Settings.load())
        end_with_parent()
        runtime = process_runtime()
        web = create_app(runtime)
    tune_gc_for_server()
    threads = runtime.settings.of(HostingSettings).web_threads
    return Gateway(web, threads, most_body_bytes(runtime.settings))


def _free_address(host: str, port: int) -> tuple[str, int]:
    """Check that the port is free. Granian would silently share it with another server."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with listening_on(host, port), socket.create_server((host, port), family=family) as probe:
        address, port, *_ = probe.getsockname()
    return address, port
