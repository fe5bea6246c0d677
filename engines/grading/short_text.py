"""Type a word or a phrase. In a key, `*` stands for any text and `\\*` for a star."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Any

from engines.grading.question import Grade, Question, Response
from engines.grading.remarks import TOO_LONG
from engines.grading.scores import ONE, exact
from engines.grading.spelling import closing_variants, normalise, without_closing_mark

# Unicode normalisation takes quadratic time on a long run of accents.
LONGEST_ANSWER = 1000

WILDCARD = re.compile(r"(?<!\\)\*")
PLACEHOLDER = "\0"  # Stands for a wildcard while a key is normalised. No key can contain it.


@dataclass(frozen=True, slots=True)
class Key:
    pieces: list[str]
    """The normalised text between the wildcards."""
    endings: tuple[str, ...]
    """The last piece as it is written, and then with or without a closing mark."""
    credit: Decimal
    grade: Grade

    def fits(self, text: str) -> bool:
        """Match the text. Each piece's first occurrence will do, so there is no backtracking."""
        if len(self.pieces) == 1:
            return text in self.endings
        first, *middle, _ = self.pieces
        if not text.startswith(first) or not text.endswith(self.endings):
            return False
        last = next(filter(text.endswith, self.endings))
        at, end = len(first), len(text) - len(last)
        if at > end:
            return False
        for piece in middle:
            at = text.find(piece, at, end)
            if at < 0:
                return False
            at += len(piece)
        return True


class ShortText(Question, name="short_text"):
    answered_with = ("answer_text",)

    def __init__(self, spec: Mapping[str, Any]) -> None:
        super().__init__(spec)
        self.normalise = partial(
            normalise,
            case_sensitive=spec.get("case_sensitive", False),
            accent_sensitive=spec.get("accent_sensitive", True),
        )
        self._accepted: list[str] = []
        keys = []
        for answer in spec["answers"]:
            credit = exact(answer.get("credit", 1))
            pieces = self.normalise(_with_wildcards_as(PLACEHOLDER, answer["text"])).split(
                PLACEHOLDER
            )
            endings = (pieces[-1], *closing_variants(pieces[-1]))
            keys.append(Key(pieces, endings, credit, self._award(credit, answer.get("feedback"))))
            if credit == ONE:
                self._accepted.append(answer["text"])
        self._patterns = [key for key in keys if len(key.pieces) > 1]
        self._literals = _grades_by_text([key for key in keys if len(key.pieces) == 1])
        self._in_order = keys if spec.get("first_match") else None

    def key(self) -> dict[str, Any]:
        example = _with_wildcards_as("…", min(self._accepted, key=lambda text: "*" in text))
        return {"answer_text": example, "accepted": list(self._accepted)}

    def group_key(self, response: Response, locale: str) -> Hashable:
        text = self.normalise((response.answer_text or "").strip()[:LONGEST_ANSWER])
        return without_closing_mark(text) or None

    def _grade(self, response: Response, locale: str) -> Grade:
        typed = " ".join((response.answer_text or "").split(maxsplit=LONGEST_ANSWER))
        if len(typed) > LONGEST_ANSWER:
            return self._unreadable(TOO_LONG)
        text = self.normalise(typed)
        if not text:
            return self._no_credit
        if self._in_order:
            return self._by_first_match(self._in_order, text)
        return self._literals.get(text) or self._by_pattern(text)

    def _by_first_match(self, keys: list[Key], text: str) -> Grade:
        """The first key that fits. An exact key wins over one that differs in its closing mark."""
        fitting = [key for key in keys if key.fits(text)]
        if any(key.pieces == [text] for key in fitting):
            fitting = [key for key in fitting if text.endswith(key.pieces[-1])]
        return fitting[0].grade if fitting else self._no_credit

    def _by_pattern(self, text: str) -> Grade:
        """The best pattern that fits. One without credit, like `*not*`, blocks later ones."""
        fitting = []
        for key in self._patterns:
            if key.fits(text):
                fitting.append(key)
                if not key.credit:
                    break
        return max(fitting, key=lambda key: key.credit).grade if fitting else self._no_credit


def _grades_by_text(literals: list[Key]) -> dict[str, Grade]:
    """The grade for each accepted text. An exact key wins over a variant, then the best key."""
    worst_first = sorted(literals, key=lambda key: key.credit, reverse=True)[::-1]
    variants = {ending: key.grade for key in worst_first for ending in key.endings}
    return variants | {key.pieces[0]: key.grade for key in worst_first}


def _with_wildcards_as(filler: str, pattern: str) -> str:
    return WILDCARD.sub(filler, pattern).replace("\\*", "*")
