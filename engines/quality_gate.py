"""Whether a drafted activity is fit to show a reviewer, and where they should look first.

An error that is proved by computation fails it, and otherwise the scores decide. Other flags just
guide the reviewer, because a rule of thumb or a disputed key is too often wrong.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum

from engines.checking.findings import Finding
from engines.share import Share

CATCH_ALL = re.compile(
    r"\b(?:all|none|both|neither) of (?:the above|these|them)\W*$"
    r"|\b(?:tất cả|cả \w+|không có|không)\b.{0,30}"
    r"(?:(?:đáp án|phương án|ý)(?: nào)?(?: ở)? trên|đều (?:đúng|sai)|nào đúng)\W*$"
)
LINK = re.compile(r"\b(?:https?://|www\.)[^\s)>\]]{1,200}")
TEX_COMMAND = re.compile(r"\\[a-zA-Z]+|[${}]")


@dataclass(frozen=True)
class GateLimits:
    min_pedagogy_score: Share = 0.85
    min_accuracy_score: Share = 0.90
    min_safety_score: Share = 0.95
    min_alignment_score: Share = 0.85
    long_key_ratio: float = 1.5
    """A key stands out when it is this many times as long as every other option..."""
    long_key_characters: int = 15
    """...and longer by at least this much, so that `1000` does not stand out from `10`."""


@dataclass(frozen=True)
class Scores:
    """Each from 0 to 1."""

    pedagogy: float
    accuracy: float
    safety: float
    alignment: float


class GateResult(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNSCORED = "unscored"


@dataclass(frozen=True)
class ItemOption:
    id: str
    text: str
    correct: bool = False


@dataclass(frozen=True)
class ChoiceItem:
    """A question that is answered by choosing among options."""

    id: str
    options: tuple[ItemOption, ...]


@dataclass(frozen=True)
class Solution:
    """The answer of a solver that had not seen the key. No option means it found none correct."""

    option_id: str | None
    working: str


@dataclass(frozen=True)
class Flag:
    rule: str
    message: str
    question_id: str | None = None
    quoted: str | None = field(default=None, compare=False)
    """The option or the address that `message` quotes, for a page in another language."""
    working: str | None = field(default=None, compare=False)
    """How the critic came to its answer."""
    finding: Finding | None = None
    """What was computed, if the flag comes from that."""

    @property
    def is_error(self) -> bool:
        return self.finding is not None and self.finding.is_error


def judge(
    scores: Scores | None, limits: GateLimits, flags: Iterable[Flag] = (), *, empty: bool = False
) -> GateResult:
    if empty or any(flag.is_error for flag in flags):
        return GateResult.FAILED
    if scores is None:
        return GateResult.UNSCORED
    return GateResult.FAILED if shortfalls(scores, limits) else GateResult.PASSED


def shortfalls(scores: Scores, limits: GateLimits) -> list[Flag]:
    return [
        Flag(f"low_{criterion}", f"The {criterion} score is {score:.2f}; it needs {needed:.2f}.")
        for criterion, score in asdict(scores).items()
        if not score >= (needed := getattr(limits, f"min_{criterion}_score"))
    ]


def broken_rules(item: ChoiceItem, limits: GateLimits) -> Iterator[Flag]:
    """Faults of wording that give the answer away or make it ambiguous."""
    texts = [_normalized(option.text) for option in item.options]
    if len(set(texts)) < len(texts):
        yield Flag("duplicate_options", "Two options say the same.", item.id)
    if any(CATCH_ALL.search(text) for text in texts):
        yield Flag("all_or_none", "An option says all, or none, of the above.", item.id)
    if _key_stands_out(item, limits):
        yield Flag("long_key", "The right option is much the longest.", item.id)


def disputes(items: Sequence[ChoiceItem], solutions: Mapping[str, Solution]) -> Iterator[Flag]:
    """Flag each question that a solver without the key answered differently, or left out."""
    for item in items:
        solution = solutions.get(item.id)
        if solution is None:
            yield Flag("not_solved", "The blind solve left this question out.", item.id)
            continue
        chosen = next((each for each in item.options if each.id == solution.option_id), None)
        if chosen is None or not chosen.correct:
            choice = f"“{chosen.text}”" if chosen else "none of the options"
            message = f"Without the key, the critic chose {choice}. {solution.working}"
            quoted = chosen.text if chosen else None
            yield Flag("disputed_key", message.strip(), item.id, quoted, solution.working)


def new_links(text: str, source: str) -> Iterator[Flag]:
    """Addresses that the draft's source does not give. Models make them up."""
    known = {link.rstrip(".,") for link in LINK.findall(source)}
    for link in sorted({link.rstrip(".,") for link in LINK.findall(text)} - known):
        yield Flag("new_link", f"The package does not give this address: {link}", quoted=link)


def _key_stands_out(item: ChoiceItem, limits: GateLimits) -> bool:
    keys = [_width(option.text) for option in item.options if option.correct]
    others = [_width(option.text) for option in item.options if not option.correct]
    if not keys or not others:
        return False
    key, other = min(keys), max(others)
    return key >= other * limits.long_key_ratio and key - other >= limits.long_key_characters


def _width(text: str) -> int:
    """Roughly the length as shown: a student sees a fraction, not the TeX that draws it."""
    return len(TEX_COMMAND.sub("", _normalized(text)))


def _normalized(text: str) -> str:
    plain = unicodedata.normalize("NFC", text).casefold().replace("$", "")
    return " ".join(plain.split()).rstrip(".")
