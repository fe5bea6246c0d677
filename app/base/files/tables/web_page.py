"""The tables of a web page as one sheet. School systems export these under the name `.xls`."""

import re
from collections.abc import Iterator, Mapping

from lxml import etree

from app.base.files.basics import ImportLimits
from app.base.files.tables.cells import Cell
from app.base.files.tables.formulas import unguard
from app.base.files.tables.rich_text import PLAIN, Look, TextRun, text_cell
from app.base.files.tables.workbook import Budget, Line, Sheet, TooWide, Workbook
from app.core.errors import Invalid, TooLarge
from engines.messages import Message

STARTS_AS_PAGE = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+|<!--(?:(?!-->).)*+-->\s*+)*+"
    r"<(?:(?P<whole>!doctype\s+html|html|head|meta|body|style|title|link)|table|div|center|p|h\d)\b",
    re.IGNORECASE | re.DOTALL,
)
BREAKS = {"br", "p", "div", "li"}
UNSEEN = {"script", "style", "template"}
LOOKS = {"sup": Look(shift=1), "sub": Look(shift=-1), "u": Look(underlined=True)}
STYLE = re.compile(r"vertical-align: ?(su[pb])|underline")
CHUNK = 65_536
MOST_RUNS = 20_000
NO_TABLE = Message(
    "page_without_table",
    "This is a web page with no table in it. "
    "Open it in a spreadsheet program, and save it as XLSX.",
)


def is_whole_page(text: str) -> bool:
    start = STARTS_AS_PAGE.match(text[:CHUNK])
    return bool(start and start["whole"])


def is_web_page(text: str) -> bool:
    """Whether the text is a whole web page, or a fragment of one that has a table."""
    return is_whole_page(text) or bool(STARTS_AS_PAGE.match(text[:CHUNK]) and _has("table", text))


def read_web_page(text: str, budget: Budget, limits: ImportLimits) -> Workbook:
    if not _has("table", text):
        raise Invalid(NO_TABLE)
    lines = _lines(text, PageReader(budget, limits))
    return Workbook([Sheet("", lines)], has_pictures=_has("img", text))


def _has(tag: str, text: str) -> bool:
    return bool(re.search(rf"<{tag}\b", text, re.IGNORECASE))


def _lines(text: str, reader: "PageReader") -> Iterator[Line]:
    parser = etree.HTMLParser(target=reader)  # type: ignore[arg-type]
    for start in range(0, len(text), CHUNK):
        parser.feed(text[start : start + CHUNK])
        yield from reader.lines
        reader.lines.clear()
    parser.close()
    yield from reader.lines


class PageReader:
    """Takes the parser's events, so that no tree is built."""

    def __init__(self, budget: Budget, limits: ImportLimits) -> None:
        self.lines: list[Line] = []
        self._budget, self._limits = budget, limits
        self._number, self._width, self._position = 0, 0, 0
        self._cells: dict[int, Cell] = {}
        self._covered_until: dict[int, int] = {}
        """For each column, the last row that a cell from above reaches."""
        self._runs: list[TextRun] | None = None
        self._looks: list[Look | None] = [PLAIN]
        """The look of each open element, or None if its text is not shown."""

    def start(self, tag: str, given: Mapping[str, str]) -> None:
        outer = self._looks[-1]
        self._looks.append(None if tag in UNSEEN or outer is None else _look(tag, given, outer))
        if len(self._looks) > self._limits.import_max_depth or len(self._runs or ()) > MOST_RUNS:
            raise TooLarge(
                Message("page_too_complex", "The web page is too complex. Save it as XLSX.")
            )
        if tag == "table":
            self._covered_until.clear()
        elif tag == "tr":
            self.close()
            self._number += 1
        elif tag in ("td", "th"):
            self._end_cell()
            self._start_cell(_span(given.get("colspan")), _span(given.get("rowspan")))
        elif tag in BREAKS and self._runs:
            self._runs.append(TextRun("\n"))

    def data(self, text: str) -> None:
        if self._runs is not None and (look := self._looks[-1]) is not None:
            self._runs.append(TextRun(re.sub(r"[ \t\n\f]+", " ", text), look))

    def end(self, tag: str) -> None:
        self._looks = self._looks[:-1] or [PLAIN]
        if tag in ("td", "th"):
            self._end_cell()

    def close(self) -> None:
        """Ends the row. The parser also calls this at the end of the page."""
        self._end_cell()
        self.lines.append(Line(self._number, self._cells, self._width))
        self._cells, self._width = {}, 0

    def _start_cell(self, columns: int, rows: int) -> None:
        self._position = self._width
        while self._covered_until.get(self._position, -1) >= self._number:
            self._position += 1
            self._budget.spend(1)
        self._width, self._runs = self._position + columns, []
        if rows > 1:
            covered = range(self._position, min(self._width, self._limits.import_max_columns))
            self._budget.spend(len(covered))
            self._covered_until |= dict.fromkeys(covered, self._number + rows - 1)

    def _end_cell(self) -> None:
        if self._runs and (cell := text_cell(self._runs)).text:
            if self._position >= self._limits.import_max_columns:
                raise TooWide(self._number, self._limits)
            lines = (" ".join(line.split()) for line in cell.text.split("\n"))
            self._cells[self._position] = cell._replace(text=unguard("\n".join(lines)))
        self._runs = None


def _look(tag: str, given: Mapping[str, str], outer: Look) -> Look:
    style = STYLE.search(given.get("style", "")) if tag in ("span", "font") else None
    return LOOKS.get(style[1] or "u", outer) if style else LOOKS.get(tag, outer)


def _span(written: str | None) -> int:
    digits = re.match(r"\s*([0-9]{1,9})", written or "")
    return max(1, int(digits[1])) if digits else 1
