"""Group commit: requests that arrive together share their statements and one flush to disk."""

import threading
import time
from collections.abc import Callable, Hashable, Sequence
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

from app.core.collections import grouped
from app.core.database import is_outage
from app.core.errors import Unavailable
from app.core.waiting import new_signal
from engines.messages import Message

Item = TypeVar("Item")
Result = TypeVar("Result")

TIMEOUT_SECONDS = 25
IDLE_SECONDS = 30
LARGEST_BATCH = 200
# A batcher is under load if it had this many callers at once, this short a time ago.
BUSY_CALLERS, BUSY_SECONDS = 3, 0.1
# In seconds. A write is worth a longer wait, because its callers also share a flush to disk.
READ_PATIENCE, WRITE_PATIENCE = 0.005, 0.015


class Waiter(Generic[Item, Result]):
    outcome: Result | Exception

    def __init__(self, item: Item) -> None:
        self.item, self.settled = item, new_signal()


class Batcher(Generic[Item, Result]):
    """Call it with one item. `work` gets a list of that item and others that are waiting.

    `work` returns a result, or an exception to raise, for each item. If it raises, each item is
    tried again alone, so it must be atomic. Items with different `apart` keys never share a batch.

    A caller that is alone is served at once. Under load, the batcher waits for as many callers as
    it had when the last batch ended, but no longer than `patience` seconds.
    """

    def __init__(
        self,
        work: Callable[[list[Item]], Sequence[Result | Exception]],
        apart: Callable[[Item], Hashable] = lambda _: None,
        patience: float = 0,
    ) -> None:
        self._work, self._apart, self._patience = work, apart, patience
        self._waiting: SimpleQueue[Waiter[Item, Result]] = SimpleQueue()
        self._serving = threading.Lock()
        self._expected, self._is_full = 0, threading.Event()

    def __call__(self, item: Item) -> Result:
        waiter: Waiter[Item, Result] = Waiter(item)
        self._waiting.put(waiter)
        if self._waiting.qsize() >= self._expected > 0 and not self._is_full.is_set():
            self._is_full.set()
        if self._serving.acquire(blocking=False):
            threading.Thread(target=self._serve, name="batcher", daemon=True).start()
        if not waiter.settled.wait(TIMEOUT_SECONDS):
            raise Unavailable(
                Message("database_not_answering", "The database is not answering. Try again.")
            )
        if isinstance(waiter.outcome, Exception):
            raise waiter.outcome
        return waiter.outcome

    def _serve(self) -> None:
        callers, served_at = 0, 0.0
        while True:
            try:
                batch = [self._waiting.get(timeout=IDLE_SECONDS)]
            except Empty:
                self._serving.release()
                # An item may have come just before the release, and started no thread.
                if self._waiting.empty() or not self._serving.acquire(blocking=False):
                    return
                continue
            if callers >= BUSY_CALLERS and time.monotonic() - served_at < BUSY_SECONDS:
                self._wait_for(min(callers, LARGEST_BATCH) - 1)
            others = min(self._waiting.qsize(), LARGEST_BATCH - 1)
            batch += [self._waiting.get() for _ in range(others)]
            for together in grouped(batch, lambda waiter: self._apart(waiter.item)).values():
                self._run_batch(together)
            callers, served_at = len(batch) + self._waiting.qsize(), time.monotonic()

    def _wait_for(self, callers: int) -> None:
        self._is_full.clear()
        self._expected = callers
        if self._waiting.qsize() < callers:
            self._is_full.wait(self._patience)
        self._expected = 0

    def _run_batch(self, batch: list[Waiter[Item, Result]]) -> None:
        try:
            results = self._work([waiter.item for waiter in batch])
        except Exception as error:
            if len(batch) > 1 and not is_outage(error):
                for alone in batch:
                    self._run_batch([alone])
                return
            results = [error] * len(batch)
        for waiter, result in zip(batch, results, strict=True):
            waiter.outcome = result
            waiter.settled.give()
