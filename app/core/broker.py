"""Notifies workers of work that is stored in SQL. A lost message only delays that work."""

import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from celery import Celery, chain

from app.core.flags import LocalFlags, RedisFlags
from app.core.redis_connections import TIMEOUTS, shared_client, split_off_tls
from app.core.settings import Settings

log = logging.getLogger(__name__)

IN_MEMORY = "app.core.memory_queues:Transport"


def celery_for(settings: Settings, **options: Any) -> Celery:
    """A Celery app on the installation's broker, with no tasks yet."""
    if not settings.redis_url:
        return Celery(
            "quizloop", broker="memory://localhost/", broker_transport=IN_MEMORY, **options
        )
    url, tls = split_off_tls(settings.redis_url)
    celery = Celery("quizloop", broker=url, **options)
    celery.conf.broker_use_ssl = tls
    return celery


class Broker:
    def __init__(self, settings: Settings) -> None:
        self.celery = celery_for(settings, set_as_current=False)
        self.celery.conf.update(
            task_ignore_result=True,
            task_publish_retry=False,
            broker_transport_options={**TIMEOUTS, "max_retries": 0},
        )
        self.redis = shared_client(self.celery.connection()) if settings.redis_url else None
        self.flags = RedisFlags(self.redis) if self.redis else LocalFlags()
        self._sender = ThreadPoolExecutor(1, "broker-sender")
        self._unsent: set[str] = set()

    def later(self, key: str, send: Callable[[], None], after_flag: str | None = None) -> None:
        """Send from another thread, so that no caller waits for Redis. Equal keys are sent once.

        With `after_flag`, the message is held back until that flag has expired.
        """
        if key not in self._unsent:
            self._unsent.add(key)
            self._sender.submit(self._send, key, send, after_flag)

    def send_chain(self, tasks: Sequence[tuple[str, str]], argument: Any, **options: Any) -> None:
        """Each task is a name and a queue. The first gets the argument and the options."""
        first, *rest = (self.celery.signature(name, queue=queue) for name, queue in tasks)
        chain([first.clone([argument]).set(**options), *rest], app=self.celery).apply_async()

    def _send(self, key: str, send: Callable[[], None], after_flag: str | None) -> None:
        try:
            try:
                time.sleep(self.flags.seconds_left(after_flag) if after_flag else 0)
            finally:
                self._unsent.discard(key)
            send()
        except Exception as error:
            log.warning("The broker is unreachable, so work waits for the reconciler: %s", error)
