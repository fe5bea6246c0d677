"""Statements of the hot path, compiled once.

The session spends several times longer on a statement than the database does on a small one. A
prepared statement is written, scoped and checked like any other, and then skips all that.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from sqlalchemy import Connection, Dialect, bindparam
from sqlalchemy.orm import with_loader_criteria

from app.core.scope import check_scoped
from app.core.tables import Owned

IN_SCOPE = with_loader_criteria(
    Owned, lambda table: table.organization_id == bindparam("scope"), include_aliases=True
)
Convert = Callable[[Any], Any]


class Prepared:
    """Run it with `db.run`, giving its `bindparam`s by name. Rows come back as plain sequences."""

    def __init__(self, statement: Any) -> None:
        self.statement = statement

    def run(
        self, connection: Connection, organization_id: str | None, values: Mapping[str, Any]
    ) -> Sequence[Any]:
        compiled = _compile(self, connection.dialect, organization_id is not None)
        return compiled.run(connection, {**values, "scope": organization_id})


class _Compiled:
    def __init__(self, statement: Any, dialect: Dialect, scoped: bool) -> None:
        compiled = (statement.options(IN_SCOPE) if scoped else statement).compile(dialect=dialect)
        self.sql: str = compiled.string
        if scoped:
            check_scoped(self.sql)
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        self.names: Sequence[str] = compiled.positiontup or list(binds)
        self.positional = dialect.positional
        self.fixed = {name: bind.value for name, bind in binds.items() if not bind.required}
        self.to_driver: list[Convert | None] = [
            binds[name].type.dialect_impl(dialect).bind_processor(dialect) for name in self.names
        ]
        self.types = [column.type.dialect_impl(dialect) for column in statement.exported_columns]
        self.from_driver: list[tuple[int, Convert]] | None = None

    def run(self, connection: Connection, values: dict[str, Any]) -> Sequence[Any]:
        values |= self.fixed
        given = tuple(
            convert(values[name]) if convert else values[name]
            for name, convert in zip(self.names, self.to_driver, strict=True)
        )
        result = connection.exec_driver_sql(
            self.sql, given if self.positional else dict(zip(self.names, given, strict=True))
        )
        if not result.returns_rows:
            return ()
        if self.from_driver is None:
            self.from_driver = self._converters(connection.dialect, result.cursor.description)
        rows = result.all()
        if not (rows and self.from_driver):
            return rows
        columns: list[Any] = list(zip(*rows, strict=True))
        for place, convert in self.from_driver:
            columns[place] = map(convert, columns[place])
        return list(zip(*columns, strict=True))

    def _converters(self, dialect: Dialect, description: Any) -> list[tuple[int, Convert]]:
        return [
            (place, convert)
            for place, (kind, column) in enumerate(zip(self.types, description, strict=True))
            if (convert := kind.result_processor(dialect, column[1]))
        ]


@cache
def _compile(prepared: Prepared, dialect: Dialect, scoped: bool) -> _Compiled:
    return _Compiled(prepared.statement, dialect, scoped)
