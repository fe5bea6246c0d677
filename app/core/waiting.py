"""Lets ordinary code wait for another thread, also when it runs on the web server's event loop.

A request that waits only for batchers needs no thread of its own. It runs on the loop, in a
greenlet, and the loop serves other requests while it waits. This saves switching between threads,
and such a request never queues behind slow ones for a thread.
"""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress

from greenlet import getcurrent, greenlet


class _OnLoop(greenlet):  # type: ignore[misc]
    """Hands `run_on_loop` each future that it waits for."""


async def run_on_loop(work: Callable[[], None]) -> None:
    """`work` may wait for a `Signal`. Any other wait would stop the whole loop."""
    running = _OnLoop(work)
    awaited = running.switch()
    while not running.dead:
        await awaited
        awaited = running.switch()


def is_on_loop() -> bool:
    return isinstance(getcurrent(), _OnLoop)


class _ThreadSignal:
    """A plain lock wakes a thread much faster than an `Event`."""

    def __init__(self) -> None:
        self._not_given = threading.Lock()
        self._not_given.acquire()

    def give(self) -> None:
        self._not_given.release()

    def wait(self, seconds: float) -> bool:
        return self._not_given.acquire(timeout=seconds)


class _LoopSignal:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._in_time: asyncio.Future[bool] = self._loop.create_future()

    def give(self) -> None:
        with suppress(RuntimeError):  # The loop is closed, because the server has stopped.
            self._loop.call_soon_threadsafe(self._settle, True)

    def wait(self, seconds: float) -> bool:
        timer = self._loop.call_later(seconds, self._settle, False)
        getcurrent().parent.switch(self._in_time)
        timer.cancel()
        return self._in_time.result()

    def _settle(self, in_time: bool) -> None:
        if not self._in_time.done():
            self._in_time.set_result(in_time)


Signal = _ThreadSignal | _LoopSignal


def new_signal() -> Signal:
    """The caller will `wait` for it, and any thread may `give` it once. False means too late."""
    return _LoopSignal() if is_on_loop() else _ThreadSignal()
