"""Statistics of values that are given with how often each occurs.

Thousands of students have only a few different scores, so these cost far less than a list of all.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping
from math import fsum, sqrt
from typing import TypeVar

Value = TypeVar("Value", bound=Hashable)
Tally = Mapping[float, int]


def tally(counted: Iterable[tuple[Value, int]]) -> Counter[Value]:
    """Add up the counts of equal values. They stay in the order in which they first came."""
    counts: dict[Value, int] = {}
    for value, count in counted:
        counts[value] = counts.get(value, 0) + count
    return Counter(counts)


def mean(values: Tally) -> float:
    return fsum([value * count for value, count in values.items()]) / sum(values.values())


def variance(values: Tally) -> float:
    """The variance of these values as a whole population."""
    centre = mean(values)
    squares = [(value - centre) ** 2 * count for value, count in values.items()]
    return fsum(squares) / sum(values.values())


def varies(values: Collection[float]) -> bool:
    """Whether the values differ by more than floating-point error."""
    return max(values) - min(values) > 1e-9


def correlation(pairs: Mapping[tuple[float, float], int]) -> float | None:
    """Pearson's correlation. None if either side does not vary."""
    xs, ys = (tally((pair[side], count) for pair, count in pairs.items()) for side in (0, 1))
    if not (varies(xs) and varies(ys)):
        return None
    mean_x, mean_y = mean(xs), mean(ys)
    products = fsum([(x - mean_x) * (y - mean_y) * count for (x, y), count in pairs.items()])
    return products / xs.total() / sqrt(variance(xs) * variance(ys))
