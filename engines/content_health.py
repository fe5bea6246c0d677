"""Whether learners are giving up on an activity, and how that changed with its revision.

Activities are checked again and again as learners trickle in, so a bare rate would sooner or
later pass any limit by chance. A revision is called for only when a confidence bound passes it.
"""

from dataclasses import dataclass
from enum import StrEnum
from math import hypot, sqrt
from statistics import NormalDist

from engines.share import Share

DROPOUT_WEIGHT = 0.7
SLOWNESS_WEIGHT = 0.3


@dataclass(frozen=True)
class HealthLimits:
    max_confusion_score: Share = 0.5
    max_dropout_rate: Share = 0.4
    min_learners_to_judge: int = 20
    content_confidence: Share = 0.95
    default_expected_seconds: int = 300


@dataclass(frozen=True)
class LearnerCounts:
    """How many learners completed an activity, and how many gave up. Others are not counted."""

    completed: int
    dropped: int
    mean_seconds: float | None = None

    @property
    def learners(self) -> int:
        return self.completed + self.dropped

    @property
    def dropout_rate(self) -> float:
        return self.dropped / self.learners if self.learners else 0.0

    @property
    def completion_rate(self) -> float:
        return self.completed / self.learners if self.learners else 0.0


class Verdict(StrEnum):
    TOO_FEW = "too_few"
    HEALTHY = "healthy"
    WATCH = "watch"
    REVISE = "revise"


@dataclass(frozen=True)
class Health:
    verdict: Verdict
    confusion_score: float
    dropout_lower_bound: float


def assess(counts: LearnerCounts, expected_seconds: int | None, limits: HealthLimits) -> Health:
    slow = (counts.mean_seconds or 0) > (expected_seconds or limits.default_expected_seconds)
    lower_bound, _ = wilson_bounds(counts, NormalDist().inv_cdf(limits.content_confidence))

    def passes_a_limit(dropout: float) -> bool:
        confusion = _confusion(dropout, slow)
        return dropout > limits.max_dropout_rate or confusion > limits.max_confusion_score

    if counts.learners < limits.min_learners_to_judge:
        verdict = Verdict.TOO_FEW
    elif passes_a_limit(lower_bound):
        verdict = Verdict.REVISE
    elif passes_a_limit(counts.dropout_rate):
        verdict = Verdict.WATCH
    else:
        verdict = Verdict.HEALTHY
    return Health(verdict, _confusion(counts.dropout_rate, slow), lower_bound)


def dropout_change(
    before: LearnerCounts, after: LearnerCounts, limits: HealthLimits
) -> tuple[float, float, float] | None:
    """After minus before, and the ends of Newcombe's interval, built from two of Wilson's.

    It proves nothing about a revision: a lesson that was picked for its bad figures tends to look
    better next time by chance alone. `engines.trial` gives the verdict.
    """
    if not before.learners or not after.learners:
        return None
    z = NormalDist().inv_cdf((1 + limits.content_confidence) / 2)
    old, (old_low, old_high) = before.dropout_rate, wilson_bounds(before, z)
    new, (new_low, new_high) = after.dropout_rate, wilson_bounds(after, z)
    low = new - old - hypot(new - new_low, old_high - old)
    high = new - old + hypot(new_high - new, old - old_low)
    return new - old, low, high


def wilson_bounds(counts: LearnerCounts, z: float) -> tuple[float, float]:
    """Wilson's score interval for the dropout rate, `z` standard errors to either side."""
    if not counts.learners:
        return 0.0, 1.0
    centre = counts.dropped + z * z / 2
    margin = z * sqrt(counts.dropped * counts.completed / counts.learners + z * z / 4)
    scale = counts.learners + z * z
    return max(0.0, (centre - margin) / scale), min(1.0, (centre + margin) / scale)


def _confusion(dropout: float, slow: bool) -> float:
    # Rounded so that a score exactly on its limit is not tipped over it by the last binary digit.
    return round(DROPOUT_WEIGHT * dropout + SLOWNESS_WEIGHT * slow, 9)
