"""Imports a bank into a course."""

from typing import IO, Any

import click

from app.cli.common import org_option, print_json, writing
from app.cli.files import file_argument, preview_option, read_file
from app.cli.questions.options import format_option
from app.core.fields import load
from app.features.exchange.bank_import import import_bank
from app.features.exchange.schemas import BankOptions, ImportedBankSchema


@click.command("import")
@click.argument("course_id")
@file_argument
@format_option
@click.option("--quiz", "quiz_id", metavar="ID", help="The quiz to make or add to.")
@click.option("--to-bank", is_flag=True, default=None, help="Add to the bank, and make no quiz.")
@click.option("--title", help="The quiz's title. By default, the file's name.")
@click.option("--skill", help="The skill of questions that have no category or tag.")
@click.option(
    "--mode",
    metavar="draft|practice|homework|exam",
    help="For a new quiz. With no mode, times or limit, it is a draft.",
)
@click.option("--opens-at", metavar="TIME")
@click.option("--closes-at", metavar="TIME")
@click.option("--max-attempts", type=int)
@click.option("--time-limit-seconds", type=int)
@click.option("--shuffle-questions", is_flag=True, default=None)
@click.option("--show-answers", metavar="auto|always|never")
@click.option("--hold-total", is_flag=True, default=None, help="Hide the total until release.")
@preview_option
@org_option
def import_(course_id: str, file: IO[bytes], org: str | None, **given: Any) -> None:
    """Import a bank or a paper into a course. Importing it again makes no duplicates."""
    options = load(BankOptions(), {name: v for name, v in given.items() if v is not None})
    with writing(org) as (db, actor):
        imported = import_bank(db, actor, course_id, read_file(file), options)
    long_parts = () if imported.preview else ("quizzes.questions", "questions", "images")
    print_json(ImportedBankSchema(exclude=long_parts).dump(imported))
