"""Starts a run that drafts lessons."""

import click

from app.cli.common import org_option, writing
from app.features.content import additions, production


@click.command()
@click.argument("package_id")
@click.option(
    "--add",
    type=click.Choice(["reading", "practice"]),
    multiple=True,
    help="Draft only this, to add to what the skill has.",
)
@org_option
def produce(package_id: str, add: tuple[str, ...], org: str | None) -> None:
    """Draft lessons from a knowledge package. Prints the workflow's id."""
    with writing(org) as (db, actor):
        if add:
            workflow_id = additions.produce(db, actor, package_id, add)
        else:
            workflow_id = production.produce(db, actor, package_id)
    click.echo(workflow_id)
