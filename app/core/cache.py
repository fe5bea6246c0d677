"""Values that are kept in process, under a key that changes whenever the value does."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from cachetools import LRUCache, cached

from app.core.runtime import Db

Load = TypeVar("Load", bound=Callable[..., Any])


def immutable(capacity: int, size: Callable[[Any], int] = lambda _: 1) -> Callable[[Load], Load]:
    """Cache `load(db, *key)`. The value for a key must never change, so it is never stale."""

    def key(db: Db, *parts: Hashable) -> Hashable:
        return (db.organization_id, *parts)

    def decorate(load: Load) -> Load:
        keep: Any = cached(LRUCache(capacity, size), key, threading.Lock())
        return keep(load)  # type: ignore[no-any-return]

    return decorate
