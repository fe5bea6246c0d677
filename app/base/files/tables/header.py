"""Finding the header of a sheet, among titles above it and column numbers below it."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from app.base.files.basics import quoted
from app.base.files.tables.layout import ROWS_ABOVE_HEADER, Layout
from app.base.files.tables.workbook import Line
from app.core.errors import Invalid
from engines.messages import Message


class NoHeader(Invalid):
    def __init__(self, missing: list[str]) -> None:
        first, *others = map(quoted, missing)
        needed = Message("column_headed", "a column headed {heading}", heading=first)
        for other in others:
            needed = Message(
                "columns_headed", "{first} and one headed {heading}", first=needed, heading=other
            )
        problem = Message(
            "no_header", "No header row was found: the table needs {needed}.", needed=needed
        )
        super().__init__(problem, {"missing_columns": missing})


def split_at_header(lines: Iterator[Line], layout: Layout) -> tuple[Line, Iterator[Line]]:
    """Find the header, and the lines below it. A header repeated on each page is dropped."""
    top = list(islice(lines, ROWS_ABOVE_HEADER + 2))
    start = _header_index(top[: ROWS_ABOVE_HEADER + 1], layout)
    header, end = top[start], start + 1
    if end < len(top) and _continues(header, top[end], layout):
        lower = top[end]
        known = {at: cell for at, cell in lower.cells.items() if layout.column_of(cell.text)}
        header = Line(
            header.number, lower.cells | header.cells | known, max(header.width, lower.width)
        )
        end += 1
    repeated = [line.cells for line in top[start:end]]
    return header, (line for line in chain(top[end:], lines) if line.cells not in repeated)


def numbers_the_columns(line: Line) -> bool:
    """Whether the line is `(1) (2) (3)`, as in official forms. Excel may read (1) as -1."""
    texts = [line.cells[at].text for at in sorted(line.cells)]
    numbers = [re.sub(r"[-()\[\]\s]", "", text) for text in texts]
    return len(texts) > 1 and numbers == [str(number) for number in range(1, len(texts) + 1)]


def _header_index(top: list[Line], layout: Layout) -> int:
    found = [layout.candidates(line.cells) for line in top]
    complete = [index for index, columns in enumerate(found) if not layout.missing(columns)]
    if not complete:
        raise NoHeader(min(map(layout.missing, found), key=len, default=layout.missing(())))
    # A title such as "Students" or "Name:" looks like a header of one column.
    return next((index for index in complete if len(found[index]) > 1), complete[0])


def _continues(header: Line, below: Line, layout: Layout) -> bool:
    """Whether it names the parts of a merged heading, as `Họ đệm` and `Tên` under `Họ và tên`."""
    known = {at for at, cell in below.cells.items() if layout.column_of(cell.text)}
    has_content = any(
        at not in known and layout.column_of(cell.text)
        for at, cell in header.cells.items()
        if at in below.cells
    )
    return len(known) > 1 and not known <= header.cells.keys() and not has_content
