"""Arithmetic on scores, in decimals, so that ten questions of 0.1 points make exactly 1."""

from collections.abc import Iterable
from decimal import Decimal

ZERO, ONE = Decimal(0), Decimal(1)

# A score keeps more places than a total, so that three thirds of a point make a whole one.
SCORE_PLACES = 12
TOTAL_PLACES = 9


def exact(number: Decimal | float | str) -> Decimal:
    """The number as it was written: 0.1 is a tenth, not the float nearest to a tenth."""
    return number if isinstance(number, Decimal) else Decimal(str(number))


def total(scores: Iterable[Decimal | float]) -> float:
    return float(round(sum(map(exact, scores), ZERO), TOTAL_PLACES))


def rescaled(score: float, out_of: float, points: Decimal | float) -> Decimal:
    """The same share of a question or a quiz that is now worth `points`."""
    if exact(out_of) == exact(points) or not out_of:
        return exact(score)
    return round(exact(score) * exact(points) / exact(out_of), SCORE_PLACES)


def credit_for(scheme: str, right: int, parts: int) -> Decimal:
    """The share of the points for getting `right` of a question's `parts` right."""
    if scheme == "all_or_nothing":
        return ONE if right == parts else ZERO
    return Decimal(right) / parts
