"""The arithmetic of a term mark. It works in fractions, and rounds only where a teacher would."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from math import floor

from engines.grading.scores import exact

# Points such as a third are stored inexactly, and 7.2499999 must still round like 7.25.
TRUSTED_PLACES = 5


class Scale(StrEnum):
    # Vietnam's Circular 22/2021: every mark carries its category's weight as a coefficient.
    TEN_POINT = "ten_point"
    # The mean of each category carries the category's weight, however many marks it has.
    PERCENT = "percent"

    @property
    def top(self) -> int:
        return 10 if self is Scale.TEN_POINT else 100


@dataclass(frozen=True, slots=True)
class CategoryMarks:
    weight: float
    marks: Sequence[float]


@lru_cache(maxsize=4096)
def mark_for(score: float, out_of: float, scale: Scale) -> float:
    """A score as a mark on the scale. It is rounded, so a term mark follows from what is shown."""
    return _rounded(round(_fraction(score) / _fraction(out_of) * scale.top, TRUSTED_PLACES))


def mean_mark(marks: Sequence[float]) -> float | None:
    return _rounded(_mean(marks)) if marks else None


def term_mark(categories: Iterable[CategoryMarks], scale: Scale) -> float | None:
    """The weighted mean. A category with no marks is left out, and with none there is no mark."""
    weighted = weights = Fraction()
    for category in categories:
        if category.marks:
            times = len(category.marks) if scale is Scale.TEN_POINT else 1
            weight = _fraction(category.weight) * times
            weighted += weight * _mean(category.marks)
            weights += weight
    return _rounded(weighted / weights) if weights else None


def _mean(marks: Sequence[float]) -> Fraction:
    return Fraction(sum(map(exact, marks))) / len(marks)


def _fraction(number: float) -> Fraction:
    return Fraction(exact(number))


def _rounded(number: Fraction) -> float:
    """Round half up to one decimal: 7.25 is 7.3, where Python's `round` gives 7.2."""
    return floor(number * 10 + Fraction(1, 2)) / 10
