"""The chance that a learner answers a question rightly.

Its log-odds are a weighted sum of Gaussian beliefs. Some are about the course (its
`Calibration`) and some about the learner (their `Profile`). An answer moves each belief in
proportion to its variance, so what is well known stays put and what is new moves fast.
docs/learner-model.md has the formulas.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import exp, log1p, pi, sqrt

from msgspec import Struct, field

from engines.evidence import Evidence

FORM_VARIANCE, FORM_KEPT = 0.65, 0.94
RECENT_VARIANCE, RECENT_KEPT = 1.6, 0.4
LEVEL_DRIFT = 0.004

Pair = tuple[float, float]


class Belief(Struct, gc=False):
    mean: float
    variance: float


def unseen_question() -> Belief:
    return Belief(0.0, 1.5)


class SkillCalibration(Struct, gc=False):
    easiness: Belief = field(default_factory=lambda: Belief(0.0, 0.5))
    learning_rate: Belief = field(default_factory=lambda: Belief(0.7, 0.085))


class Calibration(Struct, gc=False):
    """What all learners' answers have shown about a course. `Calibration()` knows nothing yet."""

    base: Belief = field(default_factory=lambda: Belief(0.5, 0.25))
    questions: dict[str, Belief] = {}
    skills: dict[str, SkillCalibration] = {}

    def easiness(self, question_id: str) -> float:
        """In log-odds, against an average question of the same skill."""
        return self.questions.get(question_id, _UNSEEN_QUESTION).mean


class SkillProfile(Struct, gc=False):
    """A learner's lasting level and recent form on a skill. Nested `Belief`s would be slower."""

    level_mean: float = 0.0
    level_variance: float = 0.5
    recent_mean: float = 0.0
    recent_variance: float = RECENT_VARIANCE
    answers: int = 0


class Profile(Struct, gc=False):
    """What one learner's answers have shown: lasting ability, today's form, and each skill."""

    ability: Belief = field(default_factory=lambda: Belief(0.0, 0.7))
    form: Belief = field(default_factory=lambda: Belief(0.0, FORM_VARIANCE))
    skills: dict[str, SkillProfile] = {}


# The priors for a question or a skill that has no answers yet. They are never changed.
_UNSEEN_QUESTION = unseen_question()
_UNSEEN_SKILL = SkillCalibration()
_UNPRACTISED_SKILL = SkillProfile()
# A float of this size has no fraction. So adding it rounds as `round` does, in a third of the time.
_NO_FRACTION = 1.5 * 2**52


def trim(value: float) -> float:
    """Round to four decimal places, because more digits would be noise."""
    return (value * 1e4 + _NO_FRACTION - _NO_FRACTION) / 1e4


def sigmoid(log_odds: float) -> float:
    return 1.0 / (1.0 + exp(-log_odds)) if log_odds > -700.0 else 0.0


def predict(
    profile: Profile, calibration: Calibration, question_id: str | None, skill_ids: Sequence[str]
) -> float:
    """The chance of a right answer. With no `question_id`, on a question that nobody has met."""
    return _forecast(profile, calibration, question_id, skill_ids)[0]


def observe(profile: Profile, calibration: Calibration, evidence: Evidence) -> None:
    """Move the learner's beliefs by one answer. The calibration is only read."""
    gradient, curvature = _surprise(profile, calibration, evidence)
    _move_learner(profile, evidence, gradient, curvature)


def calibrate(answers: Iterable[tuple[str, Evidence]]) -> Calibration:
    """Learn a course from (learner id, answer) pairs in one pass, each learner's in order."""
    calibration = Calibration()
    profiles: defaultdict[str, Profile] = defaultdict(Profile)
    for learner_id, evidence in answers:
        observe_and_calibrate(profiles[learner_id], calibration, evidence)
    return calibration


