"""Writes a question sheet to fill in, with no database."""

from typing import IO

import click

from app.cli.files import output_argument, table_format
from app.features.exchange import templates


@click.command()
@output_argument
def template(output: IO[bytes]) -> None:
    """Write a question sheet to fill in, as OUTPUT.xlsx or OUTPUT.csv."""
    output.write(templates.template(f"questions.{table_format(output)}").data)
