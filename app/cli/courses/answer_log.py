"""Writes a course's answers to a file."""

from typing import IO

import click

from app.cli.common import org_option, reading
from app.cli.files import output_argument
from app.learners.log_export import export_log


@click.command()
@click.argument("course_id")
@output_argument
@org_option
def answers(course_id: str, output: IO[bytes], org: str | None) -> None:
    """Write a course's answers, without names, as the log that `quizloop evaluate` reads."""
    with reading(org) as (db, actor):
        log = export_log(db, actor, course_id)
    output.writelines(log)
