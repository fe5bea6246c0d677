"""Whether the database is migrated. It uses no Alembic, so that a worker need not load that."""

import logging
import time
from importlib.resources import files
from pkgutil import iter_modules

from sqlalchemy import Connection, inspect
from sqlalchemy.exc import OperationalError

from app.core.runtime import Runtime

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5
NOT_MIGRATED = "It needs `quizloop db upgrade`, which `quizloop web --migrate` also runs."
# Oldest first. Each file's name begins with its revision.
REVISIONS = sorted(
    found.name.partition("_")[0] for found in iter_modules([str(files("migrations") / "versions")])
)


def wait_until_migrated(runtime: Runtime) -> None:
    """A host starts all roles at once, and on an old schema a step would use up its retries."""
    said = None
    while reason := _why_not_ready(runtime):
        if reason != said:
            log.warning("Waiting for the database. %s", said := reason)
        time.sleep(POLL_SECONDS)
    runtime.database.close()  # Processes that are forked next must not share a connection.


def _why_not_ready(runtime: Runtime) -> str | None:
    try:
        with runtime.database.reader.connect() as connection:
            return None if is_migrated(connection) else NOT_MIGRATED
    except OperationalError as error:
        return str(error.orig)


def is_migrated(connection: Connection) -> bool:
    """Whether the schema is current or newer. It is newer on old hosts during an upgrade."""
    return _revision(connection) not in (None, *REVISIONS[:-1])


def is_current(runtime: Runtime) -> bool:
    """Whether the schema is exactly that of this release."""
    with runtime.database.reader.connect() as connection:
        return _revision(connection) == REVISIONS[-1]


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
