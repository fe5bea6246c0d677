"""Flask-Migrate, pointed at the migrations that ship with the package."""

import logging
import time
from functools import cache
from importlib.resources import files

import flask_migrate
from alembic.script import ScriptDirectory
from flask import Flask
from sqlalchemy import Connection, inspect
from sqlalchemy.exc import OperationalError

from app.core.runtime import Runtime

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5
NOT_MIGRATED = "It needs `quizloop db upgrade`, which `quizloop web --migrate` also runs."


def migration_app(runtime: Runtime) -> Flask:
    web = Flask("quizloop")
    flask_migrate.Migrate(web, runtime.database, str(files("migrations")))  # type: ignore[arg-type]
    return web


def upgrade(runtime: Runtime) -> None:
    with migration_app(runtime).app_context():
        flask_migrate.upgrade()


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
    """Whether the schema is current. A newer one also counts, as happens during an upgrade."""
    if not inspect(connection).has_table("alembic_version"):
        return False
    revision = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    return revision is not None and revision not in _past_revisions()


@cache
def _past_revisions() -> set[str]:
    scripts = ScriptDirectory(str(files("migrations"))).walk_revisions()
    return {script.revision for script in scripts if not script.is_head}
