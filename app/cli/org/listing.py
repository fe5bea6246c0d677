"""Lists organisations."""

import click

from app.base.identity.directory import list_organizations
from app.cli.common import start
from app.core.runtime import EVERY_ORGANIZATION


@click.command("list")
def list_() -> None:
    """List organisations."""
    with start().reading(EVERY_ORGANIZATION) as db:
        for organization in list_organizations(db):
            click.echo(f"{organization.id}  {organization.name}")
