"""Connections to the embedded database."""

import sqlite3
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event

from app.core.errors import OperatorError

# The first with RETURNING.
OLDEST_VERSION = (3, 35)


def require_recent_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_VERSION:
        raise OperatorError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and quizloop needs "
            f"{'.'.join(map(str, OLDEST_VERSION))} or later. Use a Python with a newer SQLite, "
            "or set DATABASE_URL to a PostgreSQL database."
        )


def sqlite_engine(url: URL, writes: bool) -> Engine:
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
