"""The base of every table, and column types that behave alike on SQLite and PostgreSQL."""

from datetime import UTC, datetime
from typing import Any, ClassVar

import msgspec
from sqlalchemy import DateTime, Dialect, Double, ForeignKeyConstraint, Index, MetaData, Text, text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column
from sqlalchemy.types import TypeDecorator

from app.core.clock import now

# Byte order on both databases: ids sort the same everywhere, and compare fast.
STRING = Text().with_variant(Text(collation="C"), "postgresql")


def _plain_text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"A {type(value).__name__} cannot be stored as JSON.")
    return str(value)


# msgspec refuses a subclass of `str`, such as a `Message`, unless it is told how to write one.
encode_json = msgspec.json.Encoder(enc_hook=_plain_text).encode


class UtcDateTime(TypeDecorator[datetime]):
    """A time in UTC. SQLite stores no zone, so it is put back on reading."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)


class Document(TypeDecorator[Any]):
    """JSON text, read back as `shape`. Assign a new value to change one: edits are not tracked."""

    impl = Text
    cache_ok = True

    def __init__(self, shape: Any = Any) -> None:
        super().__init__()
        self.shape = shape
        self._decode = msgspec.json.Decoder(shape).decode

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else encode_json(value).decode()

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else self._decode(value)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        str: STRING,
        float: Double,
        datetime: UtcDateTime,
        dict[str, Any]: Document,
        list[str]: Document,
    }


class TenantRow(Base):
    """A row of one organisation. A session sees no other organisation's rows."""

    __abstract__ = True

    organization_id: Mapped[str] = mapped_column()


class TenantKeyedRow(TenantRow):
    """A row keyed by ids that clients choose, which are unique only within an organisation.

    The organisation comes last in every key. If it came first, PostgreSQL would search by it
    alone in a table that has no statistics yet, and read all of a school's rows to find one.
    """

    __abstract__ = True

    organization_id: Mapped[str] = mapped_column(primary_key=True, sort_order=1)


class Tracked:
    """A row that knows when it last changed. Every kind of write sets the time."""

    updated_at: Mapped[datetime] = mapped_column(default=now, onupdate=now)


def refers(column: str, table: str, *, cascade: bool = False) -> ForeignKeyConstraint:
    """A reference to a `TenantKeyedRow` row, which can only be one of the same organisation."""
    return ForeignKeyConstraint(
        [column, "organization_id"],
        [f"{table}.id", f"{table}.organization_id"],
        ondelete="CASCADE" if cascade else None,
    )


def partial_index(name: str, *columns: str, where: str, unique: bool = False) -> Index:
    only = text(where)
    return Index(name, *columns, unique=unique, postgresql_where=only, sqlite_where=only)
