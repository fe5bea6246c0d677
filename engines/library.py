"""What a course offers on each skill, and which of it suits a learner now."""

from collections.abc import Callable, Mapping, Sequence, Set, Sized
from copy import copy
from dataclasses import dataclass, field
from statistics import fmean

from engines.learner import LearnerState
from engines.prediction import Calibration, predict
from engines.reasons import Explanation, Reason
from engines.skill_graph import SkillGraph

NEVER = float("-inf")
QUESTIONS_SAMPLED = 10
MOST_TIMES_FOR_A_LESSON = 2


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


@dataclass(frozen=True, slots=True)
class DueWork:
    """Homework that is open to a learner and closes soon. They may have handed it in."""

    quiz_id: str
    title: str
    skill_ids: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Steering:
    """What a learner's teachers want of them now."""

    # The soonest first.
    due: Sequence[DueWork] = ()
    # The ids of the skills that their classes are on.
    topics: Sequence[str] = ()


@dataclass(slots=True)
class Lessons:
    """The lessons that one learner has finished, by activity id."""

    # When each was last finished, in epoch seconds.
    finished: dict[str, float] = field(default_factory=dict)
    # How often, for those that were finished more than once.
    repeated: dict[str, int] = field(default_factory=dict)

    def finish(self, activity_id: str, at: float) -> None:
        """A report that is no later than the last one is a duplicate."""
        if at > self.finished.get(activity_id, NEVER):
            if activity_id in self.finished:
                self.repeated[activity_id] = self.repeated.get(activity_id, 1) + 1
            self.finished[activity_id] = at

    def finished_at(self, lesson: Activity) -> float:
        return self.finished.get(lesson.id or "", NEVER)

    def may_give(self, lesson: Activity) -> bool:
        return self.repeated.get(lesson.id or "", 1) < MOST_TIMES_FOR_A_LESSON

    def next_of(self, lessons: Sequence[Activity]) -> Activity | None:
        """An unread lesson, else the one read longest ago. None if all were given too often."""
        return min(filter(self.may_give, lessons), key=self.finished_at, default=None)


class Library:
    """The activities of each skill. It is built once for a version of a course."""

    def __init__(
        self, graph: SkillGraph, skill_names: Mapping[str, str], activities: Sequence[Activity]
    ) -> None:
        self.graph = graph
        self.skill_names = skill_names
        self.by_skill: dict[str, list[Activity]] = {}
        self.quiz_ids = {activity.quiz_id for activity in activities if activity.quiz_id}
        self.quizzes_by_skill: dict[str, list[Activity]] = {}
        self.lessons_by_skill: dict[str, list[Activity]] = {}
        self._skill_ids = {activity.id: activity.skill_id for activity in activities}
        for activity in activities:
            if activity.skill_id in graph:
                of_its_kind = self.quizzes_by_skill if activity.quiz_id else self.lessons_by_skill
                self.by_skill.setdefault(activity.skill_id, []).append(activity)
                of_its_kind.setdefault(activity.skill_id, []).append(activity)

    def without(self, activity_ids: Set[str]) -> "Library":
        """A copy that lacks these activities. Only their skills' lists are built again."""
        skill_ids = {self._skill_ids[id] for id in activity_ids if id in self._skill_ids}

        def rest_of(by_skill: dict[str, list[Activity]]) -> dict[str, list[Activity]]:
            rest = dict(by_skill)
            for skill_id in skill_ids & rest.keys():
                rest[skill_id] = [one for one in rest[skill_id] if one.id not in activity_ids]
                if not rest[skill_id]:
                    del rest[skill_id]
            return rest

        smaller = copy(self)
        smaller.by_skill = rest_of(self.by_skill)
        smaller.quizzes_by_skill = rest_of(self.quizzes_by_skill)
        smaller.lessons_by_skill = rest_of(self.lessons_by_skill)
        return smaller

    def explain(self, reason: Reason, skill_id: str, other_id: str | None = None) -> Explanation:
        names, other_id = self.skill_names, other_id or skill_id
        skill, other = names.get(skill_id, skill_id), names.get(other_id, other_id)
        return Explanation(reason.value.code, skill, other)


@dataclass(slots=True)
class LibraryView:
    """The library as one learner finds it: what is open to them, and what they have done."""

    library: Library
    state: LearnerState
    # The root gaps that the diagnosis found in that state.
    roots: Set[str]
    lessons: Lessons
    calibration: Calibration
    may_open: Callable[[str], bool]
    # By skill, the questions that serve practice.
    for_practice: Mapping[str, Sized] = field(default_factory=dict)

    def practice_on(self, skill_id: str, *, even_if_met: bool = False) -> Activity | None:
        """Practice as an activity, if it has more questions than the learner has answered."""
        skill = self.state.skills.get(skill_id)
        answered = skill.evidence_count if skill and not even_if_met else 0
        if len(self.for_practice.get(skill_id, ())) <= answered:
            return None
        return Activity(None, "practice", self.library.skill_names[skill_id], skill_id)

    def open_on(self, skill_id: str) -> list[Activity]:
        return [
            activity
            for activity in self.library.by_skill.get(skill_id, ())
            if (
                self.may_open(activity.quiz_id)
                if activity.quiz_id
                else self.lessons.may_give(activity)
            )
        ]

    def done_at(self, activity: Activity) -> float:
        if activity.quiz_id is None:
            return self.lessons.finished_at(activity)
        record = self.state.quizzes.get(activity.quiz_id)
        return record.last_at if record else NEVER

    def is_new(self, activity: Activity) -> bool:
        return self.done_at(activity) == NEVER

    def last_active_at(self) -> float:
        return max(self.state.last_quiz_at, self.last_lesson_at())

    def last_lesson_at(self) -> float:
        return max(self.lessons.finished.values(), default=NEVER)

    def chance(self, quiz: Activity) -> float:
        """The share of the quiz that the learner is likely to get right."""
        stride = 1 + (len(quiz.question_ids) - 1) // QUESTIONS_SAMPLED
        sample = quiz.question_ids[::stride] if quiz.question_ids else (None,)
        profile, skills = self.state.profile, (quiz.skill_id,)
        return fmean([predict(profile, self.calibration, question, skills) for question in sample])
