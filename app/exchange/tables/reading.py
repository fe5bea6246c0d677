"""The one reader of CSV and XLSX files."""

import csv
import io
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice

from app.core.errors import Invalid, TooLarge
from app.exchange.files import ImportLimits, Remark, quoted, text_of
from app.exchange.tables.cells import BLANK, Cell, Grid, Row, Table
from app.exchange.tables.formulas import unguard
from app.exchange.tables.layout import Layout
from app.exchange.tables.workbook import Workbook

ZIP = b"PK\x03\x04"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
SEPARATORS = ",;\t|"
ROWS_ABOVE_HEADER = 30


class NoHeader(Invalid):
    def __init__(self, missing: list[str]) -> None:
        headings = " and one headed ".join(map(quoted, missing))
        super().__init__(
            f"No header row was found: the table needs a column headed {headings}.",
            {"missing_columns": missing},
        )


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLD_EXCEL))


def read_tables(data: bytes, layout: Layout, limits: ImportLimits) -> list[Table]:
    """The table of a CSV file, or that of each sheet of a workbook that has one."""
    limits.check_size(data)
    if data.startswith(OLD_EXCEL):
        raise Invalid("This is an old Office file, or has a password. Save it as plain XLSX.")
    if data.startswith(ZIP):
        return _workbook_tables(Workbook(data, limits), layout, limits)
    text = text_of(data)
    separator = max(SEPARATORS, key=lambda each: _most_columns(text, each, layout))
    return [_table("", _csv_grid(text, separator), layout, limits)]


def read_table(data: bytes, layout: Layout, limits: ImportLimits) -> Table:
    """For rosters and the like, where a second sheet would be another class's."""
    table, *others = read_tables(data, layout, limits)
    if others:
        sheets = ", ".join(each.sheet for each in (table, *others))
        raise Invalid(f"Several sheets hold such a table ({sheets}). Keep the one that you mean.")
    return table


def _workbook_tables(workbook: Workbook, layout: Layout, limits: ImportLimits) -> list[Table]:
    tables, notes, refusals = [], workbook.notes, []
    grids = workbook.grids()
    for name, grid in grids.items():
        try:
            tables.append(_table(name if len(grids) > 1 else "", grid, layout, limits))
        except NoHeader as refusal:
            refusals.append(refusal)
            notes.append(Remark(f"sheet {name}", refusal.message))
        limits.check_count(sum(len(table.rows) for table in tables), "rows")
    if not tables:
        raise refusals[0] if refusals else NoHeader(layout.missing(()))
    tables[0].notes += notes
    return [table for table in tables if table.rows] or tables[:1]


def _csv_grid(text: str, separator: str, strict: bool = True) -> Grid:
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    number = 0
    try:
        for number, row in enumerate(rows, 1):
            if "".join(row).strip():
                yield number, [Cell(unguard(cell.strip())) if cell else BLANK for cell in row]
    except csv.Error as error:
        raise Invalid(
            f"Row {number + 1} cannot be read ({error}). A cell that starts with a quotation mark "
            "must end with one, and those inside it must be doubled.",
            {"row": number + 1},
        ) from None


def _most_columns(text: str, separator: str, layout: Layout) -> int:
    """The right separator is the one that shows a header; counting them is fooled by `2,75`."""
    most = 0
    with suppress(Invalid):
        for _, cells in islice(_csv_grid(text[:65536], separator, False), ROWS_ABOVE_HEADER + 1):
            most = max(most, len(layout.candidates(cells)))
    return most


def _table(sheet: str, grid: Grid, layout: Layout, limits: ImportLimits) -> Table:
    place = f"sheet {sheet}, row" if sheet else "row"
    number, header = _find_header(grid, layout, limits)
    positions = _positions(header, layout, f"{place} {number}")
    table = Table(sheet, {column: header[at].text for column, at in positions.items()})
    unused = [cell.text for at, cell in enumerate(header) if at not in positions.values()]
    if names := ", ".join(map(quoted, filter(None, unused))):
        table.notes.append(Remark(f"{place} {number}", f"Columns not used: {names}."))
    for number, cells in grid:
        if cells != header:  # long lists repeat it on every page
            table.rows.append(_row(f"{place} {number}", cells, header, positions, layout))
            limits.check_count(len(table.rows), "rows")
    return table


def _find_header(grid: Grid, layout: Layout, limits: ImportLimits) -> tuple[int, list[Cell]]:
    fewest = layout.missing(())
    for number, cells in islice(grid, ROWS_ABOVE_HEADER + 1):
        if any(cell.text for cell in cells[limits.import_max_columns :]):
            raise TooLarge(f"Row {number} has more than {limits.import_max_columns} columns.")
        missing = layout.missing(layout.candidates(cells[: limits.import_max_columns]))
        if not missing:
            return number, cells[: limits.import_max_columns]
        fewest = min(fewest, missing, key=len)
    raise NoHeader(fewest)


def _positions(header: list[Cell], layout: Layout, where: str) -> dict[str, int]:
    positions = {}
    for column, (position, *others) in layout.candidates(header).items():
        if others:
            heading = quoted(header[position].text)
            raise Invalid(f"The header ({where}) has two columns headed {heading}. Rename one.")
        positions[column] = position
    return positions


def _row(
    where: str, cells: list[Cell], header: list[Cell], positions: Mapping[str, int], layout: Layout
) -> Row:
    filled = {at: cell for at, cell in enumerate(cells) if cell.text}
    named = {column: filled[at] for column, at in positions.items() if at in filled}
    headless = [at for at in filled if at >= len(header) or not header[at].text]
    if (column := layout.runs_on) and column in named:
        after = positions[column] + 1
        if after in headless and after < len(header):
            named[column] = Cell(f"{named[column].text} {filled[after].text}")
    if headless and headless[-1] >= len(header):
        fault = (
            f"{quoted(filled[headless[-1]].text)} stands beyond the last heading. Give its column "
            "a heading or, if a cell holds the separator, put that cell in quotation marks."
        )
        return Row(where, named, fault)
    return Row(where, named)
