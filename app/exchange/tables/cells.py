"""A cell, a row and a table, whichever kind of file they came from."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from app.exchange.files import Remark, Unreadable


class Cell(NamedTuple):
    text: str
    kind: Literal["text", "number", "date", "error"] = "text"


BLANK = Cell("")

# The rows of a sheet that hold anything, each with its number.
Grid = Iterator[tuple[int, list[Cell]]]


@dataclass(frozen=True, slots=True)
class Row:
    where: str
    cells: dict[str, Cell]
    """The filled cells, by the name that the layout gives to their column."""
    fault: str | None = None

    def __getitem__(self, column: str) -> str:
        """A cell's text, provided that it is still what its author typed."""
        if self.fault:
            raise Unreadable(self.fault)
        text, kind = self.cells.get(column, BLANK)
        if kind == "error":
            raise Unreadable(f"The {column} cell holds the spreadsheet error {text}.")
        if kind == "date":
            raise Unreadable(
                f"The spreadsheet turned the {column} cell into a date or time ({text}). "
                "Format the column as Text and type it again."
            )
        return text


@dataclass
class Table:
    sheet: str
    headings: dict[str, str]
    """Each column that was found, with its heading as written."""
    rows: list[Row] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)
