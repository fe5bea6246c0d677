import click

from app.cli.common import org_option, print_json, reading, writing
from app.core.paging import page_of
from app.features.content import additions, decisions, production, reviews
from app.features.content.schemas import DraftsSchema, RunSchema
from app.features.evolution import judging, reports, sweeps
from app.features.evolution.schemas import (
    ContentAnalyticsSchema,
    RevisionEffectSchema,
    ShortageSchema,
    TrialSchema,
)

cursor_option = click.option("--cursor", help="The `next` of the page before.")
course_option = click.option("--course", "course_id", metavar="ID")


@click.group("content")
def command() -> None:
    """Produce lessons and sweep for weak ones. A running server or worker does the work."""


@command.command()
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


@command.command("reviews")
@course_option
@cursor_option
@org_option
def list_reviews(org: str | None, **query: str | None) -> None:
    """List the runs that wait for a person."""
    with reading(org) as (db, actor):
        print_json(page_of(RunSchema)().dump(reviews.list_reviews(db, actor, query)))


@command.command()
@click.argument("workflow_id")
@org_option
def drafts(workflow_id: str, org: str | None) -> None:
    """Show a run's drafts, with their scores and flags."""
    with reading(org) as (db, actor):
        print_json(DraftsSchema().dump(reviews.read_drafts(db, actor, workflow_id)))


@command.command()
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


@command.command()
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


@command.command()
@click.argument("workflow_id")
@click.option("--reason")
@org_option
def rollback(workflow_id: str, reason: str | None, org: str | None) -> None:
    """Undo a package's latest publication."""
    with writing(org) as (db, actor):
        decisions.roll_back(db, actor, workflow_id, reason)
    click.echo("Rolled back.")


@command.command()
@click.option("--days", type=click.IntRange(1, 3650), help="How far back to look.")
@org_option
def sweep(days: int | None, org: str | None) -> None:
    """Look for weak activities now. Prints the workflow's id."""
    with writing(org) as (db, actor):
        workflow_id = sweeps.start_sweep(db, actor, days)
    click.echo(workflow_id)


@command.command()
@course_option
@cursor_option
@org_option
def analytics(org: str | None, **query: str | None) -> None:
    """Show each activity's figures and verdict."""
    with reading(org) as (db, actor):
        print_json(page_of(ContentAnalyticsSchema)().dump(reports.list_analytics(db, actor, query)))


@command.command()
@course_option
@cursor_option
@org_option
def shortages(org: str | None, **query: str | None) -> None:
    """Show the skills that lack questions or lessons."""
    with reading(org) as (db, actor):
        print_json(page_of(ShortageSchema)().dump(reports.list_shortages(db, actor, query)))


@command.command()
@course_option
@cursor_option
@org_option
def effects(org: str | None, **query: str | None) -> None:
    """Show the dropout before and after each revision that had no trial."""
    with reading(org) as (db, actor):
        page = reports.list_revision_effects(db, actor, query)
        print_json(page_of(RevisionEffectSchema)().dump(page))


@command.command()
@course_option
@cursor_option
@org_option
def trials(org: str | None, **query: str | None) -> None:
    """Show the trials of revisions, with their figures and verdicts."""
    with reading(org) as (db, actor):
        print_json(page_of(TrialSchema)().dump(reports.list_trials(db, actor, query)))


@command.command("stop-trial")
@click.argument("workflow_id")
@click.option("--keep", type=click.Choice(["old", "new"]), required=True)
@org_option
def stop_trial(workflow_id: str, keep: str, org: str | None) -> None:
    """End a trial, and give one version to all learners."""
    with writing(org) as (db, actor):
        judging.stop_trial(db, actor, workflow_id, keep)
    click.echo("Stopped.")
