"""Writes a class's results as spreadsheets."""

from typing import IO

import click

from app.cli.common import org_option, reading
from app.cli.files import output_argument, table_format
from app.features.exchange.class_sheets import gradebook_sheet, mastery_sheet
from app.features.term_marks.sheet import marks_sheet
from app.features.term_marks.terms import FIRST_TERM


@click.command()
@click.argument("class_id")
@output_argument
@org_option
def gradebook(class_id: str, output: IO[bytes], org: str | None) -> None:
    """Write a class's scores as OUTPUT.xlsx or OUTPUT.csv."""
    with reading(org) as (db, actor):
        sheet = gradebook_sheet(db, actor, class_id, table_format(output))
    output.write(sheet.data)


@click.command()
@click.argument("class_id")
@output_argument
@org_option
def mastery(class_id: str, output: IO[bytes], org: str | None) -> None:
    """Write a class's mastery of each skill as OUTPUT.xlsx or OUTPUT.csv."""
    with reading(org) as (db, actor):
        sheet = mastery_sheet(db, actor, class_id, table_format(output))
    output.write(sheet.data)


@click.command()
@click.argument("class_id")
@output_argument
@click.option("--term", default=FIRST_TERM, show_default=True, help="The term's id.")
@org_option
def marks(class_id: str, output: IO[bytes], term: str, org: str | None) -> None:
    """Write a class's term marks as OUTPUT.xlsx or OUTPUT.csv."""
    with reading(org) as (db, actor):
        sheet = marks_sheet(db, actor, class_id, term, table_format(output))
    output.write(sheet.data)
