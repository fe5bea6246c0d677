"""Which skill a learner should work on next, and why.

Gaps come first, in the order that the diagnosis gives them. Then come new skills near the latest
work, and last of all review. A skill with no activity to offer is skipped at every stage.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, filterfalse

from engines.diagnosis import by_priority, can_be_known
from engines.library import NEVER, Activity, LibraryView
from engines.mastery import MasteryRules
from engines.reasons import Reason


@dataclass(frozen=True)
class RecommendationRules:
    # Among roots, those under this mastery come first.
    urgent_gap_mastery: float = 0.55
    recheck_after_failed_quizzes: int = 3
    confirm_same_quiz_after_hours: float = 24.0
    recommended_success_chance: float = 0.75
    # How much an activity's completion rate counts, compared with its distance from that chance.
    recommended_completion_weight: float = 0.25
    recommended_alternatives: int = 2


@dataclass(slots=True)
class Route:
    kind: str
    skill_id: str
    activities: list[Activity]
    lesson_first: bool
    reason: Reason
    # The skill that this one serves or follows, which the reason names.
    other_skill_id: str


class Router:
    def __init__(
        self, view: LibraryView, rules: MasteryRules, preferences: RecommendationRules
    ) -> None:
        self.view, self.rules, self.preferences = view, rules, preferences
        self.state, self.graph = view.state, view.library.graph
        # Skills that are cleared, and those that nothing on offer can clear.
        self.passable = self.state.cleared(rules)
        self.passable.update(filter(self._is_exhausted, self.state.goals.keys() - self.passable))
        self._looked_at: set[str] = set()
        self._can_be_known = partial(can_be_known, graph=self.graph, rules=rules)

    def route(self) -> Route | None:
        if not self.view.library.by_skill:
            return None
        state, urgent = self.state, self.preferences.urgent_gap_mastery
        for skill_id, goal in by_priority(state, self.graph, self.rules, self.passable, urgent):
            if route := self._check(skill_id) or self._remediate(skill_id, goal):
                return route
        built_upon = self.graph.beneath(self.passable)
        return self._confirm(built_upon) or self._advance(built_upon) or self._review()

    def _check(self, skill_id: str) -> Route | None:
        """After a failed quiz, make sure of the foundations before teaching on top of them."""
        failures = self.state.skills[skill_id].failed_quizzes_running
        if not failures:
            return None
        route = self._check_unknown(skill_id)
        if route is None and failures % self.preferences.recheck_after_failed_quizzes == 0:
            return self._check_again(skill_id)
        return route

    def _check_unknown(self, skill_id: str) -> Route | None:
        """Check the nearest unknown prerequisite, unless a mastered skill is built on it."""
        skills, with_quizzes = self.state.skills, self.view.library.quizzes_by_skill
        if not with_quizzes:
            return None
        mastered: set[str] | None = None
        # Mastering a skill implies all the skills beneath it, down to any that is an open goal.
        dead_ends = self.state.goals.keys() - self.passable
        queue = [skill_id]
        for above in queue:
            for need in self.graph.prerequisites[above]:
                if need in self._looked_at or need in self.passable:
                    continue
                self._looked_at.add(need)
                if mastered is None:
                    mastered = {
                        name for name in self.passable if skills[name].is_mastered(self.rules)
                    }
                if mastered and self.graph.leads_up_to(need, mastered, dead_ends):
                    continue
                queue.append(need)
                if need not in with_quizzes or self._is_known(need) or not self._can_be_known(need):
                    continue
                # A quiz that left the skill unknown once would do so again.
                if quizzes := list(filter(self.view.is_new, self._quizzes(need))):
                    return Route("check", need, quizzes, False, Reason.CHECK, skill_id)
        return None

    def _check_again(self, skill_id: str) -> Route | None:
        """A prerequisite may have been cleared by luck, or never tested. Check the weakest."""
        skills = self.state.skills
        failed_at = skills[skill_id].last_quiz_at
        doubts = []
        for need in self.graph.prerequisites[skill_id]:
            if quizzes := self._quizzes(need):
                if max(map(self.view.done_at, quizzes)) > failed_at:
                    return None
                if need in self.passable:
                    doubts.append((skills[need].mastery, skills[need].last_quiz_at, need))
                elif self._can_be_known(need) and any(map(self.view.is_new, quizzes)):
                    doubts.append((0.0, NEVER, need))
        if not doubts:
            return None
        *_, need = min(doubts)
        reason = Reason.CHECK_AGAIN if need in self.passable else Reason.CHECK
        return Route("check", need, self._quizzes(need), False, reason, skill_id)

    def _remediate(self, skill_id: str, goal: str) -> Route | None:
        """Read after a failed quiz; practise after reading."""
        skill = self.state.skills[skill_id]
        # A quiz taken since the skill's last evidence gave none, and would give none again.
        activities = [
            activity
            for activity in self.view.open_on(skill_id)
            if activity.quiz_id is None or self.view.done_at(activity) <= skill.last_quiz_at
        ]
        lessons = [activity for activity in activities if activity.quiz_id is None]
        unread = [lesson for lesson in lessons if self.view.done_at(lesson) < skill.last_quiz_at]
        if len(lessons) == len(activities):
            # With no quiz to take, reading is all there is, and once is enough.
            activities, lesson_first = unread, True
        else:
            lesson_first = skill.failed_quizzes_running > 0 and len(unread) == len(lessons)
        if not activities:
            return None
        reason = Reason.LEARN if goal == skill_id else Reason.LEARN_FOR_GOAL
        return Route("remediate", skill_id, activities, lesson_first, reason, goal)

    def _confirm(self, built_upon: set[str]) -> Route | None:
        """Offer a different quiz on a goal that is cleared but not yet mastered.

        The same quiz will do after a while, unless its keys are known. A goal that later work has
        built on is skipped, because returning to it would be going backwards.
        """
        goals, skills = self.state.goals, self.state.skills
        rested = self.view.last_active_at() - 3600 * self.preferences.confirm_same_quiz_after_hours
        unconfirmed = (goals.keys() & self.passable) - built_upon
        for goal in sorted(unconfirmed, key=lambda goal: (goals[goal], goal), reverse=True):
            before = max(skills[goal].last_quiz_at, rested)
            quizzes = [q for q in self._quizzes(goal) if self.view.done_at(q) < before]
            if skills[goal].last_quiz_aided:
                quizzes = list(filter(self.view.is_new, quizzes))
            if quizzes:
                return Route("review", goal, quizzes, False, Reason.CONFIRM, goal)
        return None

    def _advance(self, built_upon: set[str]) -> Route | None:
        behind = self.passable | built_upon
        prerequisites, offered = self.graph.prerequisites, self.view.library.by_skill
        unready = []
        for skill_id in filterfalse(behind.__contains__, self._onward()):
            if skill_id not in offered:
                continue
            if any(n not in behind and self._can_be_known(n) for n in prerequisites[skill_id]):
                unready.append(skill_id)
            elif route := self._begin(skill_id):
                return route
        # The rest need skills that have nothing more to offer. Only an open goal blocks them.
        weak = self.state.goals.keys() - self.passable
        for skill_id in sorted(unready, key=self.graph.rank.__getitem__):
            if not weak.isdisjoint(prerequisites[skill_id]):
                weak.add(skill_id)
            elif route := self._begin(skill_id):
                return route
        return None

    def _onward(self) -> Iterator[str]:
        """Every skill: those of the latest quiz, those that need them, then on in course order."""
        position, order = self.graph.position, self.graph.skills
        latest = sorted(
            (
                name
                for name, skill in self.state.skills.items()
                if skill.last_quiz_at == self.state.last_quiz_at and name in position
            ),
            key=position.__getitem__,
        )
        after = position[latest[-1]] if latest else 0
        dependents = chain.from_iterable(map(self.graph.dependents.__getitem__, latest))
        return chain(latest, dependents, order[after:], order[:after])

    def _begin(self, skill_id: str) -> Route | None:
        new = [activity for activity in self.view.open_on(skill_id) if self.view.is_new(activity)]
        if not new:
            return None
        untouched = skill_id not in self.state.skills and all(
            map(self.view.is_new, self.view.library.by_skill[skill_id])
        )
        earned = [need for need in self.graph.prerequisites[skill_id] if need in self.passable]
        last = max(earned, key=lambda need: self.state.skills[need].last_quiz_at, default=None)
        if last and self._went_well(last):
            return Route("advance", skill_id, new, untouched, Reason.ADVANCE, last)
        return Route("advance", skill_id, new, untouched, Reason.BEGIN, skill_id)

    def _review(self) -> Route | None:
        """Review goals first, then the skill left longest, so that each is reviewed in turn."""

        def staleness(name: str) -> tuple[bool, bool, float]:
            activities = self.view.library.by_skill[name]
            settled = (
                name not in self.state.goals
                or self._is_exhausted(name)
                or all(a.quiz_id is None for a in activities)
            )
            return name not in self.state.skills, settled, max(map(self.view.done_at, activities))

        for skill_id in sorted(self.view.library.by_skill, key=staleness):
            if activities := self.view.open_on(skill_id):
                return Route("review", skill_id, activities, False, Reason.REVIEW, skill_id)
        return None

    def _quizzes(self, skill_id: str) -> list[Activity]:
        quizzes = self.view.library.quizzes_by_skill.get(skill_id, ())
        return [quiz for quiz in quizzes if quiz.quiz_id and self.view.may_open(quiz.quiz_id)]

    def _went_well(self, skill_id: str) -> bool:
        skill = self.state.skills[skill_id]
        return skill.is_cleared(self.rules) and not skill.failed_quizzes_running

    def _is_exhausted(self, skill_id: str) -> bool:
        """Whether the learner did well on a quiz that proves nothing, and has no other to take.

        They knew the keys, or the questions are too few. The skill is not cleared, but it is
        skipped, or that quiz would be recommended for ever.
        """
        skill = self.state.skills[skill_id]
        return (
            skill.last_quiz_score >= self.rules.cleared_score
            and (skill.last_quiz_aided or not skill.is_known(self.rules))
            and not any(map(self.view.is_new, self._quizzes(skill_id)))
        )

    def _is_known(self, skill_id: str) -> bool:
        return skill_id in self.state.skills and self.state.skills[skill_id].is_known(self.rules)
