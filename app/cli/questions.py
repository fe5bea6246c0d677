"""`quizloop questions`: question banks."""

import json
from typing import IO

import click

from app.core.settings import Settings
from app.exchange.banks.bank import Destination
from app.exchange.banks.formats import read_bank
from app.exchange.banks.sheet_layout import TEMPLATE
from app.exchange.files import ImportLimits, take
from app.exchange.tables.writing import write_table

format_option = click.option(
    "--format", help="gift, aiken, moodle-xml, csv or xlsx. By default, the file tells."
)


@click.group()
def command() -> None:
    """Convert and import question banks."""


@command.command()
@click.argument("file", type=click.File("rb"))
@format_option
@click.option("--course", default="", help="The course they are for: each gets ids of its own.")
@click.option("--quiz", default="", help="Likewise, the quiz.")
def convert(file: IO[bytes], format: str | None, course: str, quiz: str) -> None:
    """Print a bank as JSON, with what was skipped and why. Needs no database."""
    limits = Settings.load().of(ImportLimits)
    name = getattr(file, "name", "")
    bank = read_bank(take(file, limits), name, format, Destination(course, quiz), limits)
    click.echo(json.dumps(bank.as_json(), ensure_ascii=False, indent=2).encode())


@command.command()
@click.argument("file", type=click.File("wb", lazy=True))
def template(file: IO[bytes]) -> None:
    """Write a question sheet to fill in, as FILE.xlsx or FILE.csv."""
    format = "xlsx" if file.name.lower().endswith(".xlsx") else "csv"
    file.write(write_table(format, "Questions", *TEMPLATE))
