"""How well the learner model predicts answers that it has not seen."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from math import log
from operator import itemgetter

from engines.evidence import Evidence
from engines.learner import GradedAttempt, LearnerState, apply_attempt
from engines.mastery import MasteryRules
from engines.prediction import Calibration, predict

MOVING_AVERAGE_STEP = 0.3
CALIBRATION_BINS = 10


@dataclass
class Forecasts:
    """For each answer, what happened and what each model said just before."""

    outcomes: list[float] = field(default_factory=list)
    predictor: list[float] = field(default_factory=list)
    moving_average: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class Accuracy:
    # None when the answers are all right or all wrong, and there is nothing to tell apart.
    auc: float | None
    log_loss: float
    calibration_error: float


def forecast(
    earlier: Iterable[tuple[str, Evidence]],
    answers: Iterable[tuple[str, Evidence]],
    calibration: Calibration,
    rules: MasteryRules,
) -> Forecasts:
    """Predict each of `answers`, then apply it as a submission would be.

    `earlier` is what the same learners did before: it is applied, but not scored.
    """
    states: defaultdict[str, LearnerState] = defaultdict(LearnerState)
    averages: defaultdict[tuple[str, str], float] = defaultdict(lambda: 0.5)

    def learn(learner_id: str, evidence: Evidence) -> None:
        apply_attempt(states[learner_id], GradedAttempt("", 0.0, (evidence,)), calibration, rules)
        for skill_id in evidence.skill_ids:
            key = learner_id, skill_id
            averages[key] += MOVING_AVERAGE_STEP * (evidence.outcome - averages[key])

    for learner_id, evidence in earlier:
        learn(learner_id, evidence)
    forecasts = Forecasts()
    for learner_id, evidence in answers:
        profile, skill_ids = states[learner_id].profile, evidence.skill_ids
        own = [averages[learner_id, skill_id] for skill_id in skill_ids] or [0.5]
        forecasts.outcomes.append(evidence.outcome)
        forecasts.predictor.append(predict(profile, calibration, evidence.question_id, skill_ids))
        forecasts.moving_average.append(sum(own) / len(own))
        learn(learner_id, evidence)
    return forecasts


def accuracy(chances: Sequence[float], outcomes: Sequence[float]) -> Accuracy:
    """Partial credit counts as that share of a right answer, and the rest of a wrong one."""
    pairs = sorted(zip(chances, outcomes, strict=True), key=itemgetter(0))
    return Accuracy(_auc(pairs), _log_loss(pairs), _calibration_error(pairs))


def _auc(ascending: list[tuple[float, float]]) -> float | None:
    """The chance that a right answer was given better odds than a wrong one. Ties count half."""
    right = wrong = wins = 0.0
    for _, tied in groupby(ascending, key=itemgetter(0)):
        outcomes = [outcome for _, outcome in tied]
        tied_right = sum(outcomes)
        tied_wrong = len(outcomes) - tied_right
        wins += tied_right * (wrong + tied_wrong / 2)
        right += tied_right
        wrong += tied_wrong
    return wins / (right * wrong) if right and wrong else None


def _log_loss(pairs: list[tuple[float, float]]) -> float:
    least = 1e-6  # A model that was certain and wrong pays much, but not everything.
    return -sum(
        outcome * log(max(chance, least)) + (1 - outcome) * log(max(1 - chance, least))
        for chance, outcome in pairs
    ) / len(pairs)


def _calibration_error(pairs: list[tuple[float, float]]) -> float:
    """How far chance and outcome differ on average, within bands of chance of equal width."""
    excess = [0.0] * CALIBRATION_BINS
    for chance, outcome in pairs:
        excess[min(int(chance * CALIBRATION_BINS), CALIBRATION_BINS - 1)] += chance - outcome
    return sum(map(abs, excess)) / len(pairs)
