"""What the answer cell of a question sheet says about the row's options."""

import re

from app.base.files.basics import Unreadable, quoted, tidy
from app.base.files.tables.cells import Row
from app.base.files.tables.layout import heading_slug, slug
from app.features.exchange.banks.sheet_layout import LETTERS, VERDICTS
from app.features.exchange.ids import caseless
from engines.messages import Message

LIST = re.compile(r"\s(?:and|và)\s|[\s,;|&)]+|(?<=[^\W\d])[-/.]", re.IGNORECASE)
# The a) of "a) Đ b) S".
STATEMENT_LABEL = re.compile(r"(?<!\w)[a-j1-9]\s*[).:-]\s*(?=[đdstf])", re.IGNORECASE)
# How the templates of Kahoot, Quizizz and Blooket head their time column.
QUIZ_GAME = ("time limit (sec", "time in seconds")

LABEL_OR_TEXT = Message(
    "sheet_key_label_or_text",
    "The answer {key} is the label of one option and the text of another. "
    "Write “option {label}” or “option {other}”.",
)
NOT_AN_OPTION = Message(
    "sheet_key_not_an_option", "The answer {key} is not one of the row's options."
)
LETTER_WITHOUT_OPTIONS = Message(
    "sheet_letter_without_options", "The answer is {key}, but no column headed A, B, … is filled."
)
OPTIONS_NOT_RECOGNISED = Message(
    "sheet_options_not_recognised",
    "The answer {key} seems to name an option in columns that were not recognised. "
    "Put the options in columns headed A, B, C, … If there are none, add a type column.",
)
VERDICTS_MISSING = Message(
    "sheet_verdicts_missing", "The answer needs a T or F (or Đ or S) for each statement."
)
NOT_A_VERDICT = Message("sheet_not_a_verdict", "{word} is neither true nor false.")


class AnswerCell:
    def __init__(self, row: Row, options: dict[str, str]) -> None:
        """`options` are the row's filled ones, by letter."""
        self._row, self._options, self._key = row, options, row["answer"]
        self._numbered = heading_slug(row.headings.get("option A", "")).endswith("1")
        time = row.headings.get("time", "").lower()
        self._is_always_a_position = self._numbered and time.startswith(QUIZ_GAME)

    def named(self) -> list[str]:
        """The letters of the options that it names, by label or by their text."""
        by_label, by_text = self.labelled(), self._by_text()
        if by_label and self._is_always_a_position:
            return by_label
        # Under lettered headings, a lone letter is a label even if an option reads "a".
        is_label = len(self._key) == 1 and self._key.isupper() and not self._numbered
        if by_text and len(by_label) > 1:  # the segment AC, not options A and C
            return by_text[:1]
        if by_label and by_text and by_label[0] not in by_text and not is_label:
            key = quoted(self._key)
            raise Unreadable(LABEL_OR_TEXT.format(key=key, label=by_label[0], other=by_text[0]))
        if not (named := by_label or by_text[:1]):
            raise Unreadable(NOT_AN_OPTION.format(key=quoted(self._key)))
        return named

    def labelled(self) -> list[str]:
        key = re.sub(r"(?i)^(?:option|choice|đáp án|phương án)\s*", "", self._key)
        if self._is_always_a_position:  # Where the comma is a decimal mark, 1,3 is stored as 1.3.
            key = key.replace(".", ",")
        labels = [label.upper() for label in LIST.split(key) if label]
        if len(labels) == 1 and key.isupper() and len(set(labels[0])) == len(labels[0]):
            labels = list(labels[0])
        if self._numbered:
            numbers = {str(place): letter for place, letter in enumerate(LETTERS, 1)}
            labels = [numbers.get(label, label) for label in labels]
        return labels if self._options.keys() >= set(labels) else []

    def has_verdicts(self) -> bool:
        """Whether it calls each option true or false, and does not name one."""
        if len(self._options) < 2 or self.labelled() or self._by_text():
            return False
        words = self._verdict_words()
        return len(words) == len(self._options) and all(slug(word) in VERDICTS for word in words)

    def verdicts(self) -> list[str]:
        """The answer's true or false word for each option."""
        if len(words := self._verdict_words()) != len(self._options):
            raise Unreadable(VERDICTS_MISSING)
        return words

    def refuse_if_options_are_missing(self) -> None:
        """Reject an answer such as 2 if it may name an option under an unknown heading."""
        if len(self._key) == 1 and self._key in LETTERS:
            raise Unreadable(LETTER_WITHOUT_OPTIONS.format(key=self._key))
        options = self._possible_options()[: len(LETTERS)]
        labels = {*map(str, range(len(options) + 1)), *LETTERS[: len(options)]}
        names_one = labels.issuperset(LIST.split(self._key.upper())) or self._key in options
        if options and names_one and not self._row["tolerance"]:
            raise Unreadable(OPTIONS_NOT_RECOGNISED.format(key=quoted(self._key)))

    def _possible_options(self) -> list[str]:
        """Unknown cells that stand side by side, or else the parts of one that holds a list."""
        cells = self._row.unknown
        if beside := [text for at, text in cells.items() if cells.keys() & {at - 1, at + 1}]:
            return beside
        lists = (re.split("[|;\n]", text, maxsplit=len(LETTERS)) for text in cells.values())
        return next(([part.strip() for part in parts] for parts in lists if len(parts) > 1), [])

    def _by_text(self) -> list[str]:
        options, value = self._options.items(), self._row.cell("answer").value
        values = {letter: self._row.cell(f"option {letter}").value for letter in self._options}
        return (
            [letter for letter, text in options if text == self._key]
            or [letter for letter, text in options if caseless(text) == caseless(self._key)]
            or [letter for letter in values if value is not None and values[letter] == value]
        )

    def _verdict_words(self) -> list[str]:
        key = tidy(self._key).replace("Ð", "Đ")  # The Icelandic letter, which looks the same.
        labels = "".join(label[0].upper() for label in STATEMENT_LABEL.findall(key))
        if labels in (LETTERS[: len(self._options)], "123456789"[: len(self._options)]):
            key = STATEMENT_LABEL.sub(" ", key)
        words = [word for word in LIST.split(key) if word]
        return list(words[0]) if len(words) == 1 and slug(key) not in VERDICTS else words


def is_true(word: str) -> bool:
    if slug(word) not in VERDICTS:
        raise Unreadable(NOT_A_VERDICT.format(word=quoted(word)))
    return VERDICTS[slug(word)] == "true"


def is_vietnamese_verdict(word: str) -> bool:
    return slug(word) in ("dung", "d", "sai", "s")
