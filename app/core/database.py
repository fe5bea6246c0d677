"""Connections to SQLite or PostgreSQL, and how to tell an outage from an error."""

import select
from contextlib import suppress
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError, DBAPIError, DisconnectionError
from sqlalchemy.exc import TimeoutError as NoConnectionFree

from app.core.scope import refuse_unscoped
from app.core.settings import BadSetting

# A scan that was planned while a table was small would be kept as the table grows. So the last
# two lines steer the planner away from reading a whole table, or a whole index.
POSTGRES_SESSION = """
    SET TIME ZONE 'UTC';
    SET statement_timeout = '30s';
    SET lock_timeout = '5s';
    SET idle_in_transaction_session_timeout = '60s';
    SET jit = off;
    SELECT set_config(name, 'lz4', false) FROM pg_settings
        WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals);
    SET enable_seqscan = off;
    SET cpu_index_tuple_cost = 1;
"""


class Database:
    """Two connection pools. `reader` uses no transactions, which saves their round trips."""

    def __init__(self, address: str) -> None:
        self.url = _parse(address)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        connect = _sqlite if self.is_sqlite else _postgres
        self.reader = connect(self.url, writes=False)
        self.writer = connect(self.url, writes=True)
        for engine in (self.reader, self.writer):
            event.listen(engine, "before_cursor_execute", refuse_unscoped)

    def close(self) -> None:
        self.reader.dispose()
        self.writer.dispose()


def is_outage(error: BaseException) -> bool:
    """Whether the connection was lost, refused or unavailable, rather than a statement failing."""
    if isinstance(error, NoConnectionFree):
        return True
    return isinstance(error, DBAPIError) and (
        error.connection_invalidated or error.statement is None
    )


def _parse(address: str) -> URL:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = URL.create("unreadable")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise BadSetting("DATABASE_URL must be postgresql://… or sqlite:///path/to/file.")


def _postgres(url: URL, writes: bool) -> Engine:
    engine = create_engine(
        url,
        isolation_level="READ COMMITTED" if writes else "AUTOCOMMIT",
        # No overflow: those connections are closed after each use, and a new one is slow to open.
        pool_size=10,
        max_overflow=0,
        pool_timeout=10,
        pool_use_lifo=True,
        hide_parameters=True,
        connect_args={"connect_timeout": 3, "prepare_threshold": 1, "tcp_user_timeout": 10_000},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.execute(POSTGRES_SESSION + f"SET default_transaction_read_only = {not writes}")
        connection.commit()

    event.listen(engine, "checkout", _discard_if_closed)
    event.listen(engine, "handle_error", _abandon_interrupted_statement)
    return engine


def _discard_if_closed(connection: Any, *_: Any) -> None:
    """Make the pool replace a connection that the server has closed.

    Only then is an idle connection readable. A ping would cost a round trip on every use.
    """
    watch = select.poll()
    watch.register(connection.fileno(), select.POLLIN)
    if watch.poll(0):
        raise DisconnectionError


def _abandon_interrupted_statement(context: ExceptionContext) -> None:
    """Cancel a statement that a task's time limit interrupted, and drop its connection.

    Otherwise it keeps its locks, and the failed rollback looks like an outage and uses no retry.
    """
    if context.connection is None or context.connection.invalidated:
        return
    driver: Any = context.connection.connection.driver_connection
    if driver.info.transaction_status.name == "ACTIVE":
        with suppress(driver.Error):
            driver.cancel_safe(timeout=3)
        context.is_disconnect, context.invalidate_pool_on_disconnect = True, False


def _sqlite(url: URL, writes: bool) -> Engine:
    # With one writing connection, this process's writers queue for it instead of polling the lock.
    engine = create_engine(
        url,
        pool_size=1 if writes else 40,
        max_overflow=0,
        pool_use_lifo=True,
        hide_parameters=True,
        connect_args={"timeout": 20, "isolation_level": None},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
            + ("PRAGMA cache_size = -20000" if writes else "PRAGMA query_only = ON")
        )

    if writes:

        @event.listens_for(engine, "begin")
        def take_the_write_lock(connection: Connection) -> None:
            connection.exec_driver_sql("BEGIN IMMEDIATE")

    return engine
