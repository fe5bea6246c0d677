"""Mastery: the figure that teachers see, and that gaps rest on.

It is the chance of answering an average question of the skill. It begins as the mean of a Beta
posterior, where every answer counts alike, and settles into a moving average, where the latest
count most. A hard question earns more than an easy one, and costs less.
"""

from dataclasses import dataclass
from math import exp

from msgspec import Struct

from engines.evidence import Evidence
from engines.prediction import trim

FLOOR, CEILING = 0.01, 0.99


@dataclass(frozen=True)
class MasteryRules:
    mastery_threshold: float = 0.7
    # With fewer answers than this, a skill is unknown.
    mastery_min_answers: int = 3
    # The starting guess is held within these bounds, and is worth this many answers.
    mastery_start_min: float = 0.2
    mastery_start_max: float = 0.85
    mastery_start_answers: float = 2.0
    mastery_min_step: float = 0.15
    mastery_difficulty_credit: float = 0.7
    # A last quiz this good clears a skill. A short one is made up with the answers before it.
    cleared_score: float = 0.8
    cleared_window_answers: int = 5
    quiz_pass_score: float = 0.7


class SkillState(Struct, array_like=True, gc=False):
    """One learner on one skill. It is stored by position: add fields last, with a default."""

    mastery: float
    evidence_count: int = 0
    evidence_weight: float = 0.0
    # The last few outcomes, each in per cent.
    last_outcomes: bytes = b""
    last_quiz_at: float = 0.0
    last_quiz_score: float = 0.0
    # The last quiz's score, made up to `cleared_window_answers`.
    recent_score: float = 0.0
    failed_quizzes_running: int = 0

    def is_known(self, rules: MasteryRules) -> bool:
        return self.evidence_count >= rules.mastery_min_answers

    def is_mastered(self, rules: MasteryRules) -> bool:
        return (
            self.evidence_count >= rules.mastery_min_answers
            and self.mastery >= rules.mastery_threshold
        )

    def standing(self, rules: MasteryRules) -> str:
        if not self.is_known(rules):
            return "not_enough_evidence"
        return "mastered" if self.is_mastered(rules) else "learning"

    def is_cleared(self, rules: MasteryRules) -> bool:
        """Good enough to build on. Mastery is slow to recover, and routing need not wait for it."""
        return self.evidence_count >= rules.mastery_min_answers and (
            self.mastery >= rules.mastery_threshold or self.recent_score >= rules.cleared_score
        )


def start(chance: float, rules: MasteryRules) -> SkillState:
    """A skill met for the first time, by a learner with this chance on an unseen question."""
    return SkillState(trim(min(max(chance, rules.mastery_start_min), rules.mastery_start_max)))


def expected_outcome(mastery: float, easiness: float, rules: MasteryRules) -> float:
    """Mastery, shifted in log-odds by the question's easiness."""
    odds_for = mastery * exp(rules.mastery_difficulty_credit * easiness)
    return odds_for / (odds_for + 1 - mastery)


def record_answer(
    skill: SkillState, evidence: Evidence, easiness: float, rules: MasteryRules
) -> None:
    surprise = evidence.outcome - expected_outcome(skill.mastery, easiness, rules)
    step = 1 / (skill.evidence_weight + rules.mastery_start_answers + 1)
    moved = skill.mastery + evidence.weight * max(step, rules.mastery_min_step) * surprise
    skill.mastery = FLOOR if moved < FLOOR else CEILING if moved > CEILING else trim(moved)
    skill.evidence_weight = trim(skill.evidence_weight + evidence.weight)
    skill.evidence_count += 1


def record_quiz(skill: SkillState, outcomes: list[float], at: float, rules: MasteryRules) -> None:
    """Note how a whole quiz went on this skill."""
    percents = bytes([round(100 * outcome) for outcome in outcomes])
    skill.last_outcomes = (skill.last_outcomes + percents)[-rules.cleared_window_answers :]
    recent = max(percents, skill.last_outcomes, key=len)
    skill.last_quiz_at = at
    skill.last_quiz_score = trim(sum(outcomes) / len(outcomes))
    skill.recent_score = trim(sum(recent) / len(recent) / 100)
    passed = skill.last_quiz_score >= rules.quiz_pass_score
    skill.failed_quizzes_running = 0 if passed else skill.failed_quizzes_running + 1
