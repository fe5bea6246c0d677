"""Shows a run's drafts, and takes a person's decision."""

import click

from app.cli.common import org_option, print_json, reading, writing
from app.cli.content.options import course_option, cursor_option
from app.core.paging import page_of
from app.features.content import decisions, reviews
from app.features.content.schemas import DraftsSchema, RunSchema


@click.command("reviews")
@course_option
@cursor_option
@org_option
def list_reviews(org: str | None, **query: str | None) -> None:
    """List the runs that wait for a person."""
    with reading(org) as (db, actor):
        print_json(page_of(RunSchema)().dump(reviews.list_reviews(db, actor, query)))


@click.command()
@click.argument("workflow_id")
@org_option
def drafts(workflow_id: str, org: str | None) -> None:
    """Show a run's drafts, with their scores and flags."""
    with reading(org) as (db, actor):
        print_json(DraftsSchema().dump(reviews.read_drafts(db, actor, workflow_id)))


@click.command()
@click.argument("workflow_id")
@click.option("--revision", type=int, required=True, help="Of the drafts that you read.")
@click.option("--override-reason", help="Why drafts that failed the gate should be published.")
@click.option("--to-all", is_flag=True, help="Publish to all learners at once, with no trial.")
@org_option
def approve(
    workflow_id: str, revision: int, override_reason: str | None, to_all: bool, org: str | None
) -> None:
    """Publish a run's drafts. A sweep's revision is first tried on half of the learners."""
    with writing(org) as (db, actor):
        decisions.approve(db, actor, workflow_id, revision, override_reason, trial=not to_all)
    click.echo("Approved.")


@click.command()
@click.argument("workflow_id")
@click.option("--revision", type=int, required=True, help="Of the drafts that you read.")
@click.option("--reason", required=True)
@click.option("--feedback", help="Ask for another round, instead of ending the run.")
@org_option
def reject(
    workflow_id: str, revision: int, reason: str, feedback: str | None, org: str | None
) -> None:
    """Turn a run's drafts down."""
    with writing(org) as (db, actor):
        decisions.reject(db, actor, workflow_id, revision, reason, feedback)
    click.echo("Sent back." if feedback else "Rejected.")


@click.command()
@click.argument("workflow_id")
@click.option("--reason")
@org_option
def rollback(workflow_id: str, reason: str | None, org: str | None) -> None:
    """Undo a package's latest publication."""
    with writing(org) as (db, actor):
        decisions.roll_back(db, actor, workflow_id, reason)
    click.echo("Rolled back.")
