"""A cell whose text has parts that are raised, lowered or underlined."""

from collections.abc import Iterable
from html import escape
from itertools import groupby
from typing import NamedTuple

from app.base.files.superscripts import lowered, raised
from app.base.files.tables.cells import Cell


class Look(NamedTuple):
    shift: int = 0
    """Above zero for raised text, and below zero for lowered text."""
    underlined: bool = False


PLAIN = Look()


class TextRun(NamedTuple):
    text: str
    look: Look = PLAIN


def text_cell(runs: Iterable[TextRun]) -> Cell:
    parts = [
        TextRun(_shifted("".join(run.text for run in alike), look.shift), look)
        for look, alike in groupby(runs, key=lambda run: run.look)
    ]
    text = "".join(part.text for part in parts).strip()
    # Underlining matters only on part of a cell. On a whole cell, it is a link or decoration.
    if len({part.look.underlined for part in parts if part.text.strip()}) < 2:
        return Cell(text)
    return Cell(text, html="".join(map(_html, parts)))


def _shifted(text: str, shift: int) -> str:
    text = text.replace("\r\n", "\n")
    if not shift or not text.strip():
        return text
    return raised(text) if shift > 0 else lowered(text)


def _html(run: TextRun) -> str:
    html = escape(run.text, quote=False).replace("\n", "<br>")
    return f"<u>{html}</u>" if run.look.underlined else html
