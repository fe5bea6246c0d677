"""Kombu's in-process broker, but a worker waits on its queue instead of polling it."""

from typing import Any

from kombu.transport import memory

# Between waits a worker does its housekeeping.
WAIT_SECONDS = 1


class Channel(memory.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        return self._queue_for(queue).get(timeout=WAIT_SECONDS)  # type: ignore[no-untyped-call]


class Transport(memory.Transport):
    """For a worker that has one queue: it would not see a second while it waits on the first."""

    Channel = Channel
    polling_interval = None  # type: ignore[assignment]
