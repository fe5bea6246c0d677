"""Reads a response log: CSV, plain or gzipped, with one row per answer in the order given."""

import csv
import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice
from operator import itemgetter
from typing import IO, cast

from app.core.errors import Invalid, TooLarge
from engines.evidence import Evidence
from engines.messages import Message

COLUMNS = ("student_id", "item_id", "skill_ids", "correct")
DELIMITERS = ",;\t|"
# Exports often put a title and a date above the header.
LINES_SEARCHED_FOR_HEADER = 20
# Where the number of lines is limited: the longest, and the most that they may average.
LONGEST_LINE, CHARACTERS_PER_LINE = 65_536, 200
WORDS_FOR_OUTCOMES = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}


@dataclass(slots=True)
class Response:
    line: int
    student_id: str
    evidence: Evidence


class _FaultyRow(Invalid):
    """Its message does not name the line yet."""


def read_responses(file: IO[bytes], name: str, most_lines: int | None = None) -> Iterator[Response]:
    """One row at a time. Such logs have no times, so every answer has full weight."""
    try:
        peekable = io.BufferedReader(cast(io.RawIOBase, file))
        zipped = peekable.peek(2).startswith(b"\x1f\x8b")
        stream = gzip.GzipFile(fileobj=peekable) if zipped else peekable
        with peekable, io.TextIOWrapper(stream, encoding="utf-8-sig", newline="") as text:
            yield from _responses(_lines(text, most_lines) if most_lines else text)
    except Invalid as fault:
        raise Invalid(
            Message("log_problem", "{name}: {problem}", name=name, problem=fault.message)
        ) from None
    except UnicodeDecodeError:
        problem = Message(
            "log_not_utf8", "{name} is not UTF-8 text. Save it as 'CSV UTF-8'.", name=name
        )
        raise Invalid(problem) from None
    except (OSError, EOFError, zlib.error) as error:
        problem = Message(
            "log_unreadable", "{name} cannot be read: it is damaged or cut short.", name=name
        )
        raise Invalid(problem) from error


def _lines(text: IO[str], most: int) -> Iterator[str]:
    """A small gzipped file can hold any amount of text, so it is counted as it is unpacked."""
    room = most * CHARACTERS_PER_LINE
    for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE), ""), 1):
        room -= len(line)
        if len(line) == LONGEST_LINE:
            raise Invalid(
                Message(
                    "log_line_too_long",
                    "line {line} is longer than {most:,} characters.",
                    line=number,
                    most=LONGEST_LINE,
                )
            )
        if number > most or room < 0:
            raise TooLarge(
                Message(
                    "log_too_large",
                    "A log holds at most {lines:,} lines and {characters:,} characters. "
                    "Split it by student.",
                    lines=most,
                    characters=most * CHARACTERS_PER_LINE,
                )
            )
        yield line


def _responses(lines: Iterator[str]) -> Iterator[Response]:
    header_line, delimiter, header = _find_header(lines)
    wanted = itemgetter(*map(header.index, COLUMNS))
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    found = False
    try:
        for row in rows:
            if not any(map(str.strip, row)):
                continue
            student_id, item_id, skill_ids, correct = wanted(_padded(row, len(header)))
            evidence = Evidence(_id(item_id, "item_id"), _skills(skill_ids), _outcome(correct), 1.0)
            yield Response(header_line + rows.line_num, _id(student_id, "student_id"), evidence)
            found = True
    except _FaultyRow as fault:
        raise _at_line(header_line + rows.line_num, fault.message) from None
    except csv.Error as error:
        problem = Message("log_not_csv", "it is not valid CSV; check its quotation marks")
        raise _at_line(header_line + rows.line_num, problem) from error
    if not found:
        raise Invalid(Message("log_empty", "there are no answers under the header."))


def _at_line(line: int, problem: str) -> Invalid:
    return Invalid(
        Message("log_line_problem", "line {line}: {problem}.", line=line, problem=problem)
    )


def _padded(row: list[str], width: int) -> list[str]:
    if len(row) > width and any(map(str.strip, row[width:])):
        raise _FaultyRow(
            Message(
                "log_too_many_cells",
                "it has {cells} cells, and the header has {columns}",
                cells=len(row),
                columns=width,
            )
        )
    return row + [""] * (width - len(row))


def _find_header(lines: Iterator[str]) -> tuple[int, str, list[str]]:
    """Its line number, the delimiter that splits it into our columns, and the column names."""
    missing = list(COLUMNS)
    for number, line in enumerate(islice(lines, LINES_SEARCHED_FOR_HEADER), 1):
        for delimiter in DELIMITERS:
            names = [_column_name(cell) for cell in line.split(delimiter)]
            if twice := [column for column in COLUMNS if names.count(column) > 1]:
                raise _at_line(
                    number,
                    Message(
                        "log_column_twice", "there are two columns named {column}", column=twice[0]
                    ),
                )
            missing = min(missing, [column for column in COLUMNS if column not in names], key=len)
            if not missing:
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                return number, delimiter, list(map(_column_name, cells))
    raise Invalid(
        Message(
            "log_column_missing",
            "the header must name the columns {columns}; {column} is missing.",
            columns=", ".join(COLUMNS),
            column=missing[0],
        )
    )


def _column_name(cell: str) -> str:
    return "_".join(cell.strip().strip('"').lower().split())


def _id(cell: str, column: str) -> str:
    if not (text := cell.strip()):
        raise _FaultyRow(Message("log_cell_empty", "{column} is empty", column=column))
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
        raise _FaultyRow(
            Message(
                "log_bad_outcome",
                "correct must be 0, 1 or a share between them, not {cell!r}",
                cell=cell[:40],
            )
        )
    return outcome
