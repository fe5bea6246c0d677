"""Converts a bank, with no database."""

import json
from typing import IO

import click

from app.base.files.basics import ImportLimits
from app.cli.files import file_argument, read_file
from app.cli.questions.options import format_option
from app.core.settings import Settings
from app.features.exchange.banks.bank import Destination
from app.features.exchange.banks.formats import read_bank


@click.command()
@file_argument
@format_option
@click.option("--course", default="", help="The course they are for: each gets ids of its own.")
def convert(file: IO[bytes], format: str | None, course: str) -> None:
    """Print a bank or a paper as JSON, with what was skipped and why. Needs no database."""
    name, data = read_file(file)
    bank = read_bank(data, name, format, Destination(course), Settings.load().of(ImportLimits))
    click.echo(json.dumps(bank.as_json(), ensure_ascii=False, indent=2).encode())
