"""Copies of the embedded database: into a file, or into PostgreSQL."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import psycopg
from sqlalchemy import Connection, Table, select
from sqlalchemy.exc import OperationalError

from app.base.identity.models import Organization
from app.core.errors import OperatorError
from app.core.features import load_models
from app.core.runtime import Runtime
from app.core.settings import BadSetting
from app.core.tables import Base
from app.hosting.migrations import upgrade

# If PostgreSQL knows that a table is tiny, it makes plans that read all of it as it grows.
FEWEST_ANALYSED = 100


def back_up(runtime: Runtime, file: Path) -> None:
    """Copy the database while it is in use. The file appears only when complete and checked."""
    source = _embedded_file(runtime, "PostgreSQL is backed up with pg_dump.")
    if file.exists():
        raise OperatorError(f"{file} exists. A backup never replaces a file: give a new name.")
    try:
        with (
            tempfile.TemporaryDirectory(prefix=".backup-", dir=file.parent) as folder,
            closing(sqlite3.connect(source, timeout=20)) as live,
        ):
            draft = Path(folder, file.name)
            # Copy rows, not pages: free pages may still hold a learner's erased data.
            live.execute("VACUUM INTO ?", [str(draft)])
            with closing(sqlite3.connect(draft)) as copy:
                verdict = copy.execute("PRAGMA quick_check").fetchone()[0]
            if verdict != "ok":
                raise OperatorError(f"The database is damaged, so no backup was kept: {verdict}")
            draft.chmod(0o600)
            draft.rename(file)
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise OperatorError(f"Cannot back up to {file}: {cause}.") from None


def move(runtime: Runtime, url: str) -> int:
    """Copy every table into PostgreSQL in one transaction. Returns the number of rows."""
    file = _embedded_file(runtime, "Unset it, and give PostgreSQL's URL as the argument.")
    if not url.startswith(("postgres://", "postgresql://", "postgresql+psycopg://")):
        raise BadSetting("The database to move into must be given as postgresql://…")
    target = Runtime(runtime.settings.but(DATABASE_URL=url))
    try:
        upgrade(target)
    except OperationalError as error:
        raise OperatorError(f"The database to move into cannot be used: {error.orig}") from None
    load_models()
    with _exclusive_connection(file) as source, target.database.writer.begin() as connection:
        _check_both_ends(source, connection)
        connection.exec_driver_sql("SET LOCAL statement_timeout = 0")
        rows = {table: _copy(source, connection, table) for table in Base.metadata.sorted_tables}
        for table in (table for table, count in rows.items() if count >= FEWEST_ANALYSED):
            connection.exec_driver_sql(f"ANALYZE {table}")
    return sum(rows.values())


def _embedded_file(runtime: Runtime, otherwise: str) -> Path:
    if not runtime.database.is_sqlite:
        raise OperatorError(
            f"This is for the embedded database, and DATABASE_URL is set. {otherwise}"
        )
    file = Path(runtime.database.url.database or "")
    if not file.is_file():
        raise OperatorError(f"There is no database at {file}. Check QUIZLOOP_DATA_DIR.")
    return file


@contextmanager
def _exclusive_connection(file: Path) -> Iterator[sqlite3.Connection]:
    """Lock the database, since a running server would accept work that the copy lacks."""
    with closing(sqlite3.connect(file, timeout=1)) as source:
        try:
            source.execute("PRAGMA locking_mode = EXCLUSIVE")
            source.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise OperatorError("The database is in use. Stop `quizloop serve` first.") from None
        yield source


def _check_both_ends(source: sqlite3.Connection, target: Connection) -> None:
    if target.scalar(select(Organization.id).limit(1)):
        raise OperatorError("That database already holds an organisation. Move into an empty one.")
    revision = "SELECT version_num FROM alembic_version"
    if source.execute(revision).fetchone()[0] != target.exec_driver_sql(revision).scalar():
        raise OperatorError(
            "The embedded database is out of date. Run `quizloop db upgrade` first."
        )


def _copy(source: sqlite3.Connection, target: Connection, table: Table) -> int:
    """Values go as they are stored: PostgreSQL reads SQLite's times, in UTC, and its 0 and 1."""
    columns = ", ".join(f'"{column.name}"' for column in table.columns)
    driver: Any = target.connection.driver_connection
    try:
        with driver.cursor() as cursor:
            with cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
                for row in source.execute(f"SELECT {columns} FROM {table}"):
                    copy.write_row(row)
            return int(cursor.rowcount)
    except (psycopg.Error, sqlite3.Error) as error:
        raise OperatorError(
            f"Nothing was moved, since {table} could not be copied: {error}"
        ) from None
