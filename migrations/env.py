"""Runs the migrations in one transaction, one process at a time."""

from typing import Any, Literal

from alembic import context
from flask import current_app
from sqlalchemy import Connection, NullPool, create_engine

from app.core.errors import OperatorError
from app.core.tables import STRING, Base, Document, UtcDateTime
from app.hosting.schema_state import REVISIONS

MIGRATION_LOCK = 7_411


def render_item(kind: str, item: Any, _: Any) -> str | Literal[False]:
    """Plain types only: a migration must not change when the application's code does."""
    if kind != "type":
        return False
    if isinstance(item, Document):
        return "sa.Text()"
    if isinstance(item, UtcDateTime):
        return "sa.DateTime(timezone=True)"
    return "STRING" if isinstance(item, type(STRING)) else False


def migrate(connection: Connection) -> None:
    options = current_app.extensions["migrate"].configure_args
    context.configure(connection, target_metadata=Base.metadata, render_item=render_item, **options)
    if (revision := context.get_context().get_current_revision()) not in (None, *REVISIONS):
        raise OperatorError(
            f"A newer release of quizloop has migrated this database, to {revision}. "
            "Install that release, or restore a backup from before the upgrade."
        )
    context.run_migrations()


def check_foreign_keys(connection: Connection) -> None:
    migrated = connection.exec_driver_sql("SELECT total_changes()").scalar()
    if migrated and (broken := connection.exec_driver_sql("PRAGMA foreign_key_check").first()):
        raise RuntimeError(f"The migration would break a foreign key of {broken[0]}.")


database = current_app.extensions["migrate"].db
# A connection of its own, without the application's time limits. On SQLite that also leaves
# foreign keys off: with them on, rebuilding a table would silently delete its children's rows.
# Behind a pooler, a prepared statement would stay in the server for its next client.
options = {} if database.is_sqlite else {"prepare_threshold": None}
with create_engine(database.url, poolclass=NullPool, connect_args=options).begin() as connection:
    if database.is_sqlite:
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
    migrate(connection)
    if database.is_sqlite:
        check_foreign_keys(connection)
