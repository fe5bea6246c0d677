"""The broker is a doorbell: a message that is lost delays work, and never loses it."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from enum import StrEnum
from typing import Any

from celery import Celery
from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from app.core.settings import Settings

log = logging.getLogger(__name__)

TIMEOUTS: dict[str, Any] = {"socket_timeout": 1, "socket_connect_timeout": 1}


class Queue(StrEnum):
    """Each has a pool of its own, so that slow work never holds up grading."""

    GRADING = "grading"
    JOBS = "jobs"
    MODELS = "models"
    WEBHOOKS = "webhooks"


def broker_url(settings: Settings) -> str:
    return settings.redis_url or "memory://localhost/"


class Broker:
    def __init__(self, settings: Settings) -> None:
        self.celery = Celery("quizloop", broker=broker_url(settings), set_as_current=False)
        self.celery.conf.update(
            task_ignore_result=True,
            task_publish_retry=False,
            broker_transport_options={**TIMEOUTS, "max_retries": 0},
        )
        url = settings.redis_url
        self.redis = Redis.from_url(url, retry=Retry(NoBackoff(), 0), **TIMEOUTS) if url else None
        self.flags = RedisFlags(self.redis) if self.redis else LocalFlags()
        self._sender = ThreadPoolExecutor(1, "doorbell")
        self._unsent: set[str] = set()

    def later(self, key: str, send: Callable[[], None], after_flag: str | None = None) -> None:
        """Send from another thread, so that no caller waits for Redis. Equal keys are sent once.

        With `after_flag`, not before that flag has expired.
        """
        if key not in self._unsent:
            self._unsent.add(key)
            self._sender.submit(self._send, key, send, after_flag)

    def _send(self, key: str, send: Callable[[], None], after_flag: str | None) -> None:
        try:
            try:
                time.sleep(self.flags.seconds_left(after_flag) if after_flag else 0)
            finally:
                self._unsent.discard(key)
            send()
        except Exception as error:
            log.warning("The broker is unreachable, so work waits for the reconciler: %s", error)


class RedisFlags:
    """Flags that expire, shared by every process."""

    def __init__(self, redis: Redis) -> None:
        self.redis = redis

    def hoist(self, name: str, seconds: float) -> bool:
        """False if it was already up."""
        return bool(self.redis.set(f"quizloop:{name}", 1, nx=True, px=int(seconds * 1000)))

    def lower(self, name: str) -> None:
        self.redis.delete(f"quizloop:{name}")

    def seconds_left(self, name: str) -> float:
        milliseconds: Any = self.redis.pttl(f"quizloop:{name}")
        return max(0, int(milliseconds)) / 1000


class LocalFlags:
    """The same, within one process."""

    def __init__(self) -> None:
        self._until: dict[str, float] = {}
        self._lock = threading.Lock()

    def hoist(self, name: str, seconds: float) -> bool:
        with self._lock:
            if self.seconds_left(name):
                return False
            self._until[name] = time.monotonic() + seconds
            return True

    def lower(self, name: str) -> None:
        self._until.pop(name, None)

    def seconds_left(self, name: str) -> float:
        return max(0, self._until.get(name, 0) - time.monotonic())
