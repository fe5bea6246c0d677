from pathlib import Path

import click
import flask_migrate

from app.cli.common import start
from app.hosting import migrations
from app.operations import copies


@click.group("db")
def command() -> None:
    """Migrate, back up or move the database."""


@command.command()
def upgrade() -> None:
    """Bring the schema up to date."""
    migrations.upgrade(start())
    click.echo("The database is up to date.")


@command.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Copy the embedded database to a new FILE. The server can keep running."""
    copies.back_up(start(), file)
    click.echo(f"Backed up to {file} ({file.stat().st_size:,} bytes).")


@command.command()
@click.argument("url", envvar="QUIZLOOP_MOVE_TO")
def move(url: str) -> None:
    """Copy the embedded database into the empty PostgreSQL database at URL.

    Stop the server first. The embedded database is left as it is. To keep a password off the
    command line, put the URL in QUIZLOOP_MOVE_TO.
    """
    rows = copies.move(start(), url)
    click.echo(f"Moved {rows:,} rows. Set DATABASE_URL to that URL and start quizloop again.")


@command.command()
def check() -> None:
    """Fail if the models and the database's schema differ."""
    with migrations.migration_app(start()).app_context():
        flask_migrate.check()


@command.command()
@click.argument("message")
@click.option("--id", "revision", help="The revision's id, such as 0003.")
def revision(message: str, revision: str | None) -> None:
    """For developers: write a migration for what changed in the models."""
    with migrations.migration_app(start()).app_context():
        flask_migrate.migrate(message=message, rev_id=revision)
