"""Writes questions as GIFT."""

from typing import IO

import click

from app.base.files.basics import File, Remark
from app.cli.common import org_option, reading
from app.cli.files import output_argument
from app.features.exchange.exports import bank_gift, quiz_gift


@click.command()
@click.argument("quiz_id")
@output_argument
@org_option
def export(quiz_id: str, output: IO[bytes], org: str | None) -> None:
    """Write a quiz as GIFT, and list what differs in Moodle."""
    with reading(org) as (db, actor):
        _write_gift(output, *quiz_gift(db, actor, quiz_id))


@click.command("export-bank")
@click.argument("course_id")
@output_argument
@org_option
def export_bank(course_id: str, output: IO[bytes], org: str | None) -> None:
    """Write every question of a course as GIFT, and list what differs in Moodle."""
    with reading(org) as (db, actor):
        _write_gift(output, *bank_gift(db, actor, course_id))


def _write_gift(output: IO[bytes], gift: File, notes: list[Remark]) -> None:
    output.write(gift.data)
    for note in notes:
        click.echo(f"{note.where}: {note.reason}", err=True)
