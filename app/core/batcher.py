"""Group commit: requests that arrive together share their statements and one flush to disk."""

import threading
import time
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

from app.core.collections import grouped
from app.core.database import is_outage
from app.core.errors import Unavailable

Item = TypeVar("Item")
Result = TypeVar("Result")

PATIENCE_SECONDS = 25
IDLE_SECONDS = 30
CROWD = 3


class Batcher(Generic[Item, Result]):
    """Call it with one item; `work` gets that and whatever else is waiting.

    After a batch that was a crowd, it lets the next one gather for `pause` seconds.

    `work` returns a result, or an exception to raise, for each item. If it raises, each item is
    tried again alone, so it must be all or nothing: items that differ in `apart` never share it.
    """

    def __init__(
        self,
        work: Callable[[list[Item]], Sequence[Result | Exception]],
        apart: Callable[[Item], Hashable] = lambda _: None,
        pause: float = 0,
    ) -> None:
        self._work, self._apart, self._pause = work, apart, pause
        self._waiting: SimpleQueue[tuple[Item, Future[Result]]] = SimpleQueue()
        self._serving = threading.Lock()

    def __call__(self, item: Item) -> Result:
        future: Future[Result] = Future()
        self._waiting.put((item, future))
        if self._serving.acquire(blocking=False):
            threading.Thread(target=self._serve, name="batcher", daemon=True).start()
        try:
            return future.result(PATIENCE_SECONDS)
        except TimeoutError:
            raise Unavailable("The database is not answering. Try again.") from None

    def _serve(self) -> None:
        batch: list[tuple[Item, Future[Result]]] = []
        while True:
            if len(batch) >= CROWD:
                time.sleep(self._pause)
            try:
                batch = [self._waiting.get(timeout=IDLE_SECONDS)]
            except Empty:
                self._serving.release()
                # An item may have come just before the release, and started no thread.
                if self._waiting.empty() or not self._serving.acquire(blocking=False):
                    return
                continue
            batch += [self._waiting.get() for _ in range(self._waiting.qsize())]
            for together in grouped(batch, lambda waiting: self._apart(waiting[0])).values():
                self._settle(together)

    def _settle(self, batch: list[tuple[Item, Future[Result]]]) -> None:
        try:
            results = self._work([item for item, _ in batch])
        except Exception as error:
            if len(batch) > 1 and not is_outage(error):
                for alone in batch:
                    self._settle([alone])
                return
            results = [error] * len(batch)
        for (_, future), result in zip(batch, results, strict=True):
            if isinstance(result, Exception):
                future.set_exception(result)
            else:
                future.set_result(result)
