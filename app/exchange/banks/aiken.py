"""The Aiken format: a question, options lettered from A, and a line such as `ANSWER: B`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from textwrap import dedent

from app.exchange.banks.entries import Entry, Form
from app.exchange.banks.markup import Markup
from app.exchange.files import Unreadable, quoted, text_of, tidy

OPTION = re.compile(r"\s*\(?([A-Za-z]) ?(?:\)|\.(?![A-Za-z]\.))(.*)")
# Typists set short options side by side, with tabs or runs of spaces between them.
NEXT_OPTION = re.compile(r"(?:\t|(?<=\s\s))(?=[B-Z][.)]\s)")
KEY = re.compile(
    r"\s*(?:(?:correct )?answers?|ans|key|đáp án(?: đúng)?|dap an)\s*[:：](.*)", re.IGNORECASE
)
FEEDBACK = re.compile(
    r"\s*(?:feedback|explanation|giải thích|lời giải|hướng dẫn giải)\s*:(.*)", re.IGNORECASE
)
LETTERS = re.compile(r"[A-Z](?:(?:\s*[,;&]\s*|\s+(?:(?:AND|VÀ)\s+)?)[A-Z])*\b[.)]?")


@dataclass
class Typed:
    """One question's lines, sorted as they arrive."""

    line: int
    stem: list[str] = field(default_factory=list)
    letters: list[str] = field(default_factory=list)
    options: list[list[str]] = field(default_factory=list)
    key: str | None = None
    feedback: list[str] = field(default_factory=list)

    def add_option(self, line: str) -> None:
        for part in NEXT_OPTION.split(line.strip()):
            if option := OPTION.match(part):
                self.letters.append(option[1])
                self.options.append([option[2]])

    def start_options_again(self) -> None:
        """What looked like options, as "A. Lincoln" or a list a, b, c does, was the question."""
        for letter, lines in zip(self.letters, self.options, strict=True):
            self.stem.append(f"{letter}." + "\n".join(lines))
        self.letters, self.options = [], []

    def read(self, entry: Entry, markup: Markup) -> Form:
        if not self.stem:
            raise Unreadable("There is no question before this line.")
        if not self.options:
            raise Unreadable(f"{quoted(self.stem[0])} is not followed by options A, B, …")
        letters = [letter.upper() for letter in self.letters]
        if letters != [chr(ord("A") + place) for place in range(len(letters))]:
            raise Unreadable(f"Its options are lettered {quoted(', '.join(letters))}, not A, B, …")
        right = self._right(letters)
        options = [
            {"text": markup.markdown("\n".join(lines), "plain"), "correct": letter in right}
            for letter, lines in zip(letters, self.options, strict=True)
        ]
        return {
            "type": "single_choice" if len(right) == 1 else "multiple_choice",
            "text": markup.markdown(dedent("\n".join(self.stem)), "plain"),
            "options": options,
            "feedback": entry.feedback(markup, "\n".join(self.feedback), "plain"),
        }

    def _right(self, letters: list[str]) -> set[str]:
        if not self.key:
            raise Unreadable("It has no key. Add a line such as ANSWER: B after its options.")
        key = self.key.upper().lstrip("(")
        repeated = OPTION.match(key)  # ANSWER: B) Paris
        named = key if LETTERS.fullmatch(key) else repeated[1] if repeated else "?"
        right = set(re.findall(r"\b[A-Z]\b", named))
        if not right or not right <= set(letters):
            raise Unreadable(f"The key {quoted(self.key)} is not the letter of one of its options.")
        return right


def read_aiken(data: bytes) -> Iterator[Entry]:
    for typed in _questions(text_of(data)):
        yield Entry(f"line {typed.line}", typed.read)


def _questions(text: str) -> Iterator[Typed]:
    typed: Typed | None = None
    for number, line, after_blank, upcoming in _lines(text):
        if typed and _starts_anew(typed, line, after_blank, upcoming):
            yield typed
            typed = None
        typed = typed or Typed(number)
        _add(typed, line)
    if typed:
        yield typed


def _lines(text: str) -> Iterator[tuple[int, str, bool, str]]:
    """Each filled line, whether a blank precedes it, and the letter of the next option after it."""
    lines = text.split("\n")
    landmarks = (
        (index, option[1] if option else "")
        for index, line in enumerate(lines)
        if (option := OPTION.match(line)) or _labelled(KEY, line) is not None
    )
    ahead, letter = -1, ""
    for index, line in enumerate(lines):
        if ahead <= index:
            ahead, letter = next((each for each in landmarks if each[0] > index), (len(lines), ""))
        if line.strip():
            yield index + 1, line, not lines[index - 1].strip(), letter


def _labelled(label: re.Pattern[str], line: str) -> str | None:
    """What follows a label such as `Đáp án:`, however its accents were typed."""
    if ":" not in line and "：" not in line:
        return None
    found = label.match(tidy(line))
    return found[1].strip() if found else None


def _starts_anew(typed: Typed, line: str, after_blank: bool, upcoming: str) -> bool:
    if _labelled(FEEDBACK, line) is not None and typed.options:
        return False
    if typed.key is not None:
        return not typed.feedback or after_blank or (upcoming == "A" and line[:1].isdigit())
    if _labelled(KEY, line) is not None:
        return after_blank and not typed.stem
    if option := OPTION.match(line):
        return bool(typed.options) and after_blank and option[1] == typed.letters[0]
    if typed.options and not after_blank:
        # Either an option runs on, or the ANSWER line is missing and this is the next question.
        return len(typed.options) > 1 and upcoming == typed.letters[0]
    return after_blank


def _add(typed: Typed, line: str) -> None:
    option = OPTION.match(line)
    if typed.options and (feedback := _labelled(FEEDBACK, line)) is not None:
        typed.feedback.append(feedback)
    elif typed.key is None and (key := _labelled(KEY, line)) is not None:
        typed.key = key
    elif typed.feedback:
        typed.feedback.append(line)
    elif option and (typed.options or option[1] in "Aa"):
        if option[1] == "A" and (len(typed.letters) == 1 or typed.letters[:1] == ["a"]):
            typed.start_options_again()
        typed.add_option(line)
    elif typed.options:
        typed.options[-1].append(line.strip())
    else:
        typed.stem.append(line)
