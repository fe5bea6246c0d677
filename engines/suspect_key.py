"""Is another answer more likely to be the real key?

A right answer is one that students choose more often the stronger they are. Each candidate is
tried as the key of a three-parameter logistic item, and the candidates are compared by how well
they explain the class's answers. Counting heads in the top third alone cannot do this in a class
of 40: a hard question with a tempting distractor looks just like a wrong key.
"""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from itertools import product
from math import exp, lgamma, log, sqrt
from typing import TypeVar

from engines.tallies import mean, tally, variance, varies

Answer = TypeVar("Answer", bound=Hashable)

# What is believed of a question before its answers are seen, on a scale of standard deviations.
SLOPES = (0.6, 1.0, 1.6)
DIFFICULTIES = tuple(step / 2 for step in range(-7, 6))
USUAL_DIFFICULTY, DIFFICULTY_SPREAD = -0.4, 1.2
DISTRACTOR_EVENNESS = 2.0
SLIP = 0.02
BANDS_PER_DEVIATION = 3
MOST_RIVALS = 5


@dataclass(frozen=True, slots=True)
class Band:
    """Students of about the same strength, and what they answered."""

    ability: float
    answers: Counter[Hashable]


def likelier_key(
    given: Mapping[tuple[Answer, float], int], key: Answer, choices: int, odds: float
) -> Answer | None:
    """The answer that the strongest prefer and that beats `key` by `odds` to one, if any.

    `given` counts the students by their answer and their score on the other questions. `choices`
    is how many answers a student could have given.
    """
    bands, answers = _bands(given), tally((answer, n) for (answer, _), n in given.items())
    rivals = [
        answer
        for answer, _ in answers.most_common(MOST_RIVALS)
        if _backing(bands, answer) > _backing(bands, key)
    ]
    if not rivals:
        return None
    support = {answer: _log_likelihood(bands, answer, choices) for answer in (key, *rivals)}
    best = max(rivals, key=support.__getitem__)
    return best if support[best] - support[key] > log(odds) else None


def _bands(given: Mapping[tuple[Answer, float], int]) -> list[Band]:
    rest = tally((score, count) for (_, score), count in given.items())
    centre, spread = mean(rest), sqrt(variance(rest)) if varies(rest) else 1.0
    bands: dict[int, Counter[Hashable]] = {}
    for (answer, score), count in given.items():
        step = round((score - centre) / spread * BANDS_PER_DEVIATION)
        bands.setdefault(step, Counter())[answer] += count
    return [Band(step / BANDS_PER_DEVIATION, counts) for step, counts in bands.items()]


def _backing(bands: list[Band], answer: Hashable) -> float:
    """The votes of the better half of the class, the strongest students' counting most."""
    return sum(band.ability**2 * band.answers[answer] for band in bands if band.ability > 0)


def _log_likelihood(bands: list[Band], key: Hashable, choices: int) -> float:
    """The log-likelihood of the answers if `key` is right, averaged over item parameters."""
    counts = [(band.ability, band.answers[key], band.answers.total()) for band in bands]
    fits = []
    for slope, difficulty, guess in product(SLOPES, DIFFICULTIES, (0.3 / choices, 1 / choices)):
        fit = -(((difficulty - USUAL_DIFFICULTY) / DIFFICULTY_SPREAD) ** 2) / 2
        for ability, right, asked in counts:
            chance = guess + (1 - SLIP - guess) / (1 + exp(slope * (difficulty - ability)))
            fit += right * log(chance) + (asked - right) * log(1 - chance)
        fits.append(fit)
    best = max(fits)
    return best + log(sum(exp(fit - best) for fit in fits)) + _spread_of_errors(bands, key, choices)


def _spread_of_errors(bands: list[Band], key: Hashable, choices: int) -> float:
    """Dirichlet-multinomial: distractors differ in appeal, but seldom does one take everyone."""
    errors = sum((band.answers for band in bands), Counter[Hashable]())
    del errors[key]
    each = DISTRACTOR_EVENNESS
    return sum(lgamma(each + count) - lgamma(each) for count in errors.values()) - lgamma(
        each * (choices - 1) + errors.total()
    )
