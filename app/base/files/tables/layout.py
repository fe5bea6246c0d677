"""Finding a sheet's columns by their headings, in English or Vietnamese."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence

from app.base.files.tables.cells import Cell

ROWS_ABOVE_HEADER = 30
LONGEST_HEADING = 100
ROW_NUMBER = "stt, số thứ tự, số tt, tt, no, nr, number, question number, question no"
# As in "Answer 1 - max 75 characters".
HINT = re.compile(r"\s[-–—]\s+(?:max\b|choose\b|tối đa|\d+,).*", re.IGNORECASE | re.DOTALL)


def slug(words: str) -> str:
    """`Họ và Tên (*)` as `hovaten`: without case, accents, spacing, punctuation or asides."""
    words = re.sub(r"(?<=\S)\s*\([^()]{2,}\)", "", words[:LONGEST_HEADING])
    letters = unicodedata.normalize("NFKD", words.casefold().replace("đ", "d"))
    return "".join(filter(str.isalnum, letters))


def heading_slug(heading: str) -> str:
    """The slug of a heading, without the hint that a template adds to it."""
    return slug(re.sub("#$", "number", HINT.sub("", heading[:LONGEST_HEADING])))


class Layout:
    """The columns of one kind of sheet.

    `headings` gives each column's headings, separated by commas, with the preferred one first.
    A row is the header if it has one column from each group in `required`.
    """

    def __init__(
        self,
        headings: Mapping[str, str],
        required: Sequence[Iterable[str]],
        runs_on: str | None = None,
        unused: Collection[str] = (),
    ) -> None:
        self.required = [list(group) for group in required]
        self.runs_on = runs_on
        """A column whose heading people merge over the next column as well."""
        self.unused = unused
        """Columns that are known, so that they are not mistaken for others, but not imported."""
        self._columns = {
            slug(heading): (column, rank)
            for column, names in headings.items()
            for rank, heading in enumerate(names.split(","))
        }

    def column_of(self, heading: str) -> str | None:
        known = self._columns.get(heading_slug(heading))
        return known[0] if known else None

    def candidates(self, cells: Mapping[int, Cell]) -> dict[str, list[int]]:
        """For each column, the positions of the cells that have its most preferred heading."""
        ranked: dict[str, dict[int, list[int]]] = {}
        for position, cell in cells.items():
            if known := self._columns.get(heading_slug(cell.text)):
                column, rank = known
                ranked.setdefault(column, {}).setdefault(rank, []).append(position)
        return {column: ranks[min(ranks)] for column, ranks in ranked.items()}

    def missing(self, columns: Iterable[str]) -> list[str]:
        found = set(columns)
        return [group[0] for group in self.required if found.isdisjoint(group)]
