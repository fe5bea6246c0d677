"""Lists: a page at a time, or in a drop-down."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any, TypeVar

from app.console.inputs import asked_for
from app.core.paging import Page, paginate_list

Item = TypeVar("Item")

BY_ID = attrgetter("id")


def paged(items: Iterable[Item], limit: int, key: Callable[[Item], str] = BY_ID) -> Page[Item]:
    return paginate_list(list(items), key, asked_for(limit=limit))


def register(students: Iterable[Item], limit: int, id: Callable[[Item], str] = BY_ID) -> Page[Item]:
    """Students in the order of their numbers, where 2 comes before 10."""
    return paged(sorted(students, key=lambda one: (len(id(one)), id(one))), limit, id)


def choices(rows: Iterable[Any], label: str) -> list[tuple[str, str]]:
    """Rows as the options of a drop-down."""
    return [(row.id, getattr(row, label)) for row in rows]
