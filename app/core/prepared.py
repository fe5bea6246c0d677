"""Statements of the hot path: written like any other, but scoped, checked and compiled once."""

from collections import namedtuple
from collections.abc import Mapping
from functools import cache
from typing import Any

from sqlalchemy import Connection, Dialect, bindparam
from sqlalchemy.orm import with_loader_criteria

from app.core.driver import Convert, cursor_for, to_driver
from app.core.scope import check_scoped
from app.core.tables import TenantRow

IN_SCOPE = with_loader_criteria(
    TenantRow, lambda table: table.organization_id == bindparam("scope"), include_aliases=True
)


class Prepared:
    """A statement to run with `db.run`, which takes its parameters and returns named tuples."""

    def __init__(self, statement: Any) -> None:
        self.statement = statement

    def run(self, connection: Connection, values: Mapping[str, Any]) -> list[Any]:
        """Within the organisation that `values` gives as "scope", or else across all."""
        return _compiled(self, connection.dialect, "scope" in values).run(connection, values)


def columns_of(model: type[TenantRow]) -> list[Any]:
    """What a prepared statement selects in place of a model."""
    return [getattr(model, column.name) for column in model.__table__.columns]


class _Compiled:
    def __init__(self, prepared: Prepared, dialect: Dialect, scoped: bool) -> None:
        statement = prepared.statement.options(IN_SCOPE) if scoped else prepared.statement
        compiled = statement.compile(dialect=dialect)
        self.sql, self.by_position = str(compiled), compiled.positiontup
        if scoped:
            check_scoped(self.sql)
        binds = {name: (b, to_driver(b.type, dialect)) for b, name in compiled.bind_names.items()}
        self.fixed = {name: to(b.value) for name, (b, to) in binds.items() if not b.required}
        self.given = {name: to for name, (b, to) in binds.items() if b.required}
        self.columns = statement.exported_columns
        self.row: Any = namedtuple("Row", self.columns.keys(), rename=True)  # type: ignore[misc]
        self.readers: dict[int, Convert] | None = None

    def run(self, connection: Connection, values: Mapping[str, Any]) -> list[Any]:
        bound: Any = self.fixed | {name: to(values[name]) for name, to in self.given.items()}
        if self.by_position is not None:
            bound = [bound[name] for name in self.by_position]
        with cursor_for(connection, self.sql) as cursor:
            cursor.execute(self.sql, bound)
            rows: Any = cursor.fetchall()
        if self.readers is None:
            self.readers = self._readers(connection.dialect, cursor.description)
        if rows and self.readers:
            columns: list[Any] = list(zip(*rows, strict=True))
            for index, read in self.readers.items():
                columns[index] = map(read, columns[index])
            rows = zip(*columns, strict=True)
        return list(map(self.row._make, rows))

    def _readers(self, dialect: Dialect, described: Any) -> dict[int, Convert]:
        """Converters by column index. Which columns need one depends on the driver's types."""
        return {
            index: read
            for index, (column, given) in enumerate(zip(self.columns, described, strict=True))
            if (read := column.type.dialect_impl(dialect).result_processor(dialect, given[1]))
        }


_compiled = cache(_Compiled)