def observe_and_calibrate(profile: Profile, calibration: Calibration, evidence: Evidence) -> None:
    """Move the learner's beliefs and the course's by one answer."""
    gradient, curvature = _surprise(profile, calibration, evidence)
    _move(calibration.base, 1.0, gradient, curvature)
    question = calibration.questions.setdefault(evidence.question_id, unseen_question())
    _move(question, 1.0, gradient, curvature)
    for skill_id in evidence.skill_ids:
        share = 1 / len(evidence.skill_ids)
        if (skill := calibration.skills.get(skill_id)) is None:
            skill = calibration.skills[skill_id] = SkillCalibration()
        practice = log1p(profile.skills.get(skill_id, _UNPRACTISED_SKILL).answers)
        _move(skill.easiness, share, gradient, curvature)
        _move(skill.learning_rate, share * practice, gradient, curvature)
    _move_learner(profile, evidence, gradient, curvature)


def _forecast(
    profile: Profile, calibration: Calibration, question_id: str | None, skill_ids: Sequence[str]
) -> Pair:
    """Return the chance, and the factor by which uncertainty drew it towards a half."""
    base, ability, form = calibration.base, profile.ability, profile.form
    question = calibration.questions.get(question_id or "", _UNSEEN_QUESTION)
    mean = base.mean + question.mean + ability.mean + form.mean
    variance = base.variance + question.variance + ability.variance + form.variance
    for skill_id in skill_ids:
        share = 1 / len(skill_ids)
        skill = calibration.skills.get(skill_id, _UNSEEN_SKILL)
        own = profile.skills.get(skill_id, _UNPRACTISED_SKILL)
        practice = log1p(own.answers)
        mean += share * (
            skill.easiness.mean
            + practice * skill.learning_rate.mean
            + own.level_mean
            + own.recent_mean
        )
        variance += (share * share) * (
            skill.easiness.variance
            + practice * practice * skill.learning_rate.variance
            + own.level_variance
            + own.recent_variance
        )
    damping = 1.0 / sqrt(1.0 + pi / 8.0 * variance)
    return sigmoid(damping * mean), damping


def _surprise(profile: Profile, calibration: Calibration, evidence: Evidence) -> Pair:
    """Return the gradient and the curvature of the answer's log-likelihood, in log-odds."""
    chance, damping = _forecast(profile, calibration, evidence.question_id, evidence.skill_ids)
    trust = evidence.weight * damping
    return trust * (evidence.outcome - chance), trust * damping * chance * (1.0 - chance)


def _move(belief: Belief, share: float, gradient: float, curvature: float) -> None:
    gain = share * belief.variance
    belief.mean += gain * gradient
    belief.variance -= gain * gain * curvature


def _move_learner(profile: Profile, evidence: Evidence, gradient: float, curvature: float) -> None:
    """Form, and recent form on a skill, also fade part of the way back to their priors."""
    _move(profile.ability, 1.0, gradient, curvature)
    _move(form := profile.form, 1.0, gradient, curvature)
    form.mean *= FORM_KEPT
    form.variance = FORM_VARIANCE + FORM_KEPT * FORM_KEPT * (form.variance - FORM_VARIANCE)
    for skill_id in evidence.skill_ids:
        share = 1 / len(evidence.skill_ids)
        if (own := profile.skills.get(skill_id)) is None:
            own = profile.skills[skill_id] = SkillProfile()
        gain = share * own.level_variance
        own.level_mean = trim(own.level_mean + gain * gradient)
        own.level_variance = trim(own.level_variance - gain * gain * curvature + LEVEL_DRIFT)
        gain = share * own.recent_variance
        own.recent_mean = trim(RECENT_KEPT * (own.recent_mean + gain * gradient))
        surplus = own.recent_variance - gain * gain * curvature - RECENT_VARIANCE
        own.recent_variance = trim(RECENT_VARIANCE + RECENT_KEPT * RECENT_KEPT * surplus)
        own.answers += 1
