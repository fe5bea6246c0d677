"""Hands finished SQL straight to the database's driver.

A small query takes about half the CPU time that it would through `exec_driver_sql`, and a
submission runs fifty. SQLAlchemy still owns the connection and the transaction.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, Dialect
from sqlalchemy.engine.interfaces import DBAPICursor
from sqlalchemy.exc import DBAPIError
from sqlalchemy.types import TypeEngine

from app.core.postgres import cancel_running_statement

Convert = Callable[[Any], Any]


@contextmanager
def cursor_for(connection: Connection, sql: str) -> Iterator[DBAPICursor]:
    """Errors are raised as SQLAlchemy raises them, and a connection that is lost is dropped."""
    dialect, pooled = connection.dialect, connection.connection
    cursor, driver_error = pooled.cursor(), dialect.loaded_dbapi.Error
    connection.dispatch.before_cursor_execute(connection, cursor, sql, (), None, False)
    try:
        yield cursor
    except driver_error as error:
        if is_lost := dialect.is_disconnect(error, pooled, cursor):
            connection.invalidate(error)
        raise DBAPIError.instance(
            sql, None, error, driver_error, connection_invalidated=is_lost, dialect=dialect
        ) from error
    except BaseException as error:
        if dialect.name == "postgresql" and cancel_running_statement(connection):
            connection.invalidate(error)
        raise


def to_driver(kind: TypeEngine[Any], dialect: Dialect) -> Convert:
    return kind.dialect_impl(dialect).bind_processor(dialect) or (lambda value: value)
