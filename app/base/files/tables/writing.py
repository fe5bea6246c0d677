"""Tables for Excel: accents intact, numbers as numbers, and text that is never a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

import xlsxwriter

from app.base.files.tables.formulas import guard

Value = str | int | float | Decimal | None
Rows = Iterable[Sequence[Value]]


def write_table(format: str, title: str, header: Sequence[str], rows: Rows) -> bytes:
    return write_csv(header, rows) if format == "csv" else write_xlsx(title, header, rows)


def write_csv(header: Sequence[str], rows: Rows) -> bytes:
    file = io.StringIO()
    csv.writer(file).writerows(map(_csv_cell, row) for row in (header, *rows))
    # Without a byte-order mark, Excel reads the file in the computer's old code page.
    return file.getvalue().encode("utf-8-sig")


def _csv_cell(value: Value) -> Value:
    if isinstance(value, str):
        return guard(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def write_xlsx(title: str, header: Sequence[str], rows: Rows) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet(_sheet_name(title))
        # Cells formatted as Text keep 007 and 1/2 as they are typed, also when edited later.
        text = book.add_format({"num_format": "@"})
        general = book.add_format()
        heading = book.add_format({"num_format": "@", "bold": True})
        for number, row in enumerate((header, *rows)):
            for column, value in enumerate(row):
                if isinstance(value, str):
                    _write_text(sheet, number, column, value, text if number else heading)
                elif value is not None:
                    sheet.write_number(number, column, value, general)
        sheet.set_column(0, len(header) - 1, 18, text)
        sheet.freeze_panes(1, 0)
    return file.getvalue()


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for its own rich-text XML, and writes it unescaped.
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)


def _sheet_name(title: str) -> str:
    """A valid sheet name. Excel allows at most 31 characters, and forbids some."""
    return re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", title)[:31].strip("' ") or "Sheet"
