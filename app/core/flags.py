"""Flags that expire. They only avoid needless messages, so failed writes are ignored."""

import threading
import time
from contextlib import suppress

from redis import Redis, RedisError


class RedisFlags:
    """Flags that every process shares."""

    def __init__(self, redis: Redis) -> None:
        self.redis = redis

    def set(self, name: str, seconds: float) -> bool:
        """Set the flag for `seconds`. Returns False if it was already set."""
        lifetime = int(seconds * 1000)
        with suppress(RedisError):
            return bool(self.redis.set(f"quizloop:{name}", lifetime, nx=True, px=lifetime))
        return True

    def clear(self, name: str) -> None:
        with suppress(RedisError):
            self.redis.delete(f"quizloop:{name}")

    def seconds_left(self, name: str) -> float:
        """Time until the flag expires. It is cleared if Redis's clock was set back meanwhile."""
        key = f"quizloop:{name}"
        both = self.redis.pipeline()
        both.get(key)
        both.pttl(key)
        lifetime, left = both.execute()
        if lifetime and left > int(lifetime):
            self.clear(name)
            return 0
        return max(0, int(left)) / 1000


class LocalFlags:
    """Flags within one process, for running without Redis."""

    def __init__(self) -> None:
        self._until: dict[str, float] = {}
        self._lock = threading.Lock()

    def set(self, name: str, seconds: float) -> bool:
        with self._lock:
            if self.seconds_left(name):
                return False
            self._until[name] = time.monotonic() + seconds
            return True

    def clear(self, name: str) -> None:
        self._until.pop(name, None)

    def seconds_left(self, name: str) -> float:
        return max(0, self._until.get(name, 0) - time.monotonic())
