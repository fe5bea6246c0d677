from typing import IO

import click

from app.cli.common import org_option, print_json, reading, writing
from app.learners import past_responses, schemas, service, updates

course_argument = click.argument("course_id")


@click.group("learners")
def command() -> None:
    """Calibrate, replay and import learners' history."""


@command.command()
@course_argument
@click.option("--replay", is_flag=True, help="Then replay every learner under it.")
@org_option
def calibrate(course_id: str, replay: bool, org: str | None) -> None:
    """Learn afresh which of a course's questions are hard."""
    _start_update(course_id, org, calibrate=True, replay=replay)


@command.command()
@course_argument
@click.option("--student", metavar="ID", help="Only this one, at once.")
@org_option
def replay(course_id: str, student: str | None, org: str | None) -> None:
    """Compute mastery, gaps and recommendations again from the evidence."""
    if student:
        with writing(org) as (db, actor):
            page = service.replay_learner(db, actor, student, {"course_id": course_id})
        print_json(schemas.SkillMasterySchema(many=True).dump(page.items))
    else:
        _start_update(course_id, org, calibrate=False, replay=True)


@command.command("import")
@course_argument
@click.argument("log", type=click.File("rb"))
@org_option
def import_(course_id: str, log: IO[bytes], org: str | None) -> None:
    """Calibrate a course on past answers, in the columns that `quizloop evaluate` reads."""
    with reading(org) as (db, actor):
        name = click.format_filename(log.name, shorten=True)
        past = past_responses.read_log(db, actor, course_id, log, name)
    with writing(org) as (db, actor):
        started = past_responses.save_import(db, actor, past)
    print_json(schemas.ImportStartedSchema().dump(started))


def _start_update(course_id: str, org: str | None, **actions: bool) -> None:
    with writing(org) as (db, actor):
        workflow_id = updates.update_course(db, actor, course_id, **actions)
    click.echo(f"A worker will run it. To follow it: quizloop workflows status {workflow_id}")
