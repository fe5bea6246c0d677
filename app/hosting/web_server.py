"""The `web` role. Granian does the socket work outside the interpreter's lock."""

import logging
import math
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from app.base.files.basics import ImportLimits
from app.base.web.factory import create_app
from app.core.logs import configure_logging
from app.core.runtime import Runtime, process_runtime
from app.core.settings import Settings
from app.courses.schemas import MAX_COURSE_BYTES
from app.hosting.gateway import Gateway
from app.hosting.memory import keep_heap_small, tune_gc_for_server
from app.hosting.ports import allow_many_connections, free_address
from app.hosting.settings import HostingSettings
from app.hosting.signals import end_with_parent
from app.hosting.start_watch import starting, watching_starts

log = logging.getLogger(__name__)

SERVER_OPTIONS: dict[str, Any] = {
    "interface": Interfaces.RSGI,
    "http": HTTPModes.http1,
    "websockets": False,
    # Connections that may wait to be accepted, as when a whole school starts an exam.
    "backlog": 4096,
    # Requests that may wait for one process's threads. Beyond them, a request waits 10 s for a 503.
    "backpressure": 10_000,
    "backpressure_timeout": 10_000,
    "log_level": LogLevels.error,
    "log_dictconfig": {"handlers": {}, "loggers": {}},
}


def run_web(runtime: Runtime, host: str, port: int, processes: int) -> None:
    settings = runtime.settings.of(HostingSettings)
    _ = runtime.settings.secret_key  # If it is missing, fail once here, not in each process.
    allow_many_connections()
    address, port = free_address(host, port)
    log.info("Listening on %s:%d.", host, port)
    server = Granian(
        f"{__name__}:{load.__name__}",
        address=address,
        port=port,
        workers=processes,
        respawn_failed_workers=True,
        respawn_interval=0,
        workers_kill_timeout=math.ceil(settings.shutdown_seconds),
        **SERVER_OPTIONS,
    )
    with watching_starts(processes) as reports:
        loader: Any = partial(load, reports)  # Granian's type for it fits only ASGI and WSGI.
        server.serve(target_loader=loader, wrap_loader=False)


def load(reports: Connection) -> Gateway:
    """Make the application. Granian calls this in each of its processes."""
    keep_heap_small()
    with starting(reports):
        configure_logging(Settings.load())
        end_with_parent()
        gateway = gateway_for(process_runtime())
    tune_gc_for_server()
    return gateway


def gateway_for(runtime: Runtime) -> Gateway:
    web, settings = create_app(runtime), runtime.settings
    only_batched = [
        f"{method} {rule}"
        for rule in web.url_map.iter_rules()
        if getattr(web.view_functions[rule.endpoint], "only_batched", False)
        for method in rule.methods or ()
    ]
    threads = settings.of(HostingSettings).web_threads
    # What the server receives of one body. Each route has its own, lower limit.
    most_bytes = 4 * max(MAX_COURSE_BYTES, settings.of(ImportLimits).import_max_bytes)
    return Gateway(web, only_batched, threads, most_bytes)
