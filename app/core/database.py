"""Connections to SQLite or PostgreSQL, and how to tell an outage from an error."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

import msgspec
from sqlalchemy import URL, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError
from sqlalchemy.exc import TimeoutError as NoConnectionFree

from app.core.postgres import postgres_engine
from app.core.scope import refuse_unscoped
from app.core.settings import BadSetting, Settings
from app.core.sqlite import require_recent_sqlite, sqlite_engine

# PostgreSQL's codes for a table and a column that do not exist.
NOT_MIGRATED = ("42P01", "42703")


@dataclass(frozen=True)
class DatabaseSettings:
    # To PostgreSQL, for each process: half for reading and half for writing. With the default, the
    # roles of a host with four cores or more stay under PostgreSQL's own default limit of 100.
    database_connections: Annotated[int, msgspec.Meta(ge=4)] = 12


class Database:
    """Two connection pools. `reader` uses no transactions, which saves their round trips."""

    def __init__(self, settings: Settings) -> None:
        self.url = _parse(settings.database_url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        if self.is_sqlite:
            require_recent_sqlite()
            connect = partial(sqlite_engine, self.url)
        else:
            each = settings.of(DatabaseSettings).database_connections // 2
            connect = partial(postgres_engine, self.url, connections=each)
        self.reader, self.writer = connect(writes=False), connect(writes=True)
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


def is_unavailable(error: BaseException) -> bool:
    """Whether the database cannot serve now: it is down, too busy, or not migrated yet."""
    return (
        is_outage(error) or isinstance(error, OperationalError) or state_of(error) in NOT_MIGRATED
    )


def state_of(error: BaseException) -> str | None:
    """PostgreSQL's code for an error."""
    return getattr(getattr(error, "orig", None), "sqlstate", None)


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
