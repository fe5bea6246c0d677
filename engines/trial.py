"""Judges a randomised trial of a revised lesson against the old one.

Two measures are compared between the halves: how much of the lesson learners finish, and how they
then score on the skill. Each is a difference of two means, with the standard error that it has if
the lessons are alike. Both use the normal approximation.

A trial is looked at daily, and a usual interval would sooner or later exclude zero by chance. So
the chance of a false "better" is divided in advance, and adds up to 5%. The same holds for "worse".

|           | All the daily looks | The last look |
| --------- | ------------------- | ------------- |
| Finishing | 1%                  | 2.5%          |
| Score     | 0.5%                | 1%            |

The daily looks use a confidence sequence, which holds however often it is read. The last look
comes once, at a time that was set at the start, so it can use the narrower, usual interval.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from math import fsum, log, sqrt
from statistics import NormalDist, fmean

# With fewer learners in either half, a measure proves nothing.
FEWEST_IN_A_HALF = 10
# The confidence sequence is narrowest at about ten times this many learners.
MIXTURE_LEARNERS = 30
# A measure that is this many standard errors down stops the other from winning. Chance alone does
# this to one good revision in fifteen.
DOUBT = 1.5
# To win before the last look, a revision must rule out a loss of this size on the other measure.
TOLERATED_LOSS = 0.1


@dataclass(frozen=True)
class ErrorRates:
    """The chances of a false finding in one direction."""

    daily: float
    last: float


FINISHING = ErrorRates(daily=0.01, last=0.025)
SCORE = ErrorRates(daily=0.005, last=0.01)


@dataclass(frozen=True, slots=True)
class Participant:
    """A learner who has had the whole follow-up time. Shares and scores are from 0 to 1."""

    has_new: bool
    # Of the trial's activities that they opened, the share that they finished.
    finished: float
    # By question, their first later answer. Only questions that both halves can be asked.
    answers: Mapping[str, float] = field(default_factory=dict)
    # Their mean score in the course before they opened the lesson.
    earlier_score: float | None = None


@dataclass(frozen=True)
class Estimate:
    """One measure in both halves. `change` is new minus old, and lies from `low` to `high`."""

    learners_old: int
    learners_new: int
    old: float
    new: float
    change: float
    standard_error: float
    low: float
    high: float

    @property
    def has_enough(self) -> bool:
        return min(self.learners_old, self.learners_new) >= FEWEST_IN_A_HALF

    @property
    def has_risen(self) -> bool:
        return self.has_enough and self.low > 0

    @property
    def has_fallen(self) -> bool:
        return self.has_enough and self.high < 0

    @property
    def is_in_doubt(self) -> bool:
        return self.change < -DOUBT * self.standard_error


class Conclusion(StrEnum):
    FINISHED_MORE = "finished_more"
    SCORED_HIGHER = "scored_higher"
    FINISHED_LESS = "finished_less"
    SCORED_LOWER = "scored_lower"
    # One measure rose, but something else may have fallen.
    MIXED = "mixed"
    NO_DIFFERENCE = "no_difference"
    TOO_FEW = "too_few"


@dataclass(frozen=True)
class Judgement:
    # None while the trial should go on.
    conclusion: Conclusion | None
    # None if a half has nobody to measure.
    finishing: Estimate | None
    score: Estimate | None


def judge(learners: Sequence[Participant], *, is_last_look: bool) -> Judgement:
    answering = [one for one in learners if one.answers]
    finishing = _estimate(learners, [one.finished for one in learners], FINISHING, is_last_look)
    score = _estimate(answering, adjusted_scores(answering), SCORE, is_last_look)
    answered = _estimate(learners, [bool(one.answers) for one in learners], SCORE, is_last_look)

    def holds(other: Estimate | None) -> bool:
        if other is None:
            return is_last_look or not answering
        return not other.is_in_doubt and (is_last_look or other.low > -TOLERATED_LOSS)

    if not (finishing and answered and finishing.has_enough):
        conclusion = Conclusion.TOO_FEW if is_last_look else None
    elif score and score.has_fallen:
        conclusion = Conclusion.SCORED_LOWER
    elif finishing.has_fallen:
        conclusion = Conclusion.FINISHED_LESS
    elif finishing.has_risen and holds(score):
        conclusion = Conclusion.FINISHED_MORE
    # Scores also rise if a lesson drives weak learners away, so as many must go on to answer.
    elif score and score.has_risen and holds(finishing) and not answered.is_in_doubt:
        conclusion = Conclusion.SCORED_HIGHER
    elif not is_last_look:
        conclusion = None
    elif finishing.has_risen or (score and score.has_risen):
        conclusion = Conclusion.MIXED
    else:
        conclusion = Conclusion.NO_DIFFERENCE
    return Judgement(conclusion, finishing, score)


def adjusted_scores(learners: Sequence[Participant]) -> list[float]:
    """Each learner's score, allowing for how hard their questions were and for their earlier score.

    A lesson that keeps more weak learners going would otherwise seem to teach less. Neither
    adjustment looks at the halves, so neither can make a difference between two equal lessons.
    """
    if not learners:
        return []
    by_question = defaultdict(list)
    for one in learners:
        for question_id, outcome in one.answers.items():
            by_question[question_id].append(outcome)
    usual = {question_id: fmean(outcomes) for question_id, outcomes in by_question.items()}
    above_usual = [
        fmean([outcome - usual[id] for id, outcome in one.answers.items()]) for one in learners
    ]
    # A regression on the earlier score. A learner who has none is taken to be average.
    known = [one.earlier_score for one in learners if one.earlier_score is not None]
    average = fmean(known or [0.0])
    earlier = [0 if one.earlier_score is None else one.earlier_score - average for one in learners]
    pairs = list(zip(earlier, above_usual, strict=True))
    slope = fsum(x * y for x, y in pairs) / (fsum(x * x for x in earlier) or 1)
    slope = min(max(slope, 0.0), 1.0)
    overall = fmean([fmean(one.answers.values()) for one in learners])
    return [overall + y - slope * x for x, y in pairs]


def critical_value(learners: int, rates: ErrorRates, is_last_look: bool) -> float:
    """How many standard errors an interval reaches to either side.

    For a daily look this is Robbins's normal mixture boundary, in its one-sided form.
    """
    if is_last_look:
        return NormalDist().inv_cdf(1 - rates.last)
    growth = 1 + learners / MIXTURE_LEARNERS
    return sqrt(2 * growth / (growth - 1) * log(1 + sqrt(growth) / (2 * rates.daily)))


def _estimate(
    learners: Sequence[Participant], values: Sequence[float], rates: ErrorRates, is_last_look: bool
) -> Estimate | None:
    old = [value for one, value in zip(learners, values, strict=True) if not one.has_new]
    new = [value for one, value in zip(learners, values, strict=True) if one.has_new]
    if not (old and new):
        return None
    # The added 0 and 1 keep a few learners who happen to agree from looking like certainty.
    pooled = [*values, 0, 1]
    mean = fmean(pooled)
    variance = fsum((value - mean) ** 2 for value in pooled) / (len(pooled) - 1)
    error = sqrt(variance * (1 / len(old) + 1 / len(new)))
    change = fmean(new) - fmean(old)
    margin = error * critical_value(len(values), rates, is_last_look)
    low, high = max(-1.0, change - margin), min(1.0, change + margin)
    return Estimate(len(old), len(new), fmean(old), fmean(new), change, error, low, high)
