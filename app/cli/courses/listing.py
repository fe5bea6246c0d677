"""Lists courses."""

import click

from app.cli.common import org_option, print_json, reading
from app.core.paging import page_of
from app.features.course_files import listing
from app.features.course_files.listing import CourseSummarySchema


@click.command("list")
@click.option("--cursor")
@org_option
def list_(cursor: str | None, org: str | None) -> None:
    """List courses, 1,000 at a time."""
    with reading(org) as (db, actor):
        page = listing.list_courses(db, actor, {"cursor": cursor, "limit": 1000})
    print_json(page_of(CourseSummarySchema)().dump(page))
