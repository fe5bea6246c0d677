"""Kombu's in-process broker, but a worker waits for a message instead of polling for one."""

import threading
from queue import Empty
from typing import Any

from kombu.transport import memory

from app.core.queues import Queue

# Between waits a worker does its housekeeping.
WAIT_SECONDS = 1
PUBLISHED = {queue.value: threading.Event() for queue in Queue}


class Channel(memory.Channel):
    """For a worker that has one queue: it would not see a second while it waits on the first."""

    published: threading.Event | None = None

    def basic_publish(self, message: Any, exchange: str, routing_key: str, **options: Any) -> None:
        super().basic_publish(message, exchange, routing_key, **options)  # type: ignore[no-untyped-call]
        PUBLISHED[routing_key].set()

    def basic_consume(self, queue: str, *arguments: Any, **options: Any) -> None:
        self.published = PUBLISHED[queue]
        super().basic_consume(queue, *arguments, **options)  # type: ignore[no-untyped-call]

    def drain_events(self, *arguments: Any, **options: Any) -> Any:
        try:
            return super().drain_events(*arguments, **options)  # type: ignore[no-untyped-call]
        except Empty:
            # The transport looks again at once, so no message is missed by clearing the event.
            if self.published and self.published.wait(WAIT_SECONDS):
                self.published.clear()
            raise


class Transport(memory.Transport):
    Channel = Channel
    polling_interval = None  # type: ignore[assignment]
