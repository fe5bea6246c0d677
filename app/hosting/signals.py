"""Being asked to stop is no failure: every role tidies up and exits with 0."""

import multiprocessing
import os
import signal
import threading

STOPPING = (signal.SIGTERM, signal.SIGINT)


def exit_on_signal() -> None:
    for number in STOPPING:
        signal.signal(number, _exit)


def exit_within(seconds: float) -> None:
    """At its exit Python waits for pools' threads, and one may be in a call that takes minutes."""
    timer = threading.Timer(seconds, os._exit, [0])
    timer.daemon = True
    timer.start()


def end_with_parent() -> None:
    """An orphan would go on taking work beside whatever the supervisor starts next."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()


def _exit(*_: object) -> None:
    # A supervisor may signal both a process and its group. The second must not cut the tidying.
    for number in STOPPING:
        signal.signal(number, signal.SIG_IGN)
    raise SystemExit(0)
