"""Values that are kept in process, under a key that changes whenever the value does."""

import threading
from collections.abc import Callable, Hashable, Iterable
from functools import wraps
from typing import Any, Generic, TypeVar, cast

from cachetools import LRUCache, cached

from app.core.runtime import Db

Load = TypeVar("Load", bound=Callable[..., Any])
Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


def immutable(capacity: int, size: Callable[[Any], int] = lambda _: 1) -> Callable[[Load], Load]:
    """Cache `load(db, *key)`. The value for a key must never change, so it is never stale."""

    def key(db: Db, *parts: Hashable) -> Hashable:
        return (db.organization_id, *parts)

    def decorate(load: Load) -> Load:
        keep: Any = cached(LRUCache(capacity, size), key, threading.Lock())
        return keep(load)  # type: ignore[no-any-return]

    return decorate


def by_revision(capacity: int, size: Callable[[Any], int]) -> Callable[[Load], Load]:
    """Like `immutable`, for `load(db, id, revision)`. Old revisions do not pile up.

    Two revisions of an id are kept, because others still read the old one while an edit commits.
    """

    def decorate(load: Load) -> Load:
        lock = threading.Lock()
        kept: LRUCache[tuple[str, str], dict[Hashable, Any]] = LRUCache(
            capacity, lambda values: max(map(size, values.values()))
        )

        @wraps(load)
        def get(db: Db, id: str, revision: Hashable) -> Any:
            with lock:
                values = kept.get((db.organization_id, id), {})
            if revision in values:
                return values[revision]
            value = load(db, id, revision)
            if size(value) <= capacity:
                with lock:
                    kept[db.organization_id, id] = dict([*values.items()][-1:]) | {revision: value}
            return value

        return cast(Load, get)

    return decorate


class ImmutableByKey(Generic[Key, Value]):
    """Like `immutable`, for many keys at once. One call of `load` fetches all that are missing."""

    def __init__(
        self,
        load: Callable[[Db, list[Key]], dict[Key, Value]],
        capacity: int,
        size: Callable[[Value], int] = lambda _: 1,
    ) -> None:
        self._load, self._lock = load, threading.Lock()
        self._kept: LRUCache[tuple[str, Key], Value] = LRUCache(capacity, size)

    def __call__(self, db: Db, keys: Iterable[Key]) -> dict[Key, Value]:
        found, missing = {}, []
        with self._lock:
            for key in set(keys):
                try:
                    found[key] = self._kept[db.organization_id, key]
                except KeyError:
                    missing.append(key)
        if missing:
            found |= (loaded := self._load(db, missing))
            self.keep(db, loaded)
        return found

    def keep(self, db: Db, values: dict[Key, Value]) -> None:
        with self._lock:
            self._kept.update({(db.organization_id, key): values[key] for key in values})
