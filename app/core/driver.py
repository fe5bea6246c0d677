"""Hands finished SQL straight to the database's driver.

A small query costs 6 µs of CPU this way and 14 µs through `exec_driver_sql` (on SQLite), and a
submission runs fifty. SQLAlchemy still owns the connection, the transaction and the errors.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, Dialect
from sqlalchemy.engine.interfaces import DBAPICursor
from sqlalchemy.types import TypeEngine

Convert = Callable[[Any], Any]


@contextmanager
def cursor_for(connection: Connection, sql: str) -> Iterator[DBAPICursor]:
    cursor = connection.connection.cursor()
    connection.dispatch.before_cursor_execute(connection, cursor, sql, (), None, False)
    try:
        yield cursor
    except BaseException as error:
        # As for any other statement: wraps the error, and drops a connection that is lost.
        connection._handle_dbapi_exception(error, sql, None, cursor, None)  # noqa: SLF001


def to_driver(kind: TypeEngine[Any], dialect: Dialect) -> Convert:
    return kind.dialect_impl(dialect).bind_processor(dialect) or (lambda value: value)
