"""Task events cost a tenth of a worker's time, so they are turned on only once Flower runs."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from kombu.exceptions import OperationalError
from redis import RedisError

from app.core.broker import Broker

WATCHED = "watched"
A_YEAR = 365 * 24 * 3600


@contextmanager
def asking_for_task_events(broker: Broker) -> Iterator[None]:
    """Turn events on in the running workers, and set a flag for workers that start later."""
    broker.flags.set(WATCHED, A_YEAR)
    with suppress(OperationalError, RedisError):
        broker.celery.control.enable_events()
    try:
        yield
    finally:
        broker.flags.clear(WATCHED)


def are_task_events_wanted(broker: Broker) -> bool:
    with suppress(RedisError):
        return broker.flags.seconds_left(WATCHED) > 0
    return False
