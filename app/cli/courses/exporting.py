"""Writes a course to a file."""

from typing import IO

import click

from app.cli.common import org_option, reading
from app.cli.files import output_argument
from app.features.exchange.exports import course_yaml


@click.command()
@click.argument("course_id")
@output_argument
@org_option
def export(course_id: str, output: IO[bytes], org: str | None) -> None:
    """Write a whole course as YAML that `load` accepts."""
    with reading(org) as (db, actor):
        course = course_yaml(db, actor, course_id)
    output.write(course.data)
