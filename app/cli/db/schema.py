"""Upgrades and checks the schema, and writes migrations."""

import click
import flask_migrate

from app.cli.common import start
from app.core.features import load_models
from app.hosting import migrations


@click.command()
def upgrade() -> None:
    """Bring the schema up to date."""
    migrations.upgrade(start())
    click.echo("The database is up to date.")


@click.command()
def check() -> None:
    """Fail if the models and the database's schema differ."""
    load_models()
    with migrations.migration_app(start()).app_context():
        flask_migrate.check()


@click.command()
@click.argument("message")
@click.option("--id", "revision", help="The revision's id, such as 0003.")
def revision(message: str, revision: str | None) -> None:
    """For developers: write a migration for what changed in the models."""
    load_models()
    with migrations.migration_app(start()).app_context():
        flask_migrate.migrate(message=message, rev_id=revision)
