"""Copies a course."""

import click

from app.cli.common import org_option, print_json, writing
from app.core.fields import load
from app.features.course_files.listing import CourseSummarySchema
from app.features.school_year.courses import copy_course
from app.features.school_year.schemas import CopySchema


@click.command()
@click.argument("course_id")
@click.argument("new_id")
@click.option("--title", help="By default, the original's.")
@org_option
def copy(course_id: str, new_id: str, title: str | None, org: str | None) -> None:
    """Copy a course without its dates and classes. Homework and exams become drafts."""
    given = load(CopySchema(), {"id": new_id} | ({"title": title} if title else {}))
    with writing(org) as (db, actor):
        copied = copy_course(db, actor, course_id, given)
    print_json(CourseSummarySchema().dump(copied))
