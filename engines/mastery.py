"""Mastery: the figure that teachers see, and that gaps rest on.

It is the chance of answering an average question of the skill. It begins as the mean of a Beta
posterior, where every answer counts alike, and settles into a moving average, where the latest
attempts count most. Answers that are handed in together count alike, whatever their order. A hard
question earns more than an easy one, and costs less.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, fsum
from typing import NamedTuple

from msgspec import Struct

from engines.evidence import Evidence
from engines.prediction import Calibration, trim
from engines.share import Share

FLOOR, CEILING = 0.01, 0.99
# Answers whose keys were seen can raise mastery no nearer to the threshold than this.
KEY_SEEN_MARGIN = 0.1
NOT_ENOUGH_EVIDENCE = "not_enough_evidence"
STATUSES = ("mastered", "learning", NOT_ENOUGH_EVIDENCE)


@dataclass(frozen=True)
class MasteryRules:
    mastery_threshold: Share = 0.7
    # With answers to fewer different questions than this, a skill is unknown.
    mastery_min_answers: int = 3
    # The starting guess is held within these bounds, and is worth this many answers.
    mastery_start_min: Share = 0.2
    mastery_start_max: Share = 0.85
    mastery_start_answers: float = 2.0
    mastery_min_step: Share = 0.15
    mastery_difficulty_credit: float = 0.7
    # A last quiz this good clears a skill, if the average of this many last answers is as good.
    cleared_score: Share = 0.8
    cleared_window_answers: int = 5
    quiz_pass_score: Share = 0.7


class Memory(NamedTuple):
    """How well a skill is retained, in the terms of FSRS. Stability is in days."""

    stability: float
    difficulty: float
    reviewed_at: float
    due_at: float


class SkillState(Struct, gc=False):
    """What is known about one learner on one skill."""

    mastery: float
    evidence_count: int = 0
    # How many of those answers were given without having seen the key.
    unaided_answers: float = 0.0
    # For each of the last few of them, its quiz's score in per cent.
    last_outcomes: tuple[int, ...] = ()
    last_quiz_at: float = 0.0
    last_quiz_score: float = 0.0
    # The lower of the last quiz's score and the average of `last_outcomes`.
    recent_score: float = 0.0
    failed_quizzes_running: int = 0
    # The different questions answered unaided so far. It is emptied once there are enough.
    few_questions: tuple[str, ...] = ()
    # The learner had seen every key of the last quiz.
    last_quiz_aided: bool = False
    # The log of how much likelier its answers are if the skill is known. See `knowledge`.
    support: float = 0.0
    # The learner did not know it at first, and has had a lesson or begun to get it right.
    learned_here: bool = False
    # How many of the unaided answers came before the last lesson. They no longer slow mastery.
    answers_before_lesson: float = 0.0
    # Set when it is first mastered. See `review`.
    memory: Memory | None = None
    # How many answers the latest run of perfect attempts has, aided or not.
    right_in_a_row: int = 0

    def is_known(self, rules: MasteryRules) -> bool:
        """Whether there is enough evidence to judge the skill, be it good or bad."""
        return self.unaided_answers >= rules.mastery_min_answers and not self.few_questions

    def is_mastered(self, rules: MasteryRules) -> bool:
        return self.mastery >= rules.mastery_threshold and self.is_known(rules)

    def status(self, rules: MasteryRules) -> str:
        if not self.is_known(rules):
            return NOT_ENOUGH_EVIDENCE
        return "mastered" if self.is_mastered(rules) else "learning"

    def is_cleared(self, rules: MasteryRules) -> bool:
        """Whether the learner may build on it. A good quiz is enough: mastery recovers slowly."""
        return (
            self.mastery >= rules.mastery_threshold or self.recent_score >= rules.cleared_score
        ) and self.is_known(rules)


def start(chance: float, rules: MasteryRules) -> SkillState:
    """The first state of a skill, for a learner who has this chance on an unseen question."""
    return SkillState(trim(min(max(chance, rules.mastery_start_min), rules.mastery_start_max)))


def expected_outcome(mastery: float, easiness: float, rules: MasteryRules) -> float:
    """Mastery, plus what the question's easiness adds to the chance of a learner at the threshold.

    The same is added at any mastery, so that of two learners who give the same answers, the one
    who was ahead stays ahead.
    """
    if not easiness:
        return mastery
    threshold = rules.mastery_threshold
    odds_for = threshold * exp(rules.mastery_difficulty_credit * easiness)
    return min(max(mastery + odds_for / (odds_for + 1 - threshold) - threshold, 0.0), 1.0)


def record_attempt(
    skill: SkillState,
    answers: Sequence[Evidence],
    at: float,
    calibration: Calibration,
    rules: MasteryRules,
) -> None:
    """Add all of one attempt's answers on this skill."""
    unaided = [answer for answer in answers if not answer.key_seen]
    if skill.learned_here and any(answer.after_lesson for answer in answers):
        skill.answers_before_lesson = skill.unaided_answers
    skill.mastery = _moved(skill, answers, unaided, calibration, rules)
    if not skill.is_known(rules):
        met = {
            *skill.few_questions,
            *[f"{a.question_id} {at}" if a.varies else a.question_id for a in unaided],
        }
        skill.few_questions = tuple(sorted(met)) if len(met) < rules.mastery_min_answers else ()
    skill.evidence_count += len(answers)
    skill.unaided_answers += len(unaided)
    _note_score(skill, answers, unaided, rules)
    skill.last_quiz_at = at


