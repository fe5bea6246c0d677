import click

from app.base.workflows import service
from app.base.workflows.states import Status
from app.cli.common import org_option, print_json, reading, writing
from app.core.paging import page_of
from app.pipeline.monitoring import lookup, reports, schemas

type_option = click.option("--type", "kind", help="Such as evidence_processing.")


@click.group("workflows")
def command() -> None:
    """List, inspect, resume and cancel workflows."""


@command.command("list")
@click.option("--status", type=click.Choice([status.value for status in Status]))
@type_option
@click.option("--limit", type=click.IntRange(1, 1000), default=50, show_default=True)
@click.option("--cursor")
@org_option
def list_(status: str, kind: str, limit: int, cursor: str, org: str | None) -> None:
    """List workflows, newest first."""
    query = {"status": status, "type": kind, "limit": limit, "cursor": cursor}
    with reading(org) as (db, actor):
        print_json(page_of(schemas.WorkflowSchema)().dump(lookup.list_workflows(db, actor, query)))


@command.command()
@click.argument("workflow_id")
@org_option
def status(workflow_id: str, org: str | None) -> None:
    """Show a workflow's status and steps."""
    with reading(org) as (db, actor):
        print_json(schemas.WorkflowReportSchema().dump(reports.status(db, actor, workflow_id)))


@command.command()
@click.argument("workflow_id")
@org_option
def logs(workflow_id: str, org: str | None) -> None:
    """Show a workflow's log, with stack traces."""
    with reading(org) as (db, actor):
        for line in reports.logs(db, actor, workflow_id):
            click.echo(f"{line.timestamp:%Y-%m-%d %H:%M:%S} {line.level:5} {line.message}")
            if line.trace:
                click.echo(line.trace)


@command.command()
@click.argument("workflow_id")
@org_option
def resume(workflow_id: str, org: str | None) -> None:
    """Resume a failed workflow from the step that failed."""
    with writing(org) as (db, actor):
        step = service.resume(db, actor, workflow_id)
    click.echo(f"Resumed from '{step}'.")


@command.command()
@type_option
@org_option
def requeue(kind: str | None, org: str | None) -> None:
    """Resume every failed workflow."""
    with writing(org) as (db, actor):
        count = service.resume_all(db, actor, {"type": kind} if kind else {})
    click.echo(f"Resumed {count}.")


@command.command()
@click.argument("workflow_id")
@org_option
def cancel(workflow_id: str, org: str | None) -> None:
    """Cancel an unfinished workflow."""
    with writing(org) as (db, actor):
        warning = service.cancel(db, actor, workflow_id)
    click.echo(f"Cancelled. {warning}" if warning else "Cancelled.")


@command.command()
@click.argument("workflow_id")
@org_option
def restart(workflow_id: str, org: str | None) -> None:
    """Finish a submission whose workflow was cancelled."""
    with writing(org) as (db, actor):
        step = service.restart(db, actor, workflow_id)
    click.echo(f"Restarted from '{step}'.")
