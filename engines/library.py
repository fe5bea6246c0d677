"""What a course offers on each skill, and which of it suits a learner now."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from engines.learner import LearnerState
from engines.prediction import Calibration, predict
from engines.skill_graph import SkillGraph

NEVER = float("-inf")
QUESTIONS_SAMPLED = 10


@dataclass(frozen=True, slots=True)
class Activity:
    """A lesson (a reading or a video) or a quiz. A recommendable quiz on its own has no `id`."""

    id: str | None
    type: str
    title: str
    skill_id: str
    quiz_id: str | None = None
    question_ids: tuple[str, ...] = ()
    completion_rate: float | None = None


class Library:
    """The activities of each skill. It is built once for a version of a course."""

    def __init__(
        self, graph: SkillGraph, skill_names: Mapping[str, str], activities: Sequence[Activity]
    ) -> None:
        self.graph = graph
        self.skill_names = skill_names
        self.by_skill: dict[str, list[Activity]] = {}
        self.quiz_ids = {activity.quiz_id for activity in activities if activity.quiz_id}
        for activity in activities:
            if activity.skill_id in graph:
                self.by_skill.setdefault(activity.skill_id, []).append(activity)
        self.quizzes_by_skill = {
            skill_id: quizzes
            for skill_id, own in self.by_skill.items()
            if (quizzes := [activity for activity in own if activity.quiz_id is not None])
        }

    def name(self, skill_id: str) -> str:
        return self.skill_names.get(skill_id, skill_id)


@dataclass(slots=True)
class LibraryView:
    """The library as one learner finds it: what is open to them, and what they have done."""

    library: Library
    state: LearnerState
    finished: Mapping[str, float]
    calibration: Calibration
    may_open: Callable[[str], bool]

    def open_on(self, skill_id: str) -> list[Activity]:
        return [
            activity
            for activity in self.library.by_skill.get(skill_id, ())
            if activity.quiz_id is None or self.may_open(activity.quiz_id)
        ]

    def done_at(self, activity: Activity) -> float:
        if activity.quiz_id is None:
            return self.finished.get(activity.id or "", NEVER)
        record = self.state.quizzes.get(activity.quiz_id)
        return record.last_at if record else NEVER

    def is_new(self, activity: Activity) -> bool:
        return self.done_at(activity) == NEVER

    def last_active_at(self) -> float:
        return max(self.state.last_quiz_at, max(self.finished.values(), default=NEVER))

    def chance(self, quiz: Activity) -> float:
        """The share of the quiz that the learner is likely to get right."""
        stride = 1 + (len(quiz.question_ids) - 1) // QUESTIONS_SAMPLED
        sample = quiz.question_ids[::stride] if quiz.question_ids else (None,)
        profile, skills = self.state.profile, (quiz.skill_id,)
        return fmean([predict(profile, self.calibration, question, skills) for question in sample])
