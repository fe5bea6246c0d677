"""Lists: a page at a time, or in a drop-down."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any, TypeVar

from app.console.inputs import asked_for
from app.core.ordering import natural_key
from app.core.paging import Page, paginate_list
from app.courses.classes.names import in_register_order

Item = TypeVar("Item")

BY_ID = attrgetter("id")
NAME = attrgetter("name")


def paged(items: Iterable[Item], limit: int, key: Callable[[Item], str] = BY_ID) -> Page[Item]:
    return paginate_list(list(items), key, asked_for(limit=limit))


def register(students: Iterable[Item], limit: int, id: Callable[[Item], str] = BY_ID) -> Page[Item]:
    """A page of students, each with a `name`, in the order of the class register."""
    return paged(in_register_order(students, lambda one: (id(one), NAME(one))), limit, id)


def in_natural_order(rows: Iterable[Item], label: str) -> list[Item]:
    """By the attribute `label`, with "Class 2" before "Class 10"."""
    return sorted(rows, key=lambda row: natural_key(getattr(row, label)))


def choices(rows: Iterable[Any], label: str) -> list[tuple[str, str]]:
    """Rows as the options of a drop-down, in natural order."""
    return [(row.id, getattr(row, label)) for row in in_natural_order(rows, label)]
