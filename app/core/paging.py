"""Lists come a page at a time, after a cursor, so that every page costs the same."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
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
# A list counts no more rows than this, so that it does not slow down as the school grows.
MOST_COUNTED = 10_000
BAD_CURSOR = Message("cursor_malformed", "Not the `next` of any page.")


class WholeListQuery(BaseSchema):
    """For a short list, which comes whole unless a limit is given."""

    limit = fields.Integer(validate=PAGE_SIZES)
    cursor = Text(max_length=1000, metadata={"description": "The `next` of the page before."})


class PageQuery(WholeListQuery):
    limit = fields.Integer(load_default=100, validate=PAGE_SIZES)
    exact_total = fields.Boolean(
        metadata={"description": f"Count all items, even if there are over {MOST_COUNTED:,}."}
    )


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: list[Item]
    total: int
    next: str | None = None
    # If not, there are more items than `total`.
    total_is_exact: bool = field(default=True, kw_only=True)

    def map(self, change: Callable[[Item], Other]) -> "Page[Other]":
        return self.with_items([change(item) for item in self.items])

    def with_items(self, items: list[Other]) -> "Page[Other]":
        return Page(items, self.total, self.next, total_is_exact=self.total_is_exact)


@cache
def page_of(item: type[Schema]) -> type[Schema]:
    shape: dict[str, Any] = {
        "items": fields.List(fields.Nested(item), required=True),
        "total": fields.Integer(required=True),
        "total_is_exact": fields.Boolean(
            required=True, metadata={"description": "If false, there are more than `total`."}
        ),
        "next": fields.String(required=True, allow_none=True),
    }
    return Schema.from_dict(shape, name=item.__name__.removesuffix("Schema") + "Page")


def paginate(
    db: Db, rows: Select[Any], key: Any, query: Mapping[str, Any], *, newest_first: bool = False
) -> Page[Any]:
    """`key` is a unique text column among those selected. `query` is as `PageQuery` loads it."""
    limit, cursor, rest = query.get("limit", 100), query.get("cursor"), rows
    if cursor:
        rest = rows.where(key < _decode(cursor) if newest_first else key > _decode(cursor))
    found = db.execute(rest.order_by(key.desc() if newest_first else key).limit(limit + 1))
    items = list(found.scalars() if len(rows.column_descriptions) == 1 else found)
    following = _encode(getattr(items[limit - 1], key.key)) if len(items) > limit else None
    if not cursor and not following:
        return Page(items, len(items))
    most = None if query.get("exact_total") else MOST_COUNTED
    counted = rows if most is None else rows.limit(most + 1)
    total = db.scalar(select(func.count()).select_from(counted.subquery())) or 0
    if most is not None and total > most:
        return Page(items[:limit], most, following, total_is_exact=False)
    return Page(items[:limit], total, following)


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
