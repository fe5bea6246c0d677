"""Type a word or a phrase. In a key, `*` stands for any text and `\\*` for a star."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Any

from engines.grading.question import Grade, Question, Response
from engines.grading.remarks import TOO_LONG
from engines.grading.scores import ONE, ZERO, exact
from engines.grading.spelling import fold

# Unicode normalisation takes quadratic time on a pile of accents.
LONGEST_ANSWER = 1000

WILDCARD = re.compile(r"(?<!\\)\*")
GAP = "\0"  # holds a wildcard's place while a key is folded; no key can contain it


@dataclass(frozen=True, slots=True)
class Key:
    pieces: list[str]
    """The folded text between the wildcards."""
    credit: Decimal
    grade: Grade

    def fits(self, text: str) -> bool:
        """Taking each piece at its first place is never wrong, so nothing is tried twice."""
        first, *middle, last = self.pieces
        at, end = len(first), len(text) - len(last)
        if at > end or not text.startswith(first) or not text.endswith(last):
            return False
        for piece in middle:
            at = text.find(piece, at, end)
            if at < 0:
                return False
            at += len(piece)
        return True


class ShortText(Question):
    answered_with = ("answer_text",)

    def __init__(self, spec: Mapping[str, Any]) -> None:
        super().__init__(spec)
        self.fold = partial(
            fold,
            case_sensitive=spec.get("case_sensitive", False),
            accent_sensitive=spec.get("accent_sensitive", True),
        )
        self._accepted: list[str] = []
        keys = []
        for answer in spec["answers"]:
            credit = exact(answer.get("credit", 1))
            pieces = self.fold(_with_wildcards_as(GAP, answer["text"])).split(GAP)
            keys.append(Key(pieces, credit, self._award(credit, answer.get("feedback"))))
            if credit == ONE:
                self._accepted.append(answer["text"])
        self._patterns = [key for key in keys if len(key.pieces) > 1]
        self._literals: dict[str, Grade] = {}
        for key in sorted(keys, key=lambda key: key.credit, reverse=True):
            if len(key.pieces) == 1:
                self._literals.setdefault(key.pieces[0], key.grade)

    def key(self) -> dict[str, Any]:
        example = _with_wildcards_as("…", min(self._accepted, key=lambda text: "*" in text))
        return {"answer_text": example, "accepted": list(self._accepted)}

    def gist(self, response: Response, locale: str) -> Hashable:
        return self.fold((response.answer_text or "").strip()[:LONGEST_ANSWER]) or None

    def _grade(self, response: Response, locale: str) -> Grade:
        typed = " ".join((response.answer_text or "").split(maxsplit=LONGEST_ANSWER))
        if len(typed) > LONGEST_ANSWER:
            return self._award(ZERO, TOO_LONG.to(locale))
        text = self.fold(typed)
        if not text:
            return self._no_credit
        return self._literals.get(text) or self._by_pattern(text)

    def _by_pattern(self, text: str) -> Grade:
        """The best pattern that fits. One without credit, like `*not*`, bars those after it."""
        fitting = []
        for key in self._patterns:
            if key.fits(text):
                fitting.append(key)
                if not key.credit:
                    break
        return max(fitting, key=lambda key: key.credit).grade if fitting else self._no_credit


def _with_wildcards_as(filler: str, pattern: str) -> str:
    return WILDCARD.sub(filler, pattern).replace("\\*", "*")
