"""The one reader of tables: CSV, XLSX, XLS, ODS and web pages."""

from collections.abc import Iterator, Mapping
from itertools import islice

from app.base.files.basics import MEGABYTE, ImportLimits, Remark, quoted, text_of
from app.base.files.kinds import kind_of, refuse_latex, reporting_damage
from app.base.files.tables.cells import Cell, Row, Table
from app.base.files.tables.delimited import read_delimited
from app.base.files.tables.header import NoHeader, numbers_the_columns, split_at_header
from app.base.files.tables.layout import Layout
from app.base.files.tables.ods import read_ods
from app.base.files.tables.web_page import is_web_page, read_web_page
from app.base.files.tables.workbook import Budget, Line, Sheet, TooWide, Workbook
from app.base.files.tables.xls import read_xls
from app.base.files.tables.xlsx import read_xlsx
from app.core.errors import Invalid
from engines.messages import Message

TEXT_PER_BYTE = 50
TEXT_IN_ANY_FILE = 2 * MEGABYTE
UNKNOWN_CELLS_KEPT = 12
LONGEST_SHEET_NAME = 100

HIDDEN = Message("sheet_hidden", "The sheet is hidden, so it was not read.")
NO_ROWS = Message("table_without_rows", "The table has a header, but no rows below it.")
COLUMN_NUMBERS = Message("row_numbers_columns", "The row only numbers the columns.")
PICTURES = Remark(
    Message("place_workbook", "workbook"),
    Message("workbook_pictures", "Pictures in a workbook are not imported."),
)
SEVERAL_TABLES = Message(
    "several_tables", "Several sheets hold such a table ({sheets}). Keep the one that you mean."
)
HEADING_TWICE = Message(
    "heading_twice", "The header ({where}) has two columns headed {heading}. Rename one."
)


def read_tables(data: bytes, layout: Layout, limits: ImportLimits) -> list[Table]:
    """The table of each sheet that has one."""
    limits.check_size(data)
    budget = Budget(min(TEXT_IN_ANY_FILE + TEXT_PER_BYTE * len(data), limits.import_max_bytes + 1))
    workbook = _open(data, layout, budget, limits)
    visible = [sheet for sheet in workbook.sheets if not sheet.is_hidden]
    notes = [Remark(sheet_place(each.name), HIDDEN) for each in workbook.sheets if each.is_hidden]
    notes += [PICTURES] if workbook.has_pictures else []
    tables: list[Table] = []
    first_error, count = None, 0
    for name, lines, _ in visible:
        shown_name = name[:LONGEST_SHEET_NAME] if len(visible) > 1 else ""
        try:
            tables.append(_table(Sheet(shown_name, _filled(lines, budget, limits)), layout, limits))
        except NoHeader as error:
            first_error = first_error or error
            notes.append(Remark(sheet_place(name), error.message))
        else:
            count += len(tables[-1].rows)
            limits.check_count(count, "rows")
    if not tables:
        if kind_of(data) == "text":
            refuse_latex(text_of(data)[:100_000])
        raise first_error or NoHeader(layout.missing(()))
    tables = [table for table in tables if table.rows] or tables[:1]
    tables[0].notes += notes
    return tables


def only_table(tables: list[Table]) -> Table:
    """Require exactly one table. In a roster, a second sheet would be another class's list."""
    if len(tables) > 1:
        raise Invalid(SEVERAL_TABLES.format(sheets=", ".join(table.sheet for table in tables)))
    return tables[0]


def read_table(data: bytes, layout: Layout, limits: ImportLimits) -> Table:
    return only_table(read_tables(data, layout, limits))


def _open(data: bytes, layout: Layout, budget: Budget, limits: ImportLimits) -> Workbook:
    kind = kind_of(data)
    if kind == "text":
        text = text_of(data)
        if is_web_page(text):
            return read_web_page(text, budget, limits)
        return read_delimited(text, layout, limits)
    with reporting_damage():
        if kind == "xls":
            return read_xls(data, budget)
        return read_ods(data, limits) if kind == "ods" else read_xlsx(data, limits)


def _filled(lines: Iterator[Line], budget: Budget, limits: ImportLimits) -> Iterator[Line]:
    """Yield the lines that are not empty, and check each against the limits."""
    for line in lines:
        if line.cells:
            if max(line.cells) >= limits.import_max_columns:
                raise TooWide(line.number, limits)
            budget.spend(sum(len(cell.html or cell.text) + 1 for cell in line.cells.values()))
            yield line


def _table(sheet: Sheet, layout: Layout, limits: ImportLimits) -> Table:
    header, lines = split_at_header(sheet.lines, layout)
    header_place = _row_place(sheet.name, header.number)
    positions = _positions(header, layout, header_place)
    table = Table(sheet.name, {column: header.cells[at].text for column, at in positions.items()})
    used = {at for column, at in positions.items() if column not in layout.unused}
    if unused := [quoted(cell.text) for at, cell in header.cells.items() if at not in used]:
        note = Message("columns_not_used", "Columns not used: {names}.", names=", ".join(unused))
        table.notes.append(Remark(header_place, note))
    for count, line in enumerate(lines, 1):
        limits.check_count(count, "rows")
        where = _row_place(sheet.name, line.number)
        if count == 1 and len(line.cells) >= len(header.cells) and numbers_the_columns(line):
            table.left_out.append(Remark(where, COLUMN_NUMBERS))
        elif not _is_only_numbered(line, header, layout):
            table.rows.append(_row(where, line, header, positions, table, layout))
    if not table.rows:
        table.notes.append(Remark(header_place, NO_ROWS))
    return table


def _positions(header: Line, layout: Layout, where: str) -> dict[str, int]:
    positions = {}
    for column, (position, *others) in layout.candidates(header.cells).items():
        if others and column not in layout.unused:
            raise Invalid(
                HEADING_TWICE.format(where=where, heading=quoted(header.cells[position].text))
            )
        positions[column] = position
    return positions


def _is_only_numbered(line: Line, header: Line, layout: Layout) -> bool:
    """Whether the line holds only a row number, as the unused rows of a printed form do."""
    if line.cells.keys() != {0} or not line.cells[0].text.isdecimal():
        return False
    return 0 not in header.cells or layout.column_of(header.cells[0].text) in (None, "number")


def _row(
    where: str, line: Line, header: Line, positions: Mapping[str, int], table: Table, layout: Layout
) -> Row:
    rest = dict(line.cells)
    named = {column: rest.pop(at) for column, at in positions.items() if at in rest}
    if (column := layout.runs_on) and column in named:
        after = positions[column] + 1
        if after in rest and after not in header.cells and after < header.width:
            named[column] = Cell(f"{named[column].text} {rest.pop(after).text}")
    unknown = {at: cell.text for at, cell in islice(rest.items(), UNKNOWN_CELLS_KEPT)}
    fault = None
    if rest and max(rest) >= header.width:
        fault = Message(
            "cell_beyond_headings",
            "{text} stands beyond the last heading. Give its column a heading or, "
            "if a cell holds the separator, put that cell in quotation marks.",
            text=quoted(rest[max(rest)].text),
        )
    return Row(where, named, table.headings, unknown, fault)


def sheet_place(name: str) -> Message:
    return Message("place_sheet", "sheet {name}", name=name[:LONGEST_SHEET_NAME])


def _row_place(sheet: str, number: int) -> Message:
    if not sheet:
        return Message("place_row", "row {number}", number=number)
    return Message("place_sheet_row", "sheet {name}, row {number}", name=sheet, number=number)
