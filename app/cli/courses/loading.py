"""Loads a course, or its skills, from a file."""

from typing import IO

import click

from app.cli.common import org_option, print_json, writing
from app.cli.files import file_argument, preview_option, read_file
from app.core.fields import BaseSchema, Id, load
from app.features.course_files import service
from app.features.course_files.listing import CourseSummarySchema
from app.features.exchange.course_file import read_course_file
from app.features.exchange.schemas import ImportedSkillsSchema
from app.features.exchange.skill_import import import_skills


@click.command("load")
@click.argument("course_id")
@file_argument
@org_option
def load_(course_id: str, file: IO[bytes], org: str | None) -> None:
    """Create or update a course from YAML or JSON: all or nothing."""
    name, data = read_file(file)
    load(BaseSchema.from_dict({"course_id": Id()})(), {"course_id": course_id})
    with writing(org) as (db, actor):
        course = read_course_file(db, name, data, is_limited=False)
        saved = service.save_course(db, actor, course_id, course)
    print_json(CourseSummarySchema().dump(saved))


@click.command()
@click.argument("course_id")
@file_argument
@preview_option
@org_option
def skills(course_id: str, file: IO[bytes], preview: bool, org: str | None) -> None:
    """Import skills and their prerequisites from a spreadsheet."""
    with writing(org) as (db, actor):
        imported = import_skills(db, actor, course_id, read_file(file), preview=preview)
    print_json(ImportedSkillsSchema().dump(imported))
