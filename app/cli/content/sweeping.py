"""Starts a sweep, or stops a trial."""

import click

from app.cli.common import org_option, writing
from app.features.evolution import judging, sweeps


@click.command()
@click.option("--days", type=click.IntRange(1, 3650), help="How far back to look.")
@org_option
def sweep(days: int | None, org: str | None) -> None:
    """Look for weak activities now. Prints the workflow's id."""
    with writing(org) as (db, actor):
        workflow_id = sweeps.start_sweep(db, actor, days)
    click.echo(workflow_id)


@click.command("stop-trial")
@click.argument("workflow_id")
@click.option("--keep", type=click.Choice(["old", "new"]), required=True)
@org_option
def stop_trial(workflow_id: str, keep: str, org: str | None) -> None:
    """End a trial, and give one version to all learners."""
    with writing(org) as (db, actor):
        judging.stop_trial(db, actor, workflow_id, keep)
    click.echo("Stopped.")
