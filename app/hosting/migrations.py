"""Flask-Migrate, pointed at the migrations that ship with the package."""

from functools import cache
from importlib.resources import files

import flask_migrate
from alembic.script import ScriptDirectory
from flask import Flask
from sqlalchemy import Connection, inspect

from app.core.runtime import Runtime


def migration_app(runtime: Runtime) -> Flask:
    web = Flask("quizloop")
    flask_migrate.Migrate(web, runtime.database, str(files("migrations")))  # type: ignore[arg-type]
    return web


def upgrade(runtime: Runtime) -> None:
    with migration_app(runtime).app_context():
        flask_migrate.upgrade()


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
