"""Connections to PostgreSQL, either direct or through a pooler such as PgBouncer."""

import select
from contextlib import suppress
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import DisconnectionError
from sqlalchemy.pool import ConnectionPoolEntry

SETTINGS = """
    SET {scope} statement_timeout = '30s';
    SET {scope} lock_timeout = '5s';
    SET {scope} idle_in_transaction_session_timeout = '60s';
    SET {scope} jit = off;
    SELECT set_config(name, 'lz4', '{scope}' = 'LOCAL') FROM pg_settings
        WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals);
"""
# A prepared scan that was planned while a table was small would be kept as the table grows. So
# the last two lines steer the planner away from reading a whole table, or a whole index.
DIRECT_SETTINGS = """
    SET TIME ZONE 'UTC';
    SET default_transaction_read_only = {read_only};
    SET enable_seqscan = off;
    SET cpu_index_tuple_cost = 1;
"""
IS_POOLED = "is_pooled"


def postgres_engine(url: URL, writes: bool, connections: int) -> Engine:
    engine = create_engine(
        url,
        isolation_level="READ COMMITTED" if writes else "AUTOCOMMIT",
        # No overflow: those connections are closed after each use, and a new one is slow to open.
        pool_size=connections,
        max_overflow=0,
        pool_timeout=10,
        pool_use_lifo=True,
        hide_parameters=True,
        connect_args={"connect_timeout": 3, "prepare_threshold": None, "tcp_user_timeout": 10_000},
    )

    # Before SQLAlchemy's own first queries.
    @event.listens_for(engine, "connect", insert=True)
    def configure(connection: Any, entry: ConnectionPoolEntry) -> None:
        entry.info[IS_POOLED] = _is_pooled(connection)
        if not entry.info[IS_POOLED]:
            own = DIRECT_SETTINGS.format(read_only=not writes)
            connection.execute(SETTINGS.format(scope="SESSION") + own)
            connection.prepare_threshold = 1
        connection.commit()

    if writes:
        event.listen(engine, "begin", _configure_pooled_transaction)
    event.listen(engine, "checkout", _discard_if_closed)
    event.listen(engine, "handle_error", _abandon_interrupted_statement)
    return engine


def _is_pooled(connection: Any) -> bool:
    """A pooler greets a client with a process id of its own making, and not with the server's.

    It lends the server's session to other clients between transactions. So a pooled connection
    must leave nothing there: no setting, and no prepared statement.
    """
    [(server_pid,)] = connection.execute("SELECT pg_backend_pid()")
    return bool(server_pid != connection.info.backend_pid)


def _configure_pooled_transaction(connection: Connection) -> None:
    if connection.info[IS_POOLED]:
        connection.exec_driver_sql(SETTINGS.format(scope="LOCAL"))


def _discard_if_closed(connection: Any, *_: Any) -> None:
    """Make the pool replace a connection that the server has closed.

    Only then is an idle connection readable. A ping would cost a round trip on every use.
    """
    watch = select.poll()
    watch.register(connection.fileno(), select.POLLIN)
    if watch.poll(0):
        raise DisconnectionError


def cancel_running_statement(connection: Connection) -> bool:
    """Cancel a statement that a task's time limit interrupted. If True, drop the connection.

    Otherwise it keeps its locks, and the failed rollback looks like an outage and uses no retry.
    """
    driver: Any = connection.connection.driver_connection
    if driver.info.transaction_status.name != "ACTIVE":
        return False
    with suppress(driver.Error):
        driver.cancel_safe(timeout=3)
    return True


def _abandon_interrupted_statement(context: ExceptionContext) -> None:
    connection = context.connection
    if connection and not connection.invalidated and cancel_running_statement(connection):
        context.is_disconnect, context.invalidate_pool_on_disconnect = True, False
