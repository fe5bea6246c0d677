"""Creates an organisation, and on SQLite the database too."""

import click

from app.base.identity.schemas import NameSchema
from app.cli.common import print_json, start
from app.core.fields import load
from app.features.users.service import create_organization
from app.hosting.migrations import upgrade


@click.command()
@click.argument("name")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def create(name: str, as_json: bool) -> None:
    """Create an organisation with one admin, and print that admin's token."""
    runtime = start()
    if runtime.database.is_sqlite:
        upgrade(runtime)
    made = create_organization(runtime, load(NameSchema(), {"name": name})["name"])
    if as_json:
        print_json(made)
    else:
        click.echo(f"Organisation: {made.id}\nAdmin: {made.admin_id}")
        click.echo(f"Admin token (shown only now): {made.admin_token}")
