"""Ends the `web` role when its processes cannot start.

Granian gives up only on a process that ends within five seconds. It would replace one that takes
longer to fail for ever, and the role would seem to be running while it served nothing.
"""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

log = logging.getLogger(__name__)

# A process that is killed while it starts can report no cause, and is tried this many times.
TRIES = 3
BEGUN, READY = "begun", "ready"
KILLED = "They were killed while they started, perhaps for lack of memory."


@contextmanager
def watching_starts(processes: int) -> Iterator[Connection]:
    """Wrap the server in this. Each of its processes passes what it yields to `starting`."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    causes: list[str] = []

    def watch() -> None:
        with suppress(EOFError):  # The server has stopped for another reason.
            causes.append(_wait_for_failure(receiver, processes))
            os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield sender
    finally:
        if causes:
            log.error("The web processes could not start. %s", causes[0])
            sys.exit(1)


@contextmanager
def starting(reports: Connection) -> Iterator[None]:
    reports.send(BEGUN)
    try:
        yield
    except Exception as error:
        # Otherwise `multiprocessing` would print the trace as plain text in a log of JSON.
        log.exception("A web process could not start.")
        # A message this short is written in one piece, also when several processes send at once.
        reports.send(f"{type(error).__name__}: {error}"[:500])
        sys.exit(1)
    reports.send(READY)


def _wait_for_failure(reports: Connection, processes: int) -> str:
    begun_since_ready = 0
    while (report := reports.recv()) in (BEGUN, READY):
        begun_since_ready = begun_since_ready + 1 if report == BEGUN else 0
        if begun_since_ready > TRIES * processes:
            return KILLED
    return str(report)
