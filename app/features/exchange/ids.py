"""Ids for imported things: the same on every import, and different in every course."""

import re
from collections import Counter
from hashlib import blake2b

from app.base.files.basics import tidy


def stable_id(prefix: str, *parts: str, size: int = 10) -> str:
    identity = "\0".join(parts).encode(errors="replace")
    return f"{prefix}_{blake2b(identity, digest_size=size).hexdigest()}"


def unique(id: str, seen: Counter[str]) -> str:
    seen[id] += 1
    return id if seen[id] == 1 else f"{id}_{seen[id]}"


def is_generated(id: str) -> bool:
    """Whether an import made this id, as opposed to a person."""
    return bool(re.fullmatch(r"[a-z]+_[0-9a-f]{20}(?:_\d+)?", id))


def caseless(words: str) -> str:
    """A key that is equal for names that differ only in case, spacing or Unicode form."""
    return tidy(" ".join(words.split())).casefold()


class SkillIds:
    """Finds a course's skill by its id or name, and makes up an id for one that is new."""

    def __init__(self, course_id: str, names: dict[str, str] | None = None) -> None:
        """`names` are those of the skills that the course has, by id."""
        self._course_id = course_id
        self._names = dict(names or {})
        self._by_name = {caseless(name): id for id, name in reversed(self._names.items())}

    def find(self, reference: str) -> str | None:
        return reference if reference in self._names else self._by_name.get(caseless(reference))

    def make(self, *path: str) -> str:
        return stable_id("sk", self._course_id, *map(caseless, path))

    def add(self, id: str, name: str) -> None:
        self._names[id] = name
        self._by_name.setdefault(caseless(name), id)
