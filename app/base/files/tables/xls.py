"""The sheets of an Excel 97-2003 file, with each cell as its author sees it."""

import io
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import olefile
import xlrd

from app.base.files.kinds import HAS_PASSWORD, reporting_damage
from app.base.files.tables.cells import Cell
from app.base.files.tables.number_formats import number_cell
from app.base.files.tables.rich_text import PLAIN, Look, TextRun, text_cell
from app.base.files.tables.workbook import Budget, Line, Sheet, Workbook
from app.core.errors import Invalid

SHIFTS = {1: 1, 2: -1}
EMPTY = (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK)
# xlrd keeps a list for each row down to the last one, which costs about as much as this much text.
COST_OF_A_ROW = 8


def read_xls(data: bytes, budget: Budget) -> Workbook:
    book = _open(data)
    # The public `Sheet.visibility` loads the whole sheet first. For a file of 42 KB with 100
    # hidden sheets, that took 5.8 seconds, and the private field takes 1 millisecond.
    sheets = [
        Sheet(name, _lines(book, index, budget), is_hidden=bool(book._sheet_visibility[index]))
        for index, name in enumerate(book.sheet_names())
    ]
    return Workbook(sheets, has_pictures=_holds_picture(data))


def _open(data: bytes) -> Any:
    # xlrd can unpack the container too, but it never returns from one whose sectors form a loop.
    with olefile.OleFileIO(io.BytesIO(data)) as container:
        stream = container.openstream("Workbook" if container.exists("Workbook") else "Book").read()
    try:
        return xlrd.open_workbook(
            file_contents=stream,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):  # xlrd tells this in no other way.
            raise Invalid(HAS_PASSWORD) from None
        raise


def _holds_picture(data: bytes) -> bool:
    """Look for the first bytes of a PNG or JPEG, because xlrd does not report pictures."""
    return b"\x89PNG\r\n" in data or b"\xff\xd8\xff\xe0" in data or b"\xff\xd8\xff\xe1" in data


def _lines(book: Any, index: int, budget: Budget) -> Iterator[Line]:
    with reporting_damage():
        sheet = book.sheet_by_index(index)
        book.unload_sheet(index)
        budget.spend(sum(COST_OF_A_ROW + sheet.row_len(row) for row in range(sheet.nrows)))
        merged: dict[int, int] = {}
        for row, _, _, width in sheet.merged_cells:
            merged[row] = max(width, merged.get(row, 0))
        for row in range(sheet.nrows):
            cells = {}
            for column, kind in enumerate(sheet.row_types(row)):
                if kind in EMPTY:
                    continue
                if (cell := _cell(book, sheet, row, column)).text:
                    cells[column] = cell
                else:
                    budget.spend(len(str(sheet.cell_value(row, column))))
            yield Line(row + 1, cells, max(sheet.row_len(row), merged.get(row, 0)))


def _cell(book: Any, sheet: Any, row: int, column: int) -> Cell:
    kind, value = sheet.cell_type(row, column), sheet.cell_value(row, column)
    if kind == xlrd.XL_CELL_TEXT:
        fonts = sheet.rich_text_runlist_map.get((row, column), [])
        return text_cell(_runs(book, value, fonts[: len(value)]))
    if kind == xlrd.XL_CELL_BOOLEAN:
        return Cell("TRUE" if value else "FALSE")
    if kind == xlrd.XL_CELL_ERROR:
        return Cell(xlrd.error_text_from_code.get(value, "#N/A"), "error")
    style = book.format_map[book.xf_list[sheet.cell_xf_index(row, column)].format_key]
    unnamed = "yyyy-mm-dd" if kind == xlrd.XL_CELL_DATE else ""
    return number_cell(value, style.format_str or unnamed, from_1904=bool(book.datemode))


def _runs(book: Any, text: str, fonts: Sequence[tuple[int, int]]) -> Iterator[TextRun]:
    """`fonts` tells where each font starts, counted in UTF-16 units."""
    units = text.replace("\0", " ").encode("utf-16-le")
    starts = [(0, PLAIN), *sorted((2 * at, _look(book.font_list[font])) for at, font in fonts)]
    for (start, look), (end, _) in pairwise([*starts, (len(units), PLAIN)]):
        yield TextRun(units[start:end].decode("utf-16-le"), look)


def _look(font: Any) -> Look:
    return Look(SHIFTS.get(font.escapement, 0), bool(font.underline_type))
