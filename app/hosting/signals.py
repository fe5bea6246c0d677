"""Stopping on a signal. It is not a failure, so every role cleans up and exits with 0."""

import multiprocessing
import os
import signal
import threading

STOPPING = (signal.SIGTERM, signal.SIGINT)


def exit_on_signal() -> None:
    for number in STOPPING:
        signal.signal(number, _exit)


def exit_within(seconds: float) -> None:
    """Force an exit after `seconds`. Python would wait for pool threads, which can take minutes."""
    timer = threading.Timer(seconds, os._exit, [0])
    timer.daemon = True
    timer.start()


def end_with_parent() -> None:
    """Stop when the parent process dies, so that no orphan keeps taking work."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()


def _exit(*_: object) -> None:
    # A supervisor may signal a process and its group. The second signal must not stop the clean-up.
    for number in STOPPING:
        signal.signal(number, signal.SIG_IGN)
    raise SystemExit(0)
