"""Lists come a page at a time, after a cursor, so that every page costs the same."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

from marshmallow import Schema, fields, validate
from sqlalchemy import Select, func, select

from app.core.errors import Invalid
from app.core.fields import UNSTORABLE, BaseSchema, Text
from app.core.runtime import Db
from engines.messages import Message

Item = TypeVar("Item")
Other = TypeVar("Other")

PAGE_SIZES = validate.Range(1, 1000)
BAD_CURSOR = Message("cursor_malformed", "Not the `next` of any page.")


class WholeListQuery(BaseSchema):
    """For a short list, which comes whole unless a limit is given."""

    limit = fields.Integer(validate=PAGE_SIZES)
    cursor = Text(max_length=1000, metadata={"description": "The `next` of the page before."})


class PageQuery(WholeListQuery):
    limit = fields.Integer(load_default=100, validate=PAGE_SIZES)


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: list[Item]
    total: int
    next: str | None = None

    def map(self, change: Callable[[Item], Other]) -> "Page[Other]":
        return Page([change(item) for item in self.items], self.total, self.next)


@cache
def page_of(item: type[Schema]) -> type[Schema]:
    shape: dict[str, Any] = {
        "items": fields.List(fields.Nested(item), required=True),
        "total": fields.Integer(required=True),
        "next": fields.String(required=True, allow_none=True),
    }
    return Schema.from_dict(shape, name=item.__name__.removesuffix("Schema") + "Page")


def paginate(
    db: Db, rows: Select[Any], key: Any, query: Mapping[str, Any], *, newest_first: bool = False
) -> Page[Any]:
    """`key` is a unique text column among those selected. `query` may hold limit and cursor."""
    limit = query.get("limit", 100)
    total = db.scalar(select(func.count()).select_from(rows.subquery())) or 0
    if cursor := query.get("cursor"):
        rows = rows.where(key < _decode(cursor) if newest_first else key > _decode(cursor))
    found = db.execute(rows.order_by(key.desc() if newest_first else key).limit(limit + 1))
    items = list(found.scalars() if len(rows.column_descriptions) == 1 else found)
    if len(items) <= limit:
        return Page(items, total)
    return Page(items[:limit], total, _encode(getattr(items[limit - 1], key.key)))


def paginate_list(
    items: list[Item], key: Callable[[Item], str], query: Mapping[str, Any]
) -> Page[Item]:
    """For a list that is worked out in process. Without a limit in `query`, all of it."""
    start = 0
    if cursor := query.get("cursor"):
        keys, last = list(map(key, items)), _decode(cursor)
        if last not in keys:
            stale = Message("cursor_stale", "The list has changed. Begin again at its first page.")
            raise Invalid.field("cursor", stale)
        start = keys.index(last) + 1
    end = start + query.get("limit", len(items))
    following = _encode(key(items[end - 1])) if end < len(items) else None
    return Page(items[start:end], len(items), following)


def matching(model: Any, query: Mapping[str, Any], *names: str) -> list[Any]:
    """The conditions for those of the named filters that the query holds."""
    return [getattr(model, name) == query[name] for name in names if query.get(name) is not None]


def _encode(key: str) -> str:
    return urlsafe_b64encode(key.encode()).decode().rstrip("=")


def _decode(cursor: str) -> str:
    try:
        key = urlsafe_b64decode(cursor + "==").decode()
    except ValueError:
        key = ""
    if not key or UNSTORABLE.search(key):
        raise Invalid.field("cursor", BAD_CURSOR)
    return key
