"""Questions in a CSV or XLSX sheet, one to a row."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import partial

from app.exchange.banks import entries
from app.exchange.banks.entries import ONE, Answer, Entry, Form
from app.exchange.banks.markup import Markup
from app.exchange.banks.sheet_layout import LAYOUT, LETTERS, TYPES, VERDICTS
from app.exchange.files import ImportLimits, Remark, Unreadable, quoted
from app.exchange.ids import same
from app.exchange.tables.cells import BLANK, Row, Table
from app.exchange.tables.layout import bare
from app.exchange.tables.reading import read_tables
from engines.grading.numerals import read_number

LIST = re.compile(r"\s(?:and|và)\s|[\s,;|&)]+|(?<=[^\W\d])[-/.]", re.IGNORECASE)


def read_sheet(data: bytes, limits: ImportLimits, locale: str) -> Iterator[Entry | Remark]:
    for table in read_tables(data, LAYOUT, limits):
        yield from table.notes
        is_vietnamese = bare(table.headings["question"]).startswith(("cauhoi", "noidung"))
        point_may_group = is_vietnamese or read_number("1.000", locale) != 1
        for row in table.rows:
            yield Entry(row.where, partial(_question, table, row, point_may_group))


def _question(table: Table, row: Row, point_may_group: bool, entry: Entry, markup: Markup) -> Form:
    if not row["question"]:
        raise Unreadable("The question cell is empty.")
    entry.source_id = row["id"]
    entry.category = (row["skill"],) if row["skill"] else ()
    return RowReader(table, row, point_may_group, markup).form() | {
        "title": row["title"],
        "text": markup.markdown(row["question"], "plain"),
        "points": entries.number(row["points"].replace(",", ".") or "1"),
        "feedback": markup.markdown(row["feedback"], "plain"),
        "tags": [tag.strip() for tag in re.split("[,;|]", row["tags"]) if tag.strip()],
        **({"scheme": "_".join(row["scheme"].lower().split())} if row["scheme"] else {}),
    }


class RowReader:
    def __init__(self, table: Table, row: Row, point_may_group: bool, markup: Markup) -> None:
        self._row, self._point_may_group = row, point_may_group
        self._text = partial(markup.markdown, style="plain")
        self._key = row["answer"]
        self._options = {letter: text for letter in LETTERS if (text := row[f"option {letter}"])}
        self._numbered = table.headings.get("option A", "").endswith("1")

    def form(self) -> Form:
        kind = self._kind()
        if kind == "essay":
            return {"type": kind, "guidance": self._text(self._row["guidance"] or self._key)}
        if kind == "matching":
            return entries.matching([self._pair(option) for option in self._options.values()])
        if kind == "ordering":
            return self._ordering()
        if not self._key:
            raise Unreadable("The answer cell is empty, so the question has no key.")
        if kind in ("numeric", "short_text"):
            if self._options:
                raise Unreadable(f"A {kind} question has no options. Use the answer cell alone.")
            return self._numeric() if kind == "numeric" else self._short_text()
        if kind == "true_false" and not self._options:
            in_vietnamese = bare(self._key) in ("dung", "d", "sai", "s")
            labels = ("Đúng", "Sai") if in_vietnamese else ("True", "False")
            return entries.true_false(_verdict(self._key), labels=labels)
        if kind == "statements" or (kind == "true_false" and len(self._options) > 2):
            return self._statements()
        return self._choice(kind)

    def _kind(self) -> str:
        if written := self._row["type"]:
            if written.lower() == "multiple_choice":
                return "multiple_choice"
            if bare(written) not in TYPES:
                raise Unreadable(f"{quoted(written)} is not a question type. See the template.")
            return TYPES[bare(written)]
        if self._options:
            return "choice"
        if same(self._key) in ("true", "false", "đúng", "sai"):
            return "true_false"
        if len(self._key) == 1 and self._key in LETTERS:
            raise Unreadable(f"The answer is {self._key}, but no column headed A, B, … is filled.")
        is_code = re.match(r"0\d", self._key)
        is_number = all(read_number(key, "en") is not None for key in self._alternatives())
        return "numeric" if self._row["tolerance"] or (is_number and not is_code) else "short_text"

    def _choice(self, kind: str) -> Form:
        right = set(self._named())
        if kind in ("choice", "single_choice") and len(right) > 1:
            if kind == "single_choice":
                raise Unreadable("A single_choice question has one key. Is it multiple_choice?")
            kind = "multiple_choice"
        options = [
            self._part(letter, letter in right) | {"credit": self._credit(letter)}
            for letter in self._options
        ]
        form = {"type": "single_choice" if kind == "choice" else kind, "options": options}
        is_weighted = kind == "multiple_choice" and any(option["credit"] for option in options)
        return form | ({"scheme": "weighted"} if is_weighted else {})

    def _part(self, letter: str, correct: bool) -> Form:
        feedback = self._text(self._row[f"feedback {letter}"]) or None
        return {"text": self._text(self._options[letter]), "correct": correct, "feedback": feedback}

    def _credit(self, letter: str) -> Decimal | None:
        if not (written := self._row[f"credit {letter}"]):
            return None
        return entries.percent(written.removesuffix("%")) * (1 if "%" in written else 100)

    def _named(self) -> list[str]:
        """The letters of the options that the answer cell names, by label or by their text."""
        by_label = self._labelled()
        by_text = [letter for letter, text in self._options.items() if text == self._key] or [
            letter for letter, text in self._options.items() if same(text) == same(self._key)
        ]
        # Under lettered headings, a lone letter is a label even if an option reads "a".
        is_label = len(self._key) == 1 and self._key.isupper() and not self._numbered
        if by_text and len(by_label) > 1:  # the segment AC, not options A and C
            return by_text[:1]
        if by_label and by_text and by_label[0] not in by_text and not is_label:
            raise Unreadable(
                f"The answer {quoted(self._key)} is the label of one option and the text of "
                f"another. Write “option {by_label[0]}” or “option {by_text[0]}”."
            )
        if not (named := by_label or by_text[:1]):
            raise Unreadable(f"The answer {quoted(self._key)} is not one of the row's options.")
        return named

    def _labelled(self) -> list[str]:
        key = re.sub(r"(?i)^(?:option|choice|đáp án|phương án)\s*", "", self._key)
        labels = [label.upper() for label in LIST.split(key) if label]
        if len(labels) == 1 and key.isupper() and len(set(labels[0])) == len(labels[0]):
            labels = list(labels[0])
        if self._numbered:
            numbers = {str(place): letter for place, letter in enumerate(LETTERS, 1)}
            labels = [numbers.get(label, label) for label in labels]
        return labels if self._options.keys() >= set(labels) else []

    def _statements(self) -> Form:
        words = [word for word in LIST.split(self._key) if word]
        if len(words) == 1 and bare(self._key) not in VERDICTS:
            words = list(words[0])
        if len(words) != len(self._options):
            raise Unreadable("The answer needs a T or F (or Đ or S) for each statement.")
        verdicts = zip(self._options, map(_verdict, words), strict=True)
        return {"type": "statements", "statements": [self._part(*each) for each in verdicts]}

    def _ordering(self) -> Form:
        order = self._labelled() if self._key else list(self._options)
        if sorted(order) != list(self._options):
            raise Unreadable("The answer must name each option once, in the right order.")
        return {"type": "ordering", "items": [self._text(self._options[each]) for each in order]}

    def _pair(self, option: str) -> tuple[str, str]:
        prompt, arrow, match = option.partition("->" if "->" in option else "→")
        if not arrow:
            raise Unreadable(f"Write the pair {quoted(option)} as prompt -> match.")
        return self._text(prompt), self._text(match)

    def _alternatives(self) -> list[str]:
        """`a | b` accepts either, but the bars of `|x|` and `P(A|B)` belong to the answer."""
        keys = [key.strip() for key in self._key.split("|")]
        stand_alone = all(key and key.count("(") == key.count(")") for key in keys)
        return keys if stand_alone else [self._key]

    def _short_text(self) -> Form:
        # In a sheet a star is a times sign, not a wildcard.
        keys = (key.replace("*", r"\*") for key in self._alternatives())
        return entries.short_text(Answer(key, ONE) for key in keys)

    def _numeric(self) -> Form:
        number = partial(entries.number, point_may_group=self._may_group("answer"))
        tolerance = self._row["tolerance"].lstrip("±")
        margin = entries.margin(tolerance, point_may_group=self._may_group("tolerance"))
        answers = []
        for key in self._alternatives():
            low, dots, high = key.partition("..")
            span = {"min": number(low), "max": number(high)} if dots else {"value": number(key)}
            answers.append(span if dots else span | margin)
        return {"type": "numeric", "answers": answers}

    def _may_group(self, column: str) -> bool:
        """A workbook's numbers come with their value; only typed text can be read in two ways."""
        return self._point_may_group and self._row.cells.get(column, BLANK).kind == "text"


def _verdict(word: str) -> bool:
    if bare(word) not in VERDICTS:
        raise Unreadable(f"{quoted(word)} is neither true nor false.")
    return VERDICTS[bare(word)] == "true"
