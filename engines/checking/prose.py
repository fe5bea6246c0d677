"""Splits a text into sentences, each with what its heading and its neighbours say about it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engines.checking.formulas import with_signs
from engines.checking.markup import CLOSE, OPEN
from engines.checking.stance import (
    DOUBT,
    NEW_SUBJECT,
    OBJECTS,
    OTHER_RULES,
    Stance,
    any_of,
    carried,
)

LONGEST_SENTENCE = 2000
LONGEST_LEAD = 600

HEADING = re.compile(r"(#{1,6}) ")
MARKER = re.compile(r"(?:> ?)*(?:[-*+•] )?(?:(?:\d{1,3}[.)]|[a-hA-D][.)]|\(\w\)) )?")
SENTENCE_END = re.compile(
    rf"(?:(?<=[^ .][.?!])|(?<=[.?!][{CLOSE}\"')]))(?<!e\.g\.)(?<!i\.e\.) (?![=+×])"
)
STOP_IN_LATEX = re.compile(rf"(?<!\.)([.,;]){CLOSE}")
ASKS_IF_RIGHT = any_of("right|correct|true|agree|did|đúng|đồng ý")


@dataclass
class Sentence:
    text: str
    stance: Stance
    lead: str
    """Its heading, and the words that come just before it."""
    starts_item: bool = False
    is_doubted_later: bool = False


def sentences_in(text: str, stance: Stance) -> list[Sentence]:
    """`text` has been through `markup.plain`."""
    sentences: list[Sentence] = []
    # What a remark such as "This is wrong." may refer to: its paragraph, and the formulas above.
    recent: list[Sentence] = []
    for line, at_start, heading, is_item in _lines(STOP_IN_LATEX.sub(rf"{CLOSE}\1", text), stance):
        if is_item is None:
            recent = []
        for index, part in enumerate(_split(line)):
            asks = part.endswith("?") and ASKS_IF_RIGHT.search(part)
            if (DOUBT.search(part) or asks) and not NEW_SUBJECT.match(part):
                while recent:
                    recent.pop().is_doubted_later = True
            elif recent and OBJECTS.match(part):
                recent[-1].is_doubted_later = True
            if index == 0 and len(re.findall(r"[^\W\d]{3,} ", line)) > 3 and not is_item:
                recent = []
            lead = f"{sentences[-1].lead} {sentences[-1].text}" if sentences else ""
            lead = f"{heading} {lead[-LONGEST_LEAD:]}" if is_item is not None else heading
            sentences.append(
                Sentence(with_signs(part), at_start, lead, bool(is_item) and not index)
            )
            recent.append(sentences[-1])
            at_start = Stance.OPEN if OTHER_RULES.search(part) else carried(at_start, part)
    return sentences


def _lines(text: str, stance: Stance) -> Iterator[tuple[str, Stance, str, bool | None]]:
    """Each line or cell, the stance at its start, its heading, and whether it is an item.

    That is None for a heading.
    """
    sections, heading, columns = [(0, stance)], "", list[str]()
    running = introduced = stance
    for line in map(str.strip, text.split("\n")):
        if not line:
            columns = []
        elif found := HEADING.match(line):
            sections = [each for each in sections if each[0] < len(found[1])]
            heading = line[found.end() :][:LONGEST_LEAD]
            yield heading, sections[-1][1], heading, None
            running = introduced = _under(heading, sections[-1][1])
            sections.append((len(found[1]), running))
        elif line.startswith("|") and line.endswith("|") and (columns or "=" not in line):
            cells = [cell.strip() for cell in line[1:-1].split("|")]
            columns = columns or cells
            in_row = Stance.OPEN if DOUBT.search(line) else introduced
            for column, cell in zip(columns, cells, strict=False):
                yield cell, _under(column, in_row), heading, True
        else:
            marker = MARKER.match(line)
            body = line[marker.end() :] if marker else line
            is_item, in_section = body != line.lstrip("> "), sections[-1][1]
            is_formula = body.startswith(OPEN) or body[:1].isdigit()
            goes_on = is_formula or running is introduced
            at_start = introduced if is_item else running if goes_on else in_section
            yield body, at_start, heading, is_item
            running = _under(body, at_start)
            if body.endswith(":") or not (is_item or is_formula):
                # A line without maths introduces what follows it.
                introduced = running if body.endswith(":") or "=" not in body else in_section
                running = introduced


def _under(words: str, stance: Stance) -> Stance:
    return Stance.OPEN if OTHER_RULES.search(words) else carried(stance, words)


def _split(line: str) -> list[str]:
    """No sentence ends inside LaTeX. One that is longer than any real sentence is left out."""
    parts: list[str] = []
    is_in_latex = False
    for part in SENTENCE_END.split(line):
        if is_in_latex and len(parts[-1]) <= LONGEST_SENTENCE:
            parts[-1] += f" {part}"
        else:
            parts.append(part)
        if OPEN in part or CLOSE in part:
            is_in_latex = part.rfind(OPEN) > part.rfind(CLOSE)
    return [part for part in parts if len(part) <= LONGEST_SENTENCE]
