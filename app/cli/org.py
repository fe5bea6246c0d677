import click

from app.base.identity.directory import list_organizations
from app.base.identity.schemas import NameSchema
from app.cli.common import print_json, start
from app.core.fields import load
from app.core.runtime import EVERY_ORGANIZATION
from app.features.users.service import create_organization
from app.hosting.migrations import upgrade


@click.group("org")
def command() -> None:
    """Create and list organisations."""


@command.command()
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


@command.command("list")
def list_() -> None:
    """List organisations."""
    with start().reading(EVERY_ORGANIZATION) as db:
        for organization in list_organizations(db):
            click.echo(f"{organization.id}  {organization.name}")
