"""Lists that a program can poll with `since`, and miss no change.

A row gets its time of change when it is written, but shows only when its transaction commits. So
a change may appear later with an earlier time, and a poller cannot just go on from "now". Each
reply therefore has `next_since`: a time before which every change had committed.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from marshmallow import Schema, ValidationError, missing
from sqlalchemy import Select, func, select, text

from app.core.clock import TOLERANCE, now
from app.core.errors import Invalid
from app.core.fields import Time
from app.core.paging import BAD_CURSOR, Item, Page, PageQuery, page_of, paginate
from app.core.runtime import Db
from app.core.tables import Tracked

BEGINNING = datetime.fromtimestamp(0, UTC)
OLDEST_TRANSACTION_AGE = text(
    "SELECT clock_timestamp() - min(xact_start) FROM pg_stat_activity"
    " WHERE datname = current_database() AND backend_type = 'client backend'"
)


class TimeOfChange(Time):
    """A request may include it, so that what was read can be sent back. It is then ignored."""

    def __init__(self) -> None:
        super().__init__(metadata={"readOnly": True})

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        return missing


class ChangesQuery(PageQuery):
    since = Time(metadata={"description": "Only what was made or changed at this time or later."})


@dataclass(frozen=True, kw_only=True)
class Changes(Page[Item]):
    next_since: datetime


def changes_of(item: type[Schema], **more: Any) -> type[Schema]:
    """Like `page_of`, for a list that takes `since`."""
    page = page_of(item)
    next_since = Time(metadata={"description": "With `since`: the `since` of the next poll."})
    return page.from_dict({"next_since": next_since, **more}, name=page.__name__)


def paginate_changes(
    db: Db, rows: Select[Any], model: Any, query: Mapping[str, Any], *, newest_first: bool = False
) -> Page[Any]:
    """Like `paginate`, in order of id, for a `Tracked` model. `query` may also hold `since`."""
    if not (since := query.get("since")):
        return paginate(db, rows, model.id, query, newest_first=newest_first)
    # A row may change after its page was read. So the cursor keeps the first page's `next_since`.
    if cursor := query.get("cursor"):
        next_since, cursor = _split(cursor)
    else:
        next_since = _committed_before(db, model)
    changed = rows.where(model.updated_at >= since)
    # As an expression, or SQLite would read the whole table in order of id to find a few changes.
    key = (model.id + "").label("id")
    page = paginate(db, changed, key, {**query, "cursor": cursor}, newest_first=newest_first)
    following = page.next and f"{next_since:%Y%m%dT%H%M%S.%f}~{page.next}"
    return Changes(**vars(replace(page, next=following)), next_since=next_since)


def _committed_before(db: Db, model: type[Tracked]) -> datetime:
    """No transaction that is still open has given a row an earlier time than this."""
    at = now()
    if db.runtime.database.is_sqlite:
        # There is one writer at a time, so it began after every change that shows.
        latest = db.scalar(select(func.max(model.updated_at)).where(model.updated_at <= at))
        return latest + timedelta(microseconds=1) if latest else BEGINNING
    age: timedelta = db.connection().execute(OLDEST_TRANSACTION_AGE).scalar_one()
    return at - age - TOLERANCE


def _split(cursor: str) -> tuple[datetime, str]:
    time, _, position = cursor.partition("~")
    try:
        return Time().deserialize(time), position
    except ValidationError:
        raise Invalid.field("cursor", BAD_CURSOR) from None