def _moved(
    skill: SkillState,
    answers: Sequence[Evidence],
    unaided: Sequence[Evidence],
    calibration: Calibration,
    rules: MasteryRules,
) -> float:
    """The new mastery. The step depends on the number of answers alone, which nobody can game."""
    count, earlier = len(answers), skill.unaided_answers - skill.answers_before_lesson
    as_a_mean = count / (earlier + rules.mastery_start_answers + count)
    step = max(as_a_mean, 1 - (1 - rules.mastery_min_step) ** count) / count
    moved = skill.mastery + step * _surprise(skill.mastery, unaided, calibration, rules)
    if len(unaided) < count:
        aided = [answer for answer in answers if answer.key_seen]
        most = max(moved, rules.mastery_threshold - KEY_SEEN_MARGIN)
        moved = min(moved + step * _surprise(skill.mastery, aided, calibration, rules), most)
    return FLOOR if moved < FLOOR else CEILING if moved > CEILING else trim(moved)


def _surprise(
    mastery: float, answers: Sequence[Evidence], calibration: Calibration, rules: MasteryRules
) -> float:
    """How much better than expected the answers were, but no more than their weights allow.

    Doing worse than expected always counts in full, so a low weight is never an advantage.
    """
    total = trusted = 0.0
    for answer in answers:
        easiness = calibration.easiness(answer.question_id)
        surprise = answer.outcome - expected_outcome(mastery, easiness, rules)
        total += surprise
        if surprise > 0:
            trusted += answer.weight * surprise
    return min(total, trusted)


def _note_score(
    skill: SkillState, answers: Sequence[Evidence], unaided: Sequence[Evidence], rules: MasteryRules
) -> None:
    """Note how the whole quiz went. Answers whose keys were seen can only lower `recent_score`."""
    skill.last_quiz_score = score = _mean_outcome(answers)
    skill.last_quiz_aided = not unaided
    if unaided:
        own = score if len(unaided) == len(answers) else min(score, _mean_outcome(unaided))
        percents = (*skill.last_outcomes, *[round(100 * own)] * len(unaided))
        skill.last_outcomes = window = percents[-rules.cleared_window_answers :]
        skill.recent_score = min(own, trim(sum(window) / len(window) / 100))
    else:
        skill.recent_score = min(score, skill.recent_score)
    skill.right_in_a_row = skill.right_in_a_row + len(answers) if score == 1 else 0
    passed = score >= rules.quiz_pass_score
    skill.failed_quizzes_running = 0 if passed else skill.failed_quizzes_running + 1


def _mean_outcome(answers: Sequence[Evidence]) -> float:
    return trim(fsum([answer.outcome for answer in answers]) / len(answers))
