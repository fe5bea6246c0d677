"""Reads CSV: as a stream of rows, or as a workbook with one sheet."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import compress, islice

from app.base.files.basics import ImportLimits
from app.base.files.tables.cells import Cell
from app.base.files.tables.formulas import unguard
from app.base.files.tables.layout import ROWS_ABOVE_HEADER, Layout
from app.base.files.tables.workbook import Line, Sheet, TooWide, Workbook
from app.core.errors import Invalid, TooLarge
from engines.messages import Message

SEPARATORS = ",;\t|"
# Excel pads a row with separators up to its last used column, and a quoted text holds them too.
MOST_SEPARATORS_IN_A_ROW = 100_000


class MalformedCsv(Invalid):
    def __init__(self, number: int, line: int) -> None:
        problem = Message(
            "csv_row_unreadable",
            "Row {number} cannot be read. A cell that starts with a quotation mark must end with "
            "one, and those inside it must be doubled. A cell holds at most {most:,} characters.",
            number=number,
            most=csv.field_size_limit(),
        )
        super().__init__(problem, {"row": number})
        self.line = line


def split_rows(
    lines: Iterable[str], separator: str, *, strict: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Yield each row, even an empty one, with the number of the line on which it ends."""
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    count = 0
    try:
        for row in rows:
            count += 1
            yield rows.line_num, row
    except csv.Error:
        raise MalformedCsv(count + 1, rows.line_num) from None


def read_delimited(text: str, layout: Layout, limits: ImportLimits) -> Workbook:
    separator = max(SEPARATORS, key=lambda each: _most_columns(text, each, layout, limits))
    return Workbook([Sheet("", _lines(text, separator, limits))])


def _most_columns(text: str, separator: str, layout: Layout, limits: ImportLimits) -> int:
    """Count the headings that a separator reveals. Counting commas would be misled by `2,75`."""
    most = 0
    with suppress(Invalid, TooLarge):
        lines = _lines(text[:65536], separator, limits, strict=False)
        for line in islice(lines, ROWS_ABOVE_HEADER + 1):
            most = max(most, len(layout.candidates(line.cells)))
    return most


def _lines(
    text: str, separator: str, limits: ImportLimits, *, strict: bool = True
) -> Iterator[Line]:
    number = separators = 0

    def source() -> Iterator[str]:
        """Yield the lines, but stop before the csv module makes a list of millions of cells."""
        nonlocal separators
        for line in re.finditer(r"[^\n]*+\n|[^\n]++", text):
            separators += line[0].count(separator)
            if separators > MOST_SEPARATORS_IN_A_ROW:
                raise TooWide(number + 1, limits)
            yield line[0]

    for number, (_, row) in enumerate(split_rows(source(), separator, strict=strict), 1):
        separators = 0
        filled = ((at, unguard(row[at].strip())) for at in compress(range(len(row)), row))
        if cells := {at: Cell(cell) for at, cell in filled if cell}:
            yield Line(number, cells, len(row))
