"""Backs up the embedded database, or moves it to PostgreSQL."""

from pathlib import Path

import click

from app.cli.common import start
from app.operations import copies


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Copy the embedded database to a new FILE. The server can keep running."""
    copies.back_up(start(), file)
    click.echo(f"Backed up to {file} ({file.stat().st_size:,} bytes).")


@click.command()
@click.argument("url", envvar="QUIZLOOP_MOVE_TO")
def move(url: str) -> None:
    """Copy the embedded database into the empty PostgreSQL database at URL.

    Stop the server first. The embedded database is left as it is. To keep a password off the
    command line, put the URL in QUIZLOOP_MOVE_TO.
    """
    rows = copies.move(start(), url)
    click.echo(f"Moved {rows:,} rows. Set DATABASE_URL to that URL and start quizloop again.")
