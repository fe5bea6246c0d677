"""Short names for the columns, keys and indexes that the other modules declare."""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.types import TypeEngine

STRING = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
DOCUMENT = sa.Text()
TIME = sa.DateTime(timezone=True)
BOOLEAN = sa.Boolean()
INTEGER = sa.Integer()
ORGANIZATION = "organization_id"


def required(name: str, kind: TypeEngine[Any] = STRING, fill: str | None = None) -> sa.Column[Any]:
    """A column that cannot be null. `fill` is its value in the rows that exist."""
    return sa.Column(name, kind, nullable=False, server_default=fill)


def optional(name: str, kind: TypeEngine[Any] = STRING) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=True)


def flag(name: str, fill: bool = False) -> sa.Column[Any]:
    """A boolean column for a table that has rows."""
    default = sa.true() if fill else sa.false()
    return sa.Column(name, BOOLEAN, nullable=False, server_default=default)


def updated_at() -> sa.Column[Any]:
    """The time of a row's last change. For a stored row we know only that it was before now."""
    zone = "+00" if op.get_bind().dialect.name == "postgresql" else ""
    return required("updated_at", TIME, f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f}{zone}")


def refers(column: str, target: str, ondelete: str | None = None) -> sa.ForeignKeyConstraint:
    """A foreign key to a table whose ids are unique only in their organisation."""
    return sa.ForeignKeyConstraint(
        [column, ORGANIZATION], [f"{target}.id", f"{target}.{ORGANIZATION}"], ondelete=ondelete
    )


def refers_by_id(column: str, target: str, ondelete: str | None = None) -> sa.ForeignKeyConstraint:
    """A foreign key to a table whose ids are unique everywhere."""
    return sa.ForeignKeyConstraint([column], [f"{target}.id"], ondelete=ondelete)


def erased_with_user(column: str) -> sa.ForeignKeyConstraint:
    return refers(column, "iam_users", "CASCADE")


def create_table(name: str, *items: sa.schema.SchemaItem, key: list[str]) -> None:
    """Create a table whose rows belong to an organisation."""
    op.create_table(name, *items, required(ORGANIZATION), sa.PrimaryKeyConstraint(*key))


def add_columns(table: str, *columns: sa.Column[Any]) -> None:
    for column in columns:
        op.add_column(table, column)


def index(table: str, *columns: str, name: str = "", where: str = "", unique: bool = False) -> None:
    """Create an index, which is named after its first column unless it has a `name`."""
    only = sa.text(where) if where else None
    op.create_index(
        name or f"ix_{table}_{columns[0]}",
        table,
        columns,
        unique=unique,
        postgresql_where=only,
        sqlite_where=only,
    )
