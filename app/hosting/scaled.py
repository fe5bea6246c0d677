"""The `worker` and `beat` roles, each in processes of its own."""

import logging
import multiprocessing
import os
import signal
import socket
import time
from collections.abc import Sequence
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from celery.signals import after_task_publish, heartbeat_sent, worker_process_init

from app.core.broker import Broker
from app.core.queues import Queue
from app.core.runtime import Runtime
from app.hosting.celery_app import QUIET, load_celery
from app.hosting.memory import keep_heap_small, tune_gc_for_server
from app.hosting.schema_state import wait_until_migrated
from app.hosting.settings import HostingSettings
from app.hosting.signals import end_with_parent
from app.hosting.task_events import are_task_events_wanted

log = logging.getLogger(__name__)

RESTART_SECONDS, MOST_ENDS_IN_A_MINUTE = 1, 5


def run_beat(runtime: Runtime) -> None:
    _heartbeat_on(after_task_publish, runtime)
    log.info("Beat is running.")
    load_celery(runtime.settings).Beat(quiet=True).run()


def run_workers(runtime: Runtime, queues: Sequence[Queue], concurrency: int) -> int:
    """Run a Celery worker for each queue, and start one again if it ends.

    Celery can end by itself, for example if Redis is lost just as a task in a thread finishes.
    """
    wait_until_migrated(runtime)
    celery, fork = load_celery(runtime.settings), multiprocessing.get_context("fork")
    workers: dict[Queue, BaseProcess] = {}
    ended_at: list[float] = []

    def start(queue: Queue) -> None:
        workers[queue] = fork.Process(target=_work, args=(runtime, celery, queue, concurrency))
        workers[queue].start()

    tune_gc_for_server()
    try:
        for queue in queues:
            start(queue)
        log.info("Working on: %s.", ", ".join(queues))
        while len(ended_at) < MOST_ENDS_IN_A_MINUTE:
            wait([worker.sentinel for worker in workers.values()])
            time.sleep(RESTART_SECONDS)
            for queue in [queue for queue, worker in workers.items() if not worker.is_alive()]:
                log.error("The worker for %s ended by itself, and is started again.", queue)
                ended_at = [at for at in ended_at if time.monotonic() - at < 60]
                ended_at.append(time.monotonic())
                start(queue)
        log.error("Workers keep ending, so all of them stop.")
        return 1
    finally:
        started = [worker for worker in workers.values() if worker.pid]
        _stop(started, runtime.settings.of(HostingSettings))


def _stop(workers: Sequence[BaseProcess], settings: HostingSettings) -> None:
    deadline = time.monotonic() + settings.shutdown_seconds
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join(max(0, deadline - time.monotonic()))
        if worker.is_alive():
            log.warning("A worker is cut short. Its work will go on from the last checkpoint.")
            worker.kill()


def _work(runtime: Runtime, celery: Any, queue: Queue, concurrency: int) -> None:
    keep_heap_small()
    end_with_parent()
    _heartbeat_on(heartbeat_sent, runtime)
    worker_process_init.connect(_block_sigterm)
    # Discard standard output, where Celery announces its shutdown in plain text.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    # Grading is CPU-bound, so it gets processes. The other queues mostly wait, and get threads.
    if queue is not Queue.GRADING:
        concurrency = runtime.settings.of(HostingSettings).threads_for(queue)
    celery.Worker(
        hostname=f"{queue}-{os.getpid()}@{socket.gethostname()}",
        queues=[queue.value],
        pool="prefork" if queue is Queue.GRADING else "threads",
        concurrency=concurrency,
        task_events=are_task_events_wanted(Broker(runtime.settings)),
        **QUIET,
    ).start()


def _heartbeat_on(celery_signal: Any, runtime: Runtime) -> None:
    """Touch the heartbeat file at each signal, since workers and beat have no port to probe."""
    if file := runtime.settings.of(HostingSettings).heartbeat_file:
        celery_signal.connect(lambda **_: Path(file).touch(), weak=False)


def _block_sigterm(**_: object) -> None:
    """systemd and honcho signal every process, which would kill a pool process during a step."""
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM})
