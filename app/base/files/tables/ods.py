"""The sheets of an OpenDocument spreadsheet, which stores each cell's text as it is shown."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from app.base.files.basics import ImportLimits
from app.base.files.kinds import HAS_PASSWORD
from app.base.files.tables.archive import Archive, Element, attributes_of, elements, name_of
from app.base.files.tables.cells import Cell
from app.base.files.tables.number_formats import number_cell
from app.base.files.tables.rich_text import PLAIN, Look, TextRun, text_cell
from app.base.files.tables.workbook import Line, Sheet, Workbook
from app.core.errors import Invalid

CELLS = ("table-cell", "covered-table-cell")
MANIFEST = "META-INF/manifest.xml"
MOST_SPACES = 100


@dataclass(slots=True)
class StoredRow:
    """A row as the file stores it: once, with how often it and each of its cells is repeated."""

    numbers: range
    cells: list[tuple[range, Cell]] = field(default_factory=list)
    width: int = 0


def read_ods(data: bytes, limits: ImportLimits) -> Workbook:
    archive = Archive(data, limits)
    if MANIFEST in archive.names and b"encryption-data" in archive.read(MANIFEST):
        raise Invalid(HAS_PASSWORD)
    reader = OdsReader(Workbook(has_pictures=archive.has_folder("Pictures/")), limits)
    for name, element in elements(archive.read("content.xml"), whole={"style", *CELLS}):
        reader.handle(name, element)
    return reader.workbook


class OdsReader:
    def __init__(self, workbook: Workbook, limits: ImportLimits) -> None:
        self.workbook, self._limits = workbook, limits
        self._looks: dict[str, Look] = {}
        self._hiding_styles: set[str] = set()
        self._rows: list[StoredRow] = []
        self._row, self._column = StoredRow(range(1)), 0

    def handle(self, name: str, element: Element) -> None:
        given = attributes_of(element)
        if name == "style":
            self._add_style(given.get("name", ""), element)
        elif name == "table":
            self._start_sheet(given)
        elif name == "table-row":
            first, count = self._row.numbers.stop, int(given.get("number-rows-repeated", 1))
            self._row, self._column = StoredRow(range(first, first + count)), 0
        elif name in CELLS:
            self._add_cell(element, given, is_covered=name == "covered-table-cell")

    def _add_style(self, name: str, style: Element) -> None:
        given = {key: value for part in style for key, value in attributes_of(part).items()}
        if given.get("display") == "false":
            self._hiding_styles.add(name)
        height = given.get("text-position", "0").split()[0].removesuffix("%")
        shift = {"super": 1, "sub": -1}.get(height) or round(float(height))
        self._looks[name] = Look(shift, given.get("text-underline-style", "none") != "none")

    def _start_sheet(self, given: Mapping[str, str]) -> None:
        self._rows, self._row = [], StoredRow(range(1))
        is_hidden = given.get("style-name") in self._hiding_styles
        sheet = Sheet(given.get("name", ""), self._lines(self._rows), is_hidden)
        self.workbook.sheets.append(sheet)

    def _add_cell(self, element: Element, given: Mapping[str, str], *, is_covered: bool) -> None:
        start, row = self._column, self._row
        self._column += max(1, int(given.get("number-columns-repeated", 1)))
        if not is_covered and (cell := self._cell(element, given)).text:
            if not row.cells:
                self._rows.append(row)
            row.cells.append((range(start, self._column), cell))
            row.width = max(self._column, start + int(given.get("number-columns-spanned", 1)))

    def _cell(self, element: Element, given: Mapping[str, str]) -> Cell:
        runs: list[TextRun] = []
        for paragraph in element.iterfind("{*}p"):
            runs += [*self._runs(paragraph, PLAIN), TextRun("\n")]
        cell = text_cell(runs)
        # LibreOffice adds a value-type of its own after the standard one, to mark an error.
        match given.get("value-type"):
            case "error":
                return Cell(cell.text, "error")
            case "date" | "time":
                return Cell(given.get("date-value", cell.text).partition("T00:00")[0], "date")
            case "boolean":
                return Cell(given.get("boolean-value", cell.text).upper())
            case "float" | "percentage" | "currency":
                number = number_cell(float(given["value"]), "General")
                return number._replace(text=cell.text or number.text)
        return cell

    def _runs(self, element: Element, look: Look) -> Iterator[TextRun]:
        yield TextRun(element.text or "", look)
        for child in element:
            given = attributes_of(child)
            match name_of(child):
                case "s":
                    yield TextRun(" " * min(int(given.get("c", 1)), MOST_SPACES), look)
                case "tab":
                    yield TextRun("\t", look)
                case "line-break":
                    yield TextRun("\n", look)
                case _:
                    yield from self._runs(child, self._looks.get(given.get("style-name", ""), look))
            yield TextRun(child.tail or "", look)

    def _lines(self, rows: list[StoredRow]) -> Iterator[Line]:
        # One column more than the limit is enough for a row to be refused.
        most = self._limits.import_max_columns + 1
        for row in rows:
            cells = {at: cell for columns, cell in row.cells[:most] for at in columns[:most]}
            yield from (Line(number, cells, row.width) for number in row.numbers)
