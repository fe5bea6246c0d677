"""The sheets of an XLSX file, with each cell as its author sees it."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any

from app.core.errors import Invalid, Refusal, TooLarge
from app.exchange.files import ImportLimits, Remark, megabytes
from app.exchange.tables.cells import BLANK, Cell, Grid

LAST_EXCEL_ROW = 1_048_576
# Excel writes a character that XML cannot carry, such as a carriage return, as _x000D_.
# A NUL stays as it is written, since PostgreSQL cannot store one.
ESCAPED_CONTROL = re.compile("_x(?!0000)(00[01][0-9A-F])_")

# They concern features that are lost on saving, and nothing is saved here.
warnings.filterwarnings("ignore", module="openpyxl")


class Workbook:
    def __init__(self, data: bytes, limits: ImportLimits) -> None:
        import openpyxl  # slow to load, and most processes never read a workbook

        # An empty cell left of a filled or styled one costs time but no bytes, so count them too.
        self._cells_left = limits.import_max_entries * limits.import_max_columns
        with _as_refusal():
            parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
            # zipfile never unpacks more than a part declares, so the declared sizes can be trusted.
            if sum(part.file_size for part in parts) > limits.import_max_unpacked_bytes:
                most = megabytes(limits.import_max_unpacked_bytes)
                raise TooLarge(f"The workbook unpacks to more than {most}. Split it.")
            self._book = openpyxl.load_workbook(
                io.BytesIO(data), read_only=True, data_only=True, keep_links=False
            )
        self.notes = [
            Remark(f"sheet {sheet.title}", "The sheet is hidden, so it was not read.")
            for sheet in self._book.worksheets
            if sheet.sheet_state != "visible"
        ]
        if any(part.filename.startswith("xl/media/") for part in parts):
            self.notes.append(Remark("workbook", "Pictures in a workbook are not imported."))

    def grids(self) -> dict[str, Grid]:
        shown = (sheet for sheet in self._book.worksheets if sheet.sheet_state == "visible")
        return {sheet.title: self._grid(sheet) for sheet in shown}

    def _grid(self, sheet: Any) -> Grid:
        with _as_refusal():
            sheet.reset_dimensions()  # some programs declare too few rows
            for number, row in enumerate(sheet.iter_rows(), 1):
                self._cells_left -= len(row) or 1
                if self._cells_left < 0 or number > LAST_EXCEL_ROW:
                    raise TooLarge("The workbook has too many cells. Copy the table to a new one.")
                cells = [BLANK if cell.value is None else _shown(cell) for cell in row]
                if any(cell.text for cell in cells):
                    yield number, cells


@contextmanager
def _as_refusal() -> Iterator[None]:
    """openpyxl has no error of its own for a damaged file: it raises whatever it runs into."""
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        raise Invalid(
            "The file is damaged, or is not an XLSX workbook. Save it as XLSX."
        ) from error


def _shown(cell: Any) -> Cell:
    value = cell.value
    if cell.data_type == "e":
        return Cell(str(value), "error")
    if isinstance(value, str):
        text = ESCAPED_CONTROL.sub(lambda code: chr(int(code[1], 16)), value)
        return Cell(text.replace("\r\n", "\n").strip())
    if isinstance(value, bool):
        return Cell(str(value).upper())
    if isinstance(value, date | time | timedelta):
        return Cell(str(value).removesuffix(" 00:00:00"), "date")
    return Cell(_numeral(value, cell.number_format or ""), "number")


def _numeral(value: float, style: str) -> str:
    """Excel keeps 007 as 7, 50% as 0.5 and 3/4 as 0.75, each with a format that shows it so."""
    number = Decimal(str(value) if isinstance(value, int) else f"{value:.15g}")
    if style.endswith("%"):
        return f"{(number * 100).normalize():f}%"
    if "?/" in style:
        return str(Fraction(number).limit_denominator(1000))
    if padded := re.fullmatch(r"(0+)(?:\.(0+))?", style):
        whole, _, decimals = f"{number:f}".partition(".")
        decimals = decimals.ljust(len(padded[2] or ""), "0")
        return f"{whole.zfill(len(padded[1]))}.{decimals}".rstrip(".")
    return f"{number:f}"
