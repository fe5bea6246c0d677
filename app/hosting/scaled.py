"""The roles of the Procfile, each in processes of its own."""

import multiprocessing
import os
import signal
import socket
import threading
from collections.abc import Sequence
from multiprocessing.connection import wait
from typing import Any

from gunicorn.app.base import BaseApplication

from app.core.broker import Queue
from app.core.runtime import Runtime
from app.hosting.celery_app import QUIET, load_celery
from app.hosting.settings import HostingSettings
from app.web.factory import create_app


class WebServer(BaseApplication):  # type: ignore[misc]
    def __init__(self, runtime: Runtime, host: str, port: int, processes: int) -> None:
        self.web = create_app(runtime)
        self.options = {
            "bind": f"{host}:{port}",
            "workers": processes,
            "threads": runtime.settings.of(HostingSettings).web_threads,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return self.web


def run_workers(runtime: Runtime, queues: Sequence[Queue], concurrency: int) -> int:
    """One Celery worker for each queue. If one ends, all do, for the supervisor to start again."""
    celery, fork = load_celery(runtime.settings), multiprocessing.get_context("fork")
    workers = [
        fork.Process(target=_work, args=(runtime, celery, queue, concurrency)) for queue in queues
    ]
    for worker in workers:
        worker.start()
    asked = threading.Event()

    def stop(*_: Any) -> None:
        asked.set()
        for worker in workers:
            worker.terminate()

    signal.signal(signal.SIGTERM, stop)
    signal.signal(signal.SIGINT, stop)
    wait([worker.sentinel for worker in workers])
    if crashed := not asked.is_set():
        stop()
    for worker in workers:
        worker.join()
    return int(crashed)


def _work(runtime: Runtime, celery: Any, queue: Queue, concurrency: int) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # Grading is CPU and gets processes. The others mostly wait, and get threads.
    if queue is not Queue.GRADING:
        concurrency = runtime.settings.of(HostingSettings).threads_for(queue)
    celery.Worker(
        hostname=f"{queue}-{os.getpid()}@{socket.gethostname()}",
        queues=[queue.value],
        pool="prefork" if queue is Queue.GRADING else "threads",
        concurrency=concurrency,
        **QUIET,
    ).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
