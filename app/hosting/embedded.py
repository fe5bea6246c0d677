"""Runs web, Celery workers and beat as threads of one process, with an in-memory broker."""

import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from celery.beat import EmbeddedService
from celery.worker import state as worker_state
from waitress.channel import HTTPChannel
from waitress.server import create_server

from app.base.web.factory import create_app
from app.core.queues import Queue
from app.core.runtime import Runtime
from app.core.settings import Settings
from app.hosting.bodies import most_body_bytes
from app.hosting.celery_app import QUIET, load_celery
from app.hosting.memory import share_one_heap, tune_gc_for_server
from app.hosting.migrations import upgrade
from app.hosting.ports import listening_on
from app.hosting.settings import HostingSettings
from app.hosting.signals import exit_on_signal, exit_within


def disable_redis() -> None:
    """Call it before the runtime is made: these workers share a process, and need no Redis."""
    os.environ["REDIS_URL"] = ""


@contextmanager
def running(runtime: Runtime, host: str, port: int) -> Iterator[str]:
    """Run every role, and yield the server's URL. Interrupted work resumes at the next start."""
    share_one_heap()
    upgrade(runtime)
    sockets: dict[int, Any] = {}
    server = _listen(runtime, host, port, sockets)
    for queue in Queue:
        _in_background(_worker(runtime.settings, queue).start, f"worker-{queue}")
    celery = load_celery(runtime.settings)
    EmbeddedService(celery, thread=True, scheduler_cls=celery.conf.beat_scheduler).start()
    tune_gc_for_server()
    _in_background(server.run, "web")
    try:
        yield f"http://{host}:{getattr(server, 'effective_port', port)}"
    finally:
        _shut_down(sockets, runtime.settings.of(HostingSettings).shutdown_seconds)


def wait_for_a_signal() -> None:
    with suppress(SystemExit):
        exit_on_signal()
        threading.Event().wait()


def _shut_down(sockets: dict[int, Any], seconds: float) -> None:
    """Answers the requests that have come in, and lets the steps that are running commit."""
    deadline = time.monotonic() + seconds
    exit_within(seconds + 1)
    for socket in list(sockets.values()):
        socket.accepting = False
    worker_state.should_stop = 0
    while time.monotonic() < deadline and (
        worker_state.active_requests or any(map(_is_answering, list(sockets.values())))
    ):
        time.sleep(0.02)
    # An idle worker's thread may still take a message and log an error. No work is lost by that.
    logging.getLogger("celery").setLevel(logging.CRITICAL + 1)


def _is_answering(socket: Any) -> bool:
    return isinstance(socket, HTTPChannel) and bool(
        socket.request or socket.requests or socket.total_outbufs_len
    )


def _listen(runtime: Runtime, host: str, port: int, sockets: dict[int, Any]) -> Any:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with listening_on(host, port):
        return create_server(
            create_app(runtime),
            map=sockets,  # Waitress keeps its listeners and connections here.
            host=host,
            port=port,
            threads=runtime.settings.of(HostingSettings).web_threads,
            connection_limit=900,
            asyncore_use_poll=True,
            max_request_body_size=most_body_bytes(runtime.settings),
            clear_untrusted_proxy_headers=False,
        )


def _worker(settings: Settings, queue: Queue) -> Any:
    celery, is_grading = load_celery(settings), queue is Queue.GRADING
    celery.conf.update(
        broker_transport="app.hosting.memory_queues:Transport",
        broker_transport_options={},
        worker_prefetch_multiplier=0,
        worker_enable_remote_control=False,
        worker_timer_precision=0.2 if is_grading else 1,
    )
    # SQLite has one writer, so grading gains nothing from a second thread.
    threads = 1 if is_grading else settings.of(HostingSettings).threads_for(queue)
    return celery.WorkController(
        hostname=f"{queue}@embedded",
        queues=[queue.value],
        pool="solo" if is_grading else "threads",
        concurrency=threads,
        without_heartbeat=True,
        **QUIET,
    )


def _in_background(run: Any, name: str) -> None:
    threading.Thread(target=run, name=name, daemon=True).start()
