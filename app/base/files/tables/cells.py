"""A cell, a row and a table, whichever kind of file they came from."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, NamedTuple

from app.base.files.basics import Remark, Unreadable, quoted
from engines.messages import Message


class Cell(NamedTuple):
    text: str
    """The text as the spreadsheet program shows it."""
    kind: Literal["text", "number", "date", "error", "formula"] = "text"
    value: Decimal | None = None
    """A number before its format rounded it."""
    html: str = ""
    """Set only if part of the text is underlined, which plain text cannot show."""


BLANK = Cell("")

NOT_AS_TYPED = {
    "error": Message("cell_error", "The {column} cell holds the spreadsheet error {text}."),
    "date": Message(
        "cell_became_date",
        "The spreadsheet turned the {column} cell into a date or time ({text}). "
        "Format the column as Text and type it again.",
    ),
    "formula": Message(
        "cell_without_result",
        "The {column} cell holds a formula with no result ({text}). "
        "Open the file in a spreadsheet program and save it again.",
    ),
}


@dataclass(frozen=True, slots=True)
class Row:
    where: str
    cells: dict[str, Cell]
    """The filled cells, by the name that the layout gives to their column."""
    headings: dict[str, str]
    unknown: dict[int, str]
    """The first few texts in columns that the layout does not know, by position."""
    fault: str | None = None

    def __getitem__(self, column: str) -> str:
        """A cell's text. Raises Unreadable if the spreadsheet has changed what was typed."""
        if self.fault:
            raise Unreadable(self.fault)
        cell = self.cell(column)
        if problem := NOT_AS_TYPED.get(cell.kind):
            raise Unreadable(problem.format(column=quoted(self.headings[column]), text=cell.text))
        return cell.text

    def cell(self, column: str) -> Cell:
        return self.cells.get(column, BLANK)


@dataclass
class Table:
    sheet: str
    headings: dict[str, str]
    """Each column that was found, with its heading as written."""
    rows: list[Row] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)
    left_out: list[Remark] = field(default_factory=list)
    """Rows that are not data, such as a row that only numbers the columns."""
