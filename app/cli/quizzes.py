import time
from typing import Any

import click

from app.base.workflows.states import LEASED, Status
from app.cli.common import org_option, print_json, reading, writing
from app.features.marking import schemas
from app.features.marking.analysis import analyse_quiz
from app.features.marking.regrade import list_changes, start_regrade
from app.pipeline.monitoring import lookup

POLL_SECONDS = 0.3


@click.group("quizzes")
def command() -> None:
    """Regrade and analyse quizzes."""


@command.command()
@click.argument("quiz_id")
@click.option("--dry-run", is_flag=True, help="Only say whose scores would change.")
@click.option("--no-wait", is_flag=True, help="Print the workflow's id and leave.")
@org_option
def regrade(quiz_id: str, dry_run: bool, no_wait: bool, org: str | None) -> None:
    """Regrade by today's keys, and print the scores that changed. A worker must be running."""
    with writing(org) as (db, actor):
        workflow_id = start_regrade(db, actor, quiz_id, dry_run=dry_run)
    if no_wait:
        click.echo(workflow_id)
        return
    click.echo(f"Waiting for a worker to finish {workflow_id}. Ctrl-C leaves it running.", err=True)
    output = _wait_for(workflow_id, org)
    with reading(org) as (db, actor):
        changes = list_changes(db, actor, workflow_id, {"limit": output["changed"] + 1}).items
    print_json(output | {"changes": schemas.ScoreChangeSchema(many=True).dump(changes)})


@command.command()
@click.argument("quiz_id")
@click.option("--class", "class_id", metavar="ID", help="Only this class's submissions.")
@click.option("--attempts", type=click.Choice(["first", "last", "all"]), default="first")
@org_option
def analyse(quiz_id: str, class_id: str | None, attempts: str, org: str | None) -> None:
    """Print a quiz's item analysis."""
    with reading(org) as (db, actor):
        analysis = analyse_quiz(db, actor, quiz_id, {"class_id": class_id, "attempts": attempts})
    print_json(schemas.AnalysisSchema().dump(analysis))


def _wait_for(workflow_id: str, org: str | None) -> dict[str, Any]:
    while True:
        with reading(org) as (db, actor):
            workflow = lookup.need_workflow(db, actor, workflow_id)
        if workflow.output_data:
            return workflow.output_data
        if workflow.status not in (Status.PENDING, *LEASED):
            cause = workflow.error_message or ""
            raise click.ClickException(f"The regrade is {workflow.status}. {cause}")
        time.sleep(POLL_SECONDS)
