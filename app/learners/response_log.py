"""Reads a response log: CSV, plain or gzipped, with one row per answer in the order given."""

import csv
import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from pathlib import Path

from app.core.errors import Invalid
from engines.evidence import Evidence

COLUMNS = ("student_id", "item_id", "skill_ids", "correct")
DELIMITERS = ",;\t|"
# Exports often put a title and a date above the header.
LINES_SEARCHED_FOR_HEADER = 20
WORDS_FOR_OUTCOMES = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}


@dataclass(slots=True)
class Response:
    line: int
    student_id: str
    evidence: Evidence


def read_responses(path: Path) -> Iterator[Response]:
    """One row at a time. Such logs have no times, so every answer has full weight."""
    try:
        with path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            yield from _responses(io.TextIOWrapper(stream, encoding="utf-8-sig", newline=""))
    except Invalid as fault:
        raise Invalid(f"{path.name}: {fault.message}") from None
    except UnicodeDecodeError:
        raise Invalid(f"{path.name} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise Invalid(f"{path.name} cannot be read: {error}.") from None


def _responses(lines: Iterator[str]) -> Iterator[Response]:
    header_line, delimiter, header = _find_header(lines)
    wanted = itemgetter(*map(header.index, COLUMNS))
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    found = False
    try:
        for row in rows:
            if not any(map(str.strip, row)):
                continue
            if len(row) > len(header) and any(map(str.strip, row[len(header) :])):
                raise ValueError(f"it has {len(row)} cells, and the header has {len(header)}")
            student_id, item_id, skill_ids, correct = wanted(row + [""] * (len(header) - len(row)))
            evidence = Evidence(_id(item_id, "item_id"), _skills(skill_ids), _outcome(correct), 1.0)
            yield Response(header_line + rows.line_num, _id(student_id, "student_id"), evidence)
            found = True
    except UnicodeDecodeError:
        raise
    except (ValueError, csv.Error) as error:
        raise Invalid(f"line {header_line + rows.line_num}: {error}.") from None
    if not found:
        raise Invalid("there are no answers under the header.")


def _find_header(lines: Iterator[str]) -> tuple[int, str, list[str]]:
    """Its line number, the delimiter that splits it into our columns, and the column names."""
    missing = list(COLUMNS)
    for number, line in enumerate(islice(lines, LINES_SEARCHED_FOR_HEADER), 1):
        for delimiter in DELIMITERS:
            names = [_column_name(cell) for cell in line.split(delimiter)]
            if twice := [column for column in COLUMNS if names.count(column) > 1]:
                raise Invalid(f"line {number}: there are two columns named {twice[0]}.")
            missing = min(missing, [column for column in COLUMNS if column not in names], key=len)
            if not missing:
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                return number, delimiter, list(map(_column_name, cells))
    raise Invalid(
        f"the header must name the columns {', '.join(COLUMNS)}; {missing[0]} is missing."
    )


def _column_name(cell: str) -> str:
    return "_".join(cell.strip().strip('"').lower().split())


def _id(cell: str, column: str) -> str:
    if not (text := cell.strip()):
        raise ValueError(f"{column} is empty")
    return plain_id(text)


def plain_id(text: str) -> str:
    """Statistics packages write the id 7 as 7.0, and it is still the same one."""
    whole = text.removesuffix(".0")
    return sys.intern(whole if whole.isdigit() else text)


@lru_cache(maxsize=4096)
def _skills(cell: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(plain_id(part.strip()) for part in cell.split(";") if part.strip()))


@lru_cache(maxsize=256)
def _outcome(cell: str) -> float:
    text = cell.strip().lower()
    try:
        outcome = float(text.replace(",", "."))
    except ValueError:
        outcome = WORDS_FOR_OUTCOMES.get(text, -1.0)
    if not 0 <= outcome <= 1:
        raise ValueError(f"correct must be 0, 1 or a share between them, not {cell[:40]!r}")
    return outcome
