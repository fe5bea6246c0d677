"""Imports a roster."""

from typing import IO

import click

from app.cli.common import org_option, print_json, writing
from app.cli.files import file_argument, preview_option, read_file
from app.features.exchange.roster_import import import_roster
from app.features.exchange.schemas import ImportedRosterSchema


@click.command()
@click.argument("class_id")
@file_argument
@click.option("--url", required=True, help="Where students reach quizloop; login links start so.")
@preview_option
@org_option
def roster(class_id: str, file: IO[bytes], url: str, preview: bool, org: str | None) -> None:
    """Add the students of a spreadsheet. New ones get a login link, shown only now."""
    with writing(org) as (db, actor):
        imported = import_roster(db, actor, class_id, read_file(file), url, preview=preview)
    print_json(ImportedRosterSchema().dump(imported))
