import click
import flask_migrate

from app.cli.common import start
from app.hosting import migrations


@click.group("db")
def command() -> None:
    """Migrate, back up or move the database."""


@command.command()
def upgrade() -> None:
    """Bring the schema up to date."""
    migrations.upgrade(start())
    click.echo("The database is up to date.")


@command.command()
def check() -> None:
    """Fail if the models and the database's schema differ."""
    with migrations.migration_app(start()).app_context():
        flask_migrate.check()


@command.command()
@click.argument("message")
@click.option("--id", "revision", help="The revision's id, such as 0002.")
def revision(message: str, revision: str | None) -> None:
    """For developers: write a migration for what changed in the models."""
    with migrations.migration_app(start()).app_context():
        flask_migrate.migrate(message=message, rev_id=revision)
