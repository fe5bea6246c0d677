"""What the commands that import and export files share."""

from pathlib import Path
from typing import IO

import click

from app.base.files.basics import File, ImportLimits, read_limited
from app.core.settings import Settings

file_argument = click.argument("file", type=click.File("rb"))
output_argument = click.argument("output", type=click.File("wb", lazy=True), default="-")
preview_option = click.option("--preview", is_flag=True, help="Show the result, but store nothing.")


def read_file(file: IO[bytes]) -> File:
    name = Path(getattr(file, "name", "")).name
    return File(name, read_limited(file, Settings.load().of(ImportLimits)))


def table_format(output: IO[bytes]) -> str:
    return "xlsx" if getattr(output, "name", "").lower().endswith(".xlsx") else "csv"
