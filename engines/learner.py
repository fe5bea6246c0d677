"""A learner's state in one course: a fold of their attempts, in the order they were handed in.

Its size depends on the skills and quizzes met, not on the number of answers. Nothing else goes
into it, so folding the same attempts again, at the same calibration, gives the same state.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import Struct, field, msgpack

from engines import mastery
from engines.evidence import Evidence
from engines.mastery import MasteryRules, SkillState
from engines.prediction import Calibration, Profile, observe, predict


class QuizRecord(Struct, array_like=True, gc=False):
    attempts: int
    last_at: float


class LearnerState(Struct, array_like=True, gc=False):
    """It is stored by position: add fields last, with a default."""

    skills: dict[str, SkillState] = {}
    # Skills that went wrong and are not mastered since, each with when it last went wrong.
    goals: dict[str, float] = {}
    quizzes: dict[str, QuizRecord] = {}
    profile: Profile = field(default_factory=Profile)
    last_quiz_at: float = 0.0

    def copy(self) -> "LearnerState":
        """A deep copy, which later folds do not change."""
        return msgpack.decode(msgpack.encode(self), type=LearnerState)

    def cleared(self, rules: MasteryRules) -> set[str]:
        return {skill_id for skill_id, skill in self.skills.items() if skill.is_cleared(rules)}


@dataclass(slots=True)
class Attempt:
    quiz_id: str
    at: float
    evidence: Sequence[Evidence]


@dataclass(slots=True)
class MasteryUpdate:
    skill_id: str
    before: float
    after: float
    evidence_count: int


def fold(
    state: LearnerState, attempt: Attempt, calibration: Calibration, rules: MasteryRules
) -> list[MasteryUpdate]:
    """Add one attempt to the state, in place, and say how each of its skills moved."""
    before: dict[str, float] = {}
    outcomes: dict[str, list[float]] = {}
    for evidence in attempt.evidence:
        easiness = calibration.easiness(evidence.question_id)
        for skill_id in evidence.skill_ids:
            if (skill := state.skills.get(skill_id)) is None:
                chance = predict(state.profile, calibration, None, (skill_id,))
                skill = state.skills[skill_id] = mastery.start(chance, rules)
            before.setdefault(skill_id, skill.mastery)
            outcomes.setdefault(skill_id, []).append(evidence.outcome)
            mastery.record_answer(skill, evidence, easiness, rules)
        observe(state.profile, calibration, evidence)

    updates = []
    for skill_id, results in outcomes.items():
        skill = state.skills[skill_id]
        mastery.record_quiz(skill, results, attempt.at, rules)
        if skill.is_mastered(rules):
            state.goals.pop(skill_id, None)
        elif skill.mastery < rules.mastery_threshold and skill.last_quiz_score < 1:
            state.goals[skill_id] = attempt.at
        updates.append(
            MasteryUpdate(skill_id, before[skill_id], skill.mastery, skill.evidence_count)
        )

    earlier = state.quizzes.get(attempt.quiz_id)
    state.quizzes[attempt.quiz_id] = QuizRecord(earlier.attempts + 1 if earlier else 1, attempt.at)
    state.last_quiz_at = attempt.at
    return updates
