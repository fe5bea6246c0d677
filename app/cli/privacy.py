import click

from app.cli.common import org_option, print_json, reading, writing
from app.courses.classes.access import need_student
from app.features.privacy import service


@click.group("privacy")
def command() -> None:
    """Export or erase one learner's data."""


@command.command()
@click.argument("student_id")
@org_option
def export(student_id: str, org: str | None) -> None:
    """Print everything that is held about a learner, as JSON."""
    with reading(org) as (db, actor):
        print_json(service.export(db, actor, student_id))


@command.command()
@click.argument("student_id")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@org_option
def erase(student_id: str, yes: bool, org: str | None) -> None:
    """Delete a learner's account, work, marks and history. This cannot be undone."""
    if not yes:
        with reading(org) as (db, actor):
            name = need_student(db, actor, student_id).name
        click.confirm(f"Erase {name} and all of their work?", abort=True, err=True)
    with writing(org) as (db, actor):
        erased = service.erase(db, actor, student_id)
    print_json({"erased": erased})
