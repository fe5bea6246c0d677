"""Limits how often a student may write. A request never waits for Redis.

Each process counts for itself, and a thread adds its counts to those in Redis and brings back the
sums. So a student who is spread over several processes may get a few writes more than the limit,
and while Redis is down each process holds the limit alone.
"""

import logging
import math
import threading
import time
from dataclasses import dataclass
from typing import Any

from redis import Redis, RedisError

from app.base.identity.actor import Actor, Role
from app.base.web.settings import WebSettings
from app.core.errors import TooManyRequests
from app.core.runtime import Runtime, per_runtime
from engines.messages import Message

log = logging.getLogger(__name__)

# A student's minute starts with their first write in it.
WINDOW_SECONDS = 60
# Counts are shared in bulk this often, but at once for a student past a quarter of the limit.
SHARE_SECONDS = 0.25
ADD = """
local sums = {}
for index, key in ipairs(KEYS) do
    local writes = tonumber(ARGV[index + 1])
    local sum = redis.call('INCRBY', key, writes)
    if sum == writes then redis.call('EXPIRE', key, ARGV[1]) end
    sums[index] = {sum, redis.call('PTTL', key)}
end
return sums
"""
TOO_MANY_WRITES = Message(
    "student_writes_too_often",
    "A student can send {most} changes a minute. Try again in {seconds} s.",
)


@dataclass(slots=True)
class WriteWindow:
    ends: float
    writes: int = 0


class WriteAllowance:
    def __init__(self, per_minute: int, redis: Redis | None = None) -> None:
        self._per_minute, self._redis = per_minute, redis
        self._windows: dict[str, WriteWindow] = {}
        self._unshared: dict[str, int] = {}
        self._next_sweep = 0.0
        self._lock, self._urgent = threading.Lock(), threading.Event()
        # Started by the first write, which comes after the server has forked.
        self._sharer: threading.Thread | None = None

    def spend(self, actor: Actor) -> None:
        """Counts one write, or refuses it. A write that is refused is not counted."""
        if actor.role is not Role.STUDENT or self._per_minute <= 0:
            return
        key, at = f"quizloop:writes:{actor.organization_id}/{actor.id}", time.monotonic()
        with self._lock:
            window = self._window(key, at)
            if window.writes >= self._per_minute:
                wait = math.ceil(window.ends - at)
                message = TOO_MANY_WRITES.format(most=self._per_minute, seconds=wait)
                raise TooManyRequests(message, wait)
            window.writes += 1
            if self._redis:
                self._queue_for_sharing(key, window)

    def share(self) -> None:
        assert self._redis
        with self._lock:
            # Counts are never sent twice, since a call that timed out may still have been counted.
            sent, self._unshared = self._unshared, {}
        if not sent:
            return
        sums: Any = self._redis.eval(ADD, len(sent), *sent, WINDOW_SECONDS, *sent.values())
        at = time.monotonic()
        with self._lock:
            for key, (writes, milliseconds) in zip(sent, sums, strict=True):
                window = self._window(key, at)
                window.writes = max(window.writes, writes + self._unshared.get(key, 0))
                window.ends = min(window.ends, at + milliseconds / 1000)

    def _window(self, key: str, at: float) -> WriteWindow:
        if at > self._next_sweep:
            self._windows = {key: one for key, one in self._windows.items() if one.ends > at}
            self._next_sweep = at + WINDOW_SECONDS
        window = self._windows.get(key)
        if window is None or window.ends <= at:
            window = self._windows[key] = WriteWindow(at + WINDOW_SECONDS)
        return window

    def _queue_for_sharing(self, key: str, window: WriteWindow) -> None:
        self._unshared[key] = self._unshared.get(key, 0) + 1
        if window.writes > self._per_minute / 4:
            self._urgent.set()
        if self._sharer is None:
            self._sharer = threading.Thread(target=self._keep_sharing, name="writes", daemon=True)
            self._sharer.start()

    def _keep_sharing(self) -> None:
        warned_at = -math.inf
        while True:
            self._urgent.wait(SHARE_SECONDS)
            self._urgent.clear()
            try:
                self.share()
            except RedisError as error:
                if time.monotonic() - warned_at > WINDOW_SECONDS:
                    warned_at = time.monotonic()
                    log.warning("Without Redis, each process limits writes alone: %s", error)
                time.sleep(SHARE_SECONDS)


@per_runtime
def write_allowance(runtime: Runtime) -> WriteAllowance:
    per_minute = runtime.settings.of(WebSettings).student_writes_per_minute
    return WriteAllowance(per_minute, runtime.broker.redis)
