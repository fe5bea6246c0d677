"""What the reader of each format hands over: sheets of lines, not yet matched with a layout."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from app.base.files.basics import MEGABYTE, ImportLimits
from app.base.files.tables.cells import Cell
from app.core.errors import TooLarge
from engines.messages import Message

TEXT_PER_BYTE = 50
TEXT_IN_ANY_FILE = 2 * MEGABYTE


class Line(NamedTuple):
    """One row of a sheet. Empty cells are not kept, so a far-away cell costs no more than any."""

    number: int
    cells: dict[int, Cell]
    width: int
    """How many columns it spans, with its empty and merged cells."""


class Sheet(NamedTuple):
    name: str
    lines: Iterator[Line]


@dataclass
class Workbook:
    sheets: list[Sheet] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)
    has_pictures: bool = False


class TooWide(TooLarge):
    def __init__(self, number: int, limits: ImportLimits) -> None:
        super().__init__(
            Message(
                "row_too_wide",
                "Row {number} has more than {most} columns.",
                number=number,
                most=limits.import_max_columns,
            )
        )


class OutOfProportion(TooLarge):
    def __init__(self) -> None:
        super().__init__(
            Message(
                "workbook_out_of_proportion",
                "The workbook unpacks to far more cells, text or styles than its size suggests. "
                "Copy the table to a new workbook, or save it as CSV.",
            )
        )


class Allowance:
    """The characters that a file's cells may add up to.

    A workbook stores a repeated text or row once, so its size alone does not limit them.
    """

    def __init__(self, file_size: int, limits: ImportLimits) -> None:
        in_proportion = TEXT_IN_ANY_FILE + TEXT_PER_BYTE * file_size
        self._left = min(in_proportion, limits.import_max_bytes + 1)
        self._limits = limits

    def spend(self, characters: int) -> None:
        self._left -= characters
        if self._left < 0:
            raise OutOfProportion

    def filled(self, lines: Iterable[Line]) -> Iterator[Line]:
        """The lines that hold anything, while they are within the limits."""
        for line in lines:
            if line.cells:
                if max(line.cells) >= self._limits.import_max_columns:
                    raise TooWide(line.number, self._limits)
                self.spend(sum(len(cell.html or cell.text) + 1 for cell in line.cells.values()))
                yield line
