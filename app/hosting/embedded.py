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

from app.core.queues import Queue
from app.core.runtime import Runtime
from app.core.settings import Settings
from app.hosting.celery_app import QUIET, load_celery
from app.hosting.embedded_web import EmbeddedWeb
from app.hosting.memory import keep_heap_small, tune_gc_for_server
from app.hosting.schema_state import is_current
from app.hosting.settings import HostingSettings
from app.hosting.signals import exit_on_signal, exit_within


def disable_redis() -> None:
    """Call it before the runtime is made: these workers share a process, and need no Redis."""
    os.environ["REDIS_URL"] = ""


@contextmanager
def running(runtime: Runtime, host: str, port: int) -> Iterator[str]:
    """Run every role, and yield the server's URL. Interrupted work resumes at the next start."""
    keep_heap_small()
    if not is_current(runtime):
        from app.hosting.migrations import upgrade  # Alembic would stay in memory: 10 MB.

        upgrade(runtime)
    web = EmbeddedWeb(runtime, host, port)
    for queue in Queue:
        work = _worker(runtime.settings, queue).start
        threading.Thread(target=work, name=f"worker-{queue}", daemon=True).start()
    celery = load_celery(runtime.settings)
    EmbeddedService(celery, thread=True, scheduler_cls=celery.conf.beat_scheduler).start()
    tune_gc_for_server()
    try:
        web.start()
        yield f"http://{host}:{web.port}"
    finally:
        _shut_down(web, runtime.settings.of(HostingSettings).shutdown_seconds)


def wait_for_a_signal() -> None:
    with suppress(SystemExit):
        exit_on_signal()
        threading.Event().wait()


def _shut_down(web: EmbeddedWeb, seconds: float) -> None:
    """Answers the requests that have come in, and lets the steps that are running commit."""
    deadline = time.monotonic() + seconds
    exit_within(seconds + 1)
    web.stop()
    worker_state.should_stop = 0
    while time.monotonic() < deadline and (worker_state.active_requests or web.is_running):
        time.sleep(0.02)
    # An idle worker's thread may still take a message and log an error. No work is lost by that.
    logging.getLogger("celery").setLevel(logging.CRITICAL + 1)


def _worker(settings: Settings, queue: Queue) -> Any:
    celery, is_grading = load_celery(settings), queue is Queue.GRADING
    celery.conf.update(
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
