"""Many rows in one statement, in the form that each database takes fastest.

PostgreSQL gets all rows as one JSON parameter; SQLite gets `executemany`.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from operator import itemgetter
from typing import Any, Literal

from sqlalchemy import Connection, Dialect, Table

from app.core.driver import Convert, cursor_for, to_driver
from app.core.tables import encode_json

Rows = Sequence[Mapping[str, Any]]
Action = Literal["insert", "ignore", "upsert", "update"]


def write(
    connection: Connection, table: Table, action: Action, rows: Rows, shared: Mapping[str, Any]
) -> None:
    """Every row has the same keys. `shared` holds the columns whose value is the same in all."""
    own, dialect = tuple(rows[0]), connection.dialect
    if action in ("update", "upsert"):
        shared = _defaults(table, "onupdate", own) | dict(shared)
    changed = (*own, *shared)
    if action != "update":
        shared = _defaults(table, "default", changed) | dict(shared)
    sql = _sql(dialect, table, action, own, tuple(shared), changed)
    common = [_to_driver(dialect, table, name)(value) for name, value in shared.items()]
    with cursor_for(connection, sql) as cursor:
        if dialect.name == "postgresql":
            payload = encode_json(rows).decode()
            cursor.execute(sql, {"rows": payload, **dict(zip(shared, common, strict=True))})
        else:
            columns = [map(_to_driver(dialect, table, n), map(itemgetter(n), rows)) for n in own]
            cursor.executemany(sql, [(*row, *common) for row in zip(*columns, strict=True)])


def _defaults(
    table: Table, kind: Literal["default", "onupdate"], given: tuple[str, ...]
) -> dict[str, Any]:
    defaults: dict[str, Any] = {
        column.name: default
        for column in table.columns
        if (default := getattr(column, kind)) is not None and column.name not in given
    }
    return {name: d.arg(None) if d.is_callable else d.arg for name, d in defaults.items()}


@cache
def _to_driver(dialect: Dialect, table: Table, name: str) -> Convert:
    return to_driver(table.c[name].type, dialect)


@cache
def _sql(
    dialect: Dialect,
    table: Table,
    action: Action,
    own: tuple[str, ...],
    shared: tuple[str, ...],
    changed: tuple[str, ...],
) -> str:
    def kind(name: str) -> str:
        return table.c[name].type.compile(dialect)

    if dialect.name == "postgresql":
        value = {name: f'given."{name}"' for name in own}
        value |= {name: f"%({name})s::{kind(name)}" for name in shared}
        shape = ", ".join(f'"{name}" {kind(name)}' for name in own)
        source = f"FROM json_to_recordset(%(rows)s::json) AS given({shape})"
    else:
        value = {name: f"?{index}" for index, name in enumerate((*own, *shared), 1)}
        source = ""
    key = [column.name for column in table.primary_key]
    others = [name for name in changed if name not in (*key, "organization_id")]

    if action == "update":
        assign = ", ".join(f'"{name}" = {value[name]}' for name in others)
        match = " AND ".join(f'{table}."{n}" = {value[n]}' for n in key)
        if "organization_id" not in key:
            # As an expression, so that no index that merely ends in it is read from end to end.
            match += f" AND {table}.organization_id || '' = {value['organization_id']}"
        if source:
            # This is always true, but PostgreSQL expects it to leave one row. So it looks each row
            # up. Otherwise a plan that was made while the table was small could read all of it.
            match += f" AND {value[own[0]]} IS NOT DISTINCT FROM {value[own[0]]}"
        return f"UPDATE {table} SET {assign} {source} WHERE {match}"
    names = ", ".join(f'"{name}"' for name in value)
    values = ", ".join(value.values())
    insert = f"INSERT INTO {table} ({names}) " + (
        f"SELECT {values} {source}" if source else f"VALUES ({values})"
    )
    if action == "insert":
        return insert
    if action == "ignore" or not others:
        return f"{insert} ON CONFLICT DO NOTHING"
    assign = ", ".join(f'"{name}" = excluded."{name}"' for name in others)
    return (
        f"{insert} ON CONFLICT ({', '.join(key)}) DO UPDATE SET {assign}"
        f" WHERE {table}.organization_id = excluded.organization_id"
    )
