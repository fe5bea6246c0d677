"""The sheets of an XLSX file, with each cell as its author sees it.

openpyxl is not used, because it builds an object for every style and for every empty cell, and
its streaming mode knows nothing of merged cells.
"""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from xlrd.formatting import FDT, std_format_code_types, std_format_strings
from xlsxwriter.utility import xl_cell_to_rowcol

from app.base.files.basics import ImportLimits
from app.base.files.kinds import reporting_damage
from app.base.files.tables.archive import Archive, Element, attributes_of, elements, name_of
from app.base.files.tables.cells import BLANK, Cell
from app.base.files.tables.number_formats import number_cell
from app.base.files.tables.rich_text import Look, TextRun, text_cell
from app.base.files.tables.workbook import Line, Sheet, TooWide, Workbook

LAST_COLUMN = 16_384
# Excel writes a character that XML cannot carry, such as a carriage return, as _x000D_, and the
# underscore of text that only looks like that as _x005F_. A NUL stays as it is written, since
# PostgreSQL cannot store one.
ESCAPED = re.compile("_x(?!0000)(00[01][0-9A-F]|005F)_")
SHIFTS = {"superscript": 1, "subscript": -1}
BUILT_IN_FORMATS = std_format_strings | {
    number: "yyyy-mm-dd" for number, kind in std_format_code_types.items() if kind == FDT
}


def read_xlsx(data: bytes, limits: ImportLimits) -> Workbook:
    return XlsxReader(Archive(data, limits), limits).workbook()


class XlsxReader:
    def __init__(self, archive: Archive, limits: ImportLimits) -> None:
        self._archive, self._limits = archive, limits
        self._strings: list[Cell] = []
        self._formats: list[str] = []
        self._from_1904 = False

    def workbook(self) -> Workbook:
        [main] = self._links("")["officeDocument"].values()
        links = self._links(main)
        for part in links.get("styles", {}).values():
            self._formats = _number_formats(self._archive.read(part))
        for part in links.get("sharedStrings", {}).values():
            strings = elements(self._archive.read(part), whole={"si"})
            self._strings = [_string(element) for name, element in strings if name == "si"]
        workbook = Workbook(has_pictures=self._archive.has_folder("xl/media/"))
        for name, element in elements(self._archive.read(main)):
            given = attributes_of(element)
            if name == "workbookPr" and "date1904" in given:
                self._from_1904 = given["date1904"] in ("1", "true")
            elif name == "sheet" and (sheet := links["worksheet"].get(given.get("id", ""))):
                is_hidden = given.get("state", "visible") != "visible"
                workbook.sheets.append(Sheet(given["name"], self._lines(sheet), is_hidden))
        return workbook

    def _links(self, part: str) -> dict[str, dict[str, str]]:
        """The parts of the archive that `part` refers to, by their kind and their id."""
        folder, file = posixpath.split(part)
        links: dict[str, dict[str, str]] = {}
        for name, link in elements(self._archive.read(f"{folder}/_rels/{file}.rels".lstrip("/"))):
            if name == "Relationship":
                given = attributes_of(link)
                target = posixpath.normpath(posixpath.join(folder, given["Target"])).lstrip("/")
                if target in self._archive.names:
                    links.setdefault(posixpath.basename(given["Type"]), {})[given["Id"]] = target
        return links

    def _lines(self, part: str) -> Iterator[Line]:
        with reporting_damage():
            xml = self._archive.read(part)
            merged = _merged_widths(xml)
            number, width, cells = 0, 0, dict[int, Cell]()
            for name, element in elements(xml, whole={"c"}):
                if name == "row":
                    yield Line(number, cells, max(width, merged.get(number, 0)))
                    number, width, cells = int(element.get("r") or number + 1), 0, {}
                elif name == "c":
                    letters = element.get("r", "").rstrip("0123456789")
                    position = _position(letters) if letters else width
                    if (width := position + 1) > LAST_COLUMN:
                        raise TooWide(number, self._limits)
                    if (cell := self._cell(element)).text:
                        cells[position] = cell
            yield Line(number, cells, max(width, merged.get(number, 0)))

    def _cell(self, element: Element) -> Cell:
        kind, children = element.get("t", "n"), {name_of(child): child for child in element}
        if "is" in children:
            return _string(children["is"])
        if not (value := children["v"].text if "v" in children else ""):
            is_unsolved = "f" in children and kind != "str"
            return Cell(f"={children['f'].text or ''}"[:40], "formula") if is_unsolved else BLANK
        match kind:
            case "s":
                return self._strings[int(value)]
            case "n":
                style = int(element.get("s") or 0)
                number_format = self._formats[style] if style < len(self._formats) else ""
                number = int(value) if value.isdecimal() and len(value) < 30 else float(value)
                return number_cell(number, number_format, from_1904=self._from_1904)
            case "b":
                return Cell("FALSE" if value in ("0", "false") else "TRUE")
            case "d":
                return Cell(value.partition("T00:00")[0], "date")
            case "e":
                return Cell(value, "error")
        return text_cell([TextRun(_unescaped(value))])


@lru_cache(maxsize=LAST_COLUMN)
def _position(letters: str) -> int:
    return int(xl_cell_to_rowcol(f"{letters}1")[1])


def _number_formats(styles: bytes) -> list[str]:
    """The number format of each cell style."""
    known, formats = dict(BUILT_IN_FORMATS), []
    for name, element in elements(styles):
        if name == "numFmt" and _is_in(element, "numFmts"):
            known[int(element.get("numFmtId", ""))] = element.get("formatCode", "")
        elif name == "xf" and _is_in(element, "cellXfs"):
            formats.append(known.get(int(element.get("numFmtId", "0")), ""))
    return formats


def _is_in(element: Element, name: str) -> bool:
    parent = element.getparent()
    return parent is not None and name_of(parent) == name


def _merged_widths(sheet: bytes) -> dict[int, int]:
    """How far each row's merged cells reach. They are listed after the rows."""
    widths: dict[int, int] = {}
    if b"mergeCell" in sheet:
        for name, element in elements(sheet):
            if name == "mergeCell":
                first, _, last = element.get("ref", "").partition(":")
                number, width = xl_cell_to_rowcol(first)[0] + 1, xl_cell_to_rowcol(last)[1] + 1
                widths[number] = max(width, widths.get(number, 0))
    return widths


def _string(element: Element) -> Cell:
    """Read a string from its text and its runs. Pronunciation guides are ignored."""
    runs = []
    for child in element:
        if name_of(child) == "t":
            runs.append(TextRun(_unescaped(child.text or "")))
        elif name_of(child) == "r":
            runs.append(_run(child))
    return text_cell(runs)


def _run(element: Element) -> TextRun:
    font = {name_of(each): each.get("val") for each in element.iterfind("{*}rPr/*")}
    look = Look(SHIFTS.get(font.get("vertAlign") or "", 0), font.get("u", "none") != "none")
    return TextRun(_unescaped(element.findtext("{*}t") or ""), look)


def _unescaped(text: str) -> str:
    return ESCAPED.sub(lambda code: chr(int(code[1], 16)), text)
