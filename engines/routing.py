"""Which skill a learner should work on next, and why.

Homework that is due comes first, then the gaps beneath it and the class's current topics. Then come
other gaps, reviews, and new skills near the latest work. A skill with nothing to offer is
skipped at every stage.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, filterfalse

from engines.library import NEVER, Activity, LibraryView, Steering
from engines.mastery import MasteryRules
from engines.reasons import Reason
from engines.review import due_now
from engines.share import Share
from engines.skill_graph import SkillSet

# A longer quiz is not used to check a prerequisite, because it would hold up the lesson.
LONGEST_CHECK = 12


@dataclass(frozen=True)
class RecommendationRules:
    # A class whose mean mastery of a skill is under this is drawn as needing work on it.
    urgent_gap_mastery: Share = 0.55
    # Homework comes first from this many days before it closes.
    homework_first_days: float = 7.0
    recheck_after_failed_quizzes: int = 3
    confirm_same_quiz_after_hours: float = 24.0
    recommended_success_chance: Share = 0.75
    # How much an activity's completion rate counts, compared with its distance from that chance.
    recommended_completion_weight: float = 0.25
    recommended_alternatives: int = 2


@dataclass(slots=True)
class Route:
    kind: str
    # None for homework whose questions have no skill.
    skill_id: str | None
    activities: list[Activity]
    lesson_first: bool
    reason: Reason
    # The skill that this one serves or follows, which the reason names.
    other_skill_id: str | None = None


class Router:
    def __init__(
        self, view: LibraryView, rules: MasteryRules, preferences: RecommendationRules
    ) -> None:
        self.view, self.rules, self.preferences = view, rules, preferences
        self.state, self.graph = view.state, view.library.graph
        # Skills that are cleared, and those that nothing on offer can clear.
        self.passable = self.state.cleared(rules) & self.graph.rank.keys()
        goals = (self.state.goals.keys() & self.graph.rank.keys()) - self.passable
        self.passable.update(filter(self._is_exhausted, goals))
        # Skills that went wrong, and have not been put right since.
        self.weak = goals - self.passable

    def route(self, steering: Steering, now: float) -> Route | None:
        return next(filter(None, self._by_priority(steering, now)), None)

    def _by_priority(self, steering: Steering, now: float) -> Iterator[Route | None]:
        for work in steering.due:
            if work.quiz_id not in self.state.quizzes:
                skill_id = next(iter(work.skill_ids), None)
                quiz = Activity(None, "quiz", work.title, skill_id or "", work.quiz_id)
                yield Route("homework", skill_id, [quiz], False, Reason.HOMEWORK)
        graph, weak = self.graph, self._weak_in_order()
        topics = graph.in_order(steering.topics)
        for aims in (graph.in_order(s for work in steering.due for s in work.skill_ids), topics):
            scope = graph.up_to(*aims)
            yield from (self._work_on(s) for s in weak if graph.is_in(s, scope))
        for topic in filterfalse(self.passable.__contains__, topics):
            yield self._begin(topic, Reason.TOPIC) or self._begin_in_practice(topic, Reason.TOPIC)
        yield from map(self._work_on, weak)
        due = due_now(self.state.skills, graph, self.rules, now)
        yield from (
            self._review(s) if self._quizzes(s) else self._review_in_practice(s) for s in due
        )
        if self.view.library.by_skill:
            built_upon = set(graph.members(graph.beneath(self.passable)))
            yield self._confirm(built_upon)
            yield self._advance(built_upon)
        if self.view.for_practice:
            behind = graph.up_to(*self.passable)
            ahead = graph.members(graph.everything & ~behind & ~graph.upwards_from(*weak))
            yield from (self._begin_in_practice(s, Reason.BEGIN) for s in ahead)
        yield from map(self._review, sorted(self.view.library.by_skill, key=self._staleness))

    def _weak_in_order(self) -> list[str]:
        """Roots first: those beneath the latest failure, then those that block the most."""
        if len(self.weak) < 2:
            return list(self.weak)
        graph, skills, goals = self.graph, self.state.skills, self.state.goals
        weak, roots = graph.set_of(self.weak), self.view.roots
        latest = max(goals[name] for name in self.weak)
        failed_last = graph.set_of(name for name in self.weak if goals[name] == latest)

        def priority(name: str) -> tuple[bool, bool, bool, int, float, int]:
            upwards = graph.upwards_from(name)
            is_old, blocks = not upwards & failed_last, (upwards & weak).bit_count()
            order = -blocks, skills[name].mastery, graph.rank[name]
            return name not in roots, skills[name].support > 0, is_old, *order

        return sorted(self.weak, key=priority)

    def _work_on(self, skill_id: str) -> Route | None:
        above = self.graph.members(self.graph.above[skill_id] & self.graph.set_of(self.weak))
        served = max(reversed(above), key=self.state.goals.__getitem__, default=None)
        if check := self._check(skill_id, served):
            return check
        return self._remediate(skill_id, served) or self._practise(skill_id)

    def _check(self, skill_id: str, served: str | None) -> Route | None:
        """After a failed quiz, make sure of one foundation before teaching on top of it."""
        skills, graph = self.state.skills, self.graph
        failures, failed_at = skills[skill_id].failed_quizzes_running, skills[skill_id].last_quiz_at
        if not failures or not self.view.library.quizzes_by_skill:
            return None
        if failures % self.preferences.recheck_after_failed_quizzes == 0:
            return self._check_again(skill_id)
        # One check is enough between two lessons. This quiz may itself have been that check.
        if served and self.view.last_lesson_at() < skills[served].last_quiz_at < failed_at:
            return None
        since = [s for s, one in skills.items() if one.last_quiz_at > failed_at and s in graph]
        if self.view.last_lesson_at() > failed_at or graph.below[skill_id] & graph.set_of(since):
            return None
        return self._check_unknown(skill_id, graph.below[skill_id] & ~graph.beneath(self.passable))

    def _check_unknown(self, skill_id: str, among: SkillSet) -> Route | None:
        """Check the nearest prerequisite that has too few answers."""
        for need in reversed(self.graph.members(among)):
            if self._is_known(need) or not self._can_be_known(need):
                continue
            # A quiz that left the skill unknown once would do so again.
            new = filter(self.view.is_new, self._quizzes(need))
            if quizzes := [quiz for quiz in new if len(quiz.question_ids) <= LONGEST_CHECK]:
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

    def _remediate(self, skill_id: str, served: str | None) -> Route | None:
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
        # With no lesson left to read, taking the same failed quiz again and again teaches nothing.
        if skill.failed_quizzes_running > 1 and not lessons:
            activities = list(filter(self.view.is_new, activities))
        if len(lessons) == len(activities):
            # With no quiz to take, reading is all there is, and once is enough.
            activities, lesson_first = unread, True
        else:
            lesson_first = skill.failed_quizzes_running > 0 and len(unread) == len(lessons)
        if not activities:
            return None
        reason = Reason.LEARN_FOR_GOAL if served else Reason.LEARN
        return Route("remediate", skill_id, activities, lesson_first, reason, served)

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
                return Route("review", goal, quizzes, False, Reason.CONFIRM)
        return None

    def _advance(self, built_upon: set[str]) -> Route | None:
        behind = self.passable | built_upon
        prerequisites, offered = self.graph.prerequisites, self.view.library.by_skill
        unready = []
        for skill_id in filterfalse(behind.__contains__, self._onward()):
            if skill_id not in offered and skill_id not in self.view.for_practice:
                continue
            if any(n not in behind and self._can_be_known(n) for n in prerequisites[skill_id]):
                unready.append(skill_id)
            elif route := self._begin(skill_id):
                return route
        # The rest need skills that have nothing more to offer. Only an open goal blocks them.
        weak = set(self.weak)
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

    def _begin(self, skill_id: str, reason: Reason = Reason.BEGIN) -> Route | None:
        """A lesson comes first, and then a quiz. Where there is none, practice takes its place."""
        new = [activity for activity in self.view.open_on(skill_id) if self.view.is_new(activity)]
        untouched = skill_id not in self.state.skills and all(
            map(self.view.is_new, self.view.library.by_skill.get(skill_id, ()))
        )
        is_practice_next = not (untouched and new) and not self._quizzes(skill_id)
        if is_practice_next and (practice := self.view.practice_on(skill_id)):
            new = [practice]
        if not new:
            return None
        earned = [need for need in self.graph.prerequisites[skill_id] if need in self.passable]
        last = max(earned, key=lambda need: self.state.skills[need].last_quiz_at, default=None)
        if reason is Reason.BEGIN and last and self._went_well(last):
            return Route("advance", skill_id, new, untouched, Reason.ADVANCE, last)
        return Route("advance", skill_id, new, untouched, reason)

    def _staleness(self, skill_id: str) -> tuple[bool, float]:
        """With nothing new, review the skill that was left longest, so that each has its turn."""
        activities = self.view.library.by_skill[skill_id]
        return skill_id not in self.state.skills, max(map(self.view.done_at, activities))

    def _review(self, skill_id: str) -> Route | None:
        if not (activities := self.view.open_on(skill_id)):
            return None
        if skill_id not in self.state.skills and all(map(self.view.is_new, activities)):
            return Route("advance", skill_id, activities, True, Reason.BEGIN)
        return Route("review", skill_id, activities, False, Reason.REVIEW)

    def _review_in_practice(self, skill_id: str) -> Route | None:
        """Questions that were met will do, because the aim is to recall the skill."""
        practice = self.view.practice_on(skill_id, even_if_met=True)
        return Route("review", skill_id, [practice], False, Reason.REVIEW) if practice else None

    def _practise(self, skill_id: str) -> Route | None:
        """With no activity left to offer for a weak skill, the bank may still have new questions.

        Old ones will do for a root that holds up another skill, which should not come before it.
        """
        weak_above = self.graph.above[skill_id] & self.graph.set_of(self.weak)
        holds_up = skill_id in self.view.roots and weak_above
        practice = self.view.practice_on(skill_id, even_if_met=bool(holds_up))
        return (
            Route("remediate", skill_id, [practice], False, Reason.PRACTISE) if practice else None
        )

    def _begin_in_practice(self, skill_id: str, reason: Reason) -> Route | None:
        practice = self.view.practice_on(skill_id)
        return Route("advance", skill_id, [practice], False, reason) if practice else None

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

    def _can_be_known(self, skill_id: str) -> bool:
        """Whether the course has enough questions on the skill. If not, it blocks nothing."""
        enough = self.graph.question_counts[skill_id] >= self.rules.mastery_min_answers
        return enough or self._is_known(skill_id)
