"""Which skill a learner should work on next, and why.

Trouble comes first: the root beneath the latest goal. Then new ground near the latest work, and
last of all review. A skill with nothing to offer is passed over at every stage.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, filterfalse

from engines.diagnosis import survey
from engines.library import NEVER, Activity, Shelf
from engines.mastery import MasteryRules
from engines.reasons import Reason


@dataclass(frozen=True)
class RecommendationRules:
    # Among roots, those under this mastery come first.
    urgent_gap_mastery: float = 0.55
    recheck_after_failed_quizzes: int = 3
    confirm_same_quiz_after_hours: float = 24.0
    recommended_success_chance: float = 0.75
    # What a completion rate of 100% is worth, against a miss of the chance above.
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
    def __init__(self, shelf: Shelf, rules: MasteryRules, policy: RecommendationRules) -> None:
        self.shelf, self.rules, self.policy = shelf, rules, policy
        self.state, self.graph = shelf.state, shelf.library.graph
        # Skills that are cleared, and those that nothing on offer can clear.
        self.passable = self.state.cleared(rules).union(filter(self._is_spent, self.state.goals))
        self._looked_at: set[str] = set()

    def route(self) -> Route | None:
        if not self.shelf.library.by_skill:
            return None
        for skill_id, goal in self._trouble():
            if route := self._check(skill_id) or self._remediate(skill_id, goal):
                return route
        built_upon = self.graph.beneath(self.passable)
        return self._confirm(built_upon) or self._advance(built_upon) or self._review()

    def _trouble(self) -> Iterator[tuple[str, str]]:
        """Weak skills, most pressing first, each with the goal that it serves."""
        skills, rank = self.state.skills, self.graph.rank
        goals = {
            goal: at
            for goal, at in self.state.goals.items()
            if goal not in self.passable and goal in rank
        }
        # A perfect retake never sends anyone backwards, even one too short to clear the skill.
        shaky = {goal for goal in goals if skills[goal].last_quiz_score < 1}
        blockers = self._possible_blockers() if shaky else set()
        found = survey(self.state, shaky, blockers, self.passable, self.graph)
        waiting = dict.fromkeys(goals, 0) | found.above

        def pressure(name: str) -> tuple[bool, int, float, int]:
            mastery = skills[name].mastery
            mild = mastery >= self.policy.urgent_gap_mastery
            return mild, -waiting[name].bit_count(), mastery, rank[name]

        by_time: dict[float, list[str]] = {}
        for goal, at in goals.items():
            by_time.setdefault(at, []).append(goal)
        for at in sorted(by_time, reverse=True):
            latest = sorted(by_time[at], key=rank.__getitem__, reverse=True)
            mask = sum(found.bit[goal] for goal in latest if goal in shaky)
            under = [
                name for name, above in waiting.items() if above & mask or goals.get(name) == at
            ]
            roots = {name for name in under if not found.blocked & found.bit.get(name, 0)}
            # The rest are seldom needed, so they are ranked only if the roots have nothing.
            for tier in (roots, filterfalse(roots.__contains__, under)):
                for name in sorted(tier, key=pressure):
                    above = waiting.pop(name)
                    served = (goal for goal in latest if above & found.bit.get(goal, 0))
                    yield name, next(served, name)

    def _possible_blockers(self) -> set[str]:
        """Weak skills that bar the way. An unknown one must be a goal that can come to be known."""
        rules, goals = self.rules, self.state.goals
        return {
            name
            for name, skill in self.state.skills.items()
            if skill.mastery < rules.mastery_threshold
            and name not in self.passable
            and name in self.graph.rank
            and (skill.is_known(rules) or (name in goals and not self._is_thin(name)))
        }

    def _check(self, skill_id: str) -> Route | None:
        """After a failed quiz, make sure of the foundations before teaching on top of them."""
        failures = self.state.skills[skill_id].failed_quizzes_running
        if not failures:
            return None
        route = self._check_unknown(skill_id)
        if route is None and failures % self.policy.recheck_after_failed_quizzes == 0:
            return self._check_again(skill_id)
        return route

    def _check_unknown(self, skill_id: str) -> Route | None:
        """The nearest prerequisite that nothing is known of, nor implied by later success."""
        skills, with_quizzes = self.state.skills, self.shelf.library.quizzes_by_skill
        if not with_quizzes:
            return None
        mastered: set[str] | None = None
        # A mastered skill vouches for all beneath it, down to one that has gone wrong.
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
                if need not in with_quizzes or self._is_known(need) or self._is_thin(need):
                    continue
                # A quiz that left the skill unknown once would do so again.
                if quizzes := list(filter(self.shelf.is_new, self._quizzes(need))):
                    return Route("check", need, quizzes, False, Reason.CHECK, skill_id)
        return None

    def _check_again(self, skill_id: str) -> Route | None:
        """A prerequisite may have been cleared by luck, or taken on trust. Try the weakest."""
        skills = self.state.skills
        failed_at = skills[skill_id].last_quiz_at
        doubts = []
        for need in self.graph.prerequisites[skill_id]:
            if quizzes := self._quizzes(need):
                if max(map(self.shelf.done_at, quizzes)) > failed_at:
                    return None
                if need in self.passable:
                    doubts.append((skills[need].mastery, skills[need].last_quiz_at, need))
                elif not self._is_thin(need) and any(map(self.shelf.is_new, quizzes)):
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
            for activity in self.shelf.on(skill_id)
            if activity.quiz_id is None or self.shelf.done_at(activity) <= skill.last_quiz_at
        ]
        lessons = [activity for activity in activities if activity.quiz_id is None]
        unread = [lesson for lesson in lessons if self.shelf.done_at(lesson) < skill.last_quiz_at]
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
        """A goal that is cleared but not mastered earns its mastery on a different quiz.

        The same quiz will do once it has been left a while, unless its keys are known. One that
        later work has built on needs no confirming: that would be going backwards.
        """
        goals, skills = self.state.goals, self.state.skills
        rested = self.shelf.last_active_at() - 3600 * self.policy.confirm_same_quiz_after_hours
        unconfirmed = (goals.keys() & self.passable) - built_upon
        for goal in sorted(unconfirmed, key=lambda goal: (goals[goal], goal), reverse=True):
            before = max(skills[goal].last_quiz_at, rested)
            quizzes = [q for q in self._quizzes(goal) if self.shelf.done_at(q) < before]
            if skills[goal].last_quiz_aided:
                quizzes = list(filter(self.shelf.is_new, quizzes))
            if quizzes:
                return Route("review", goal, quizzes, False, Reason.CONFIRM, goal)
        return None

    def _advance(self, built_upon: set[str]) -> Route | None:
        behind = self.passable | built_upon
        prerequisites, offered = self.graph.prerequisites, self.shelf.library.by_skill
        unready = []
        for skill_id in filterfalse(behind.__contains__, self._onward()):
            if skill_id not in offered:
                continue
            if not all(need in behind or self._is_thin(need) for need in prerequisites[skill_id]):
                unready.append(skill_id)
            elif route := self._begin(skill_id):
                return route
        # What is left stands on skills that offer nothing more. Only a known gap bars the way.
        weak = self.state.goals.keys() - self.passable
        for skill_id in sorted(unready, key=self.graph.rank.__getitem__):
            if not weak.isdisjoint(prerequisites[skill_id]):
                weak.add(skill_id)
            elif route := self._begin(skill_id):
                return route
        return None

    def _onward(self) -> Iterator[str]:
        """Every skill: those of the latest quiz, those that need them, then on in course order."""
        place, order = self.graph.place, self.graph.skills
        latest = sorted(
            (
                name
                for name, skill in self.state.skills.items()
                if skill.last_quiz_at == self.state.last_quiz_at and name in place
            ),
            key=place.__getitem__,
        )
        after = place[latest[-1]] if latest else 0
        dependents = chain.from_iterable(map(self.graph.dependents.__getitem__, latest))
        return chain(latest, dependents, order[after:], order[:after])

    def _begin(self, skill_id: str) -> Route | None:
        new = [activity for activity in self.shelf.on(skill_id) if self.shelf.is_new(activity)]
        if not new:
            return None
        untouched = skill_id not in self.state.skills and all(
            map(self.shelf.is_new, self.shelf.library.by_skill[skill_id])
        )
        earned = [need for need in self.graph.prerequisites[skill_id] if need in self.passable]
        last = max(earned, key=lambda need: self.state.skills[need].last_quiz_at, default=None)
        if last and self._went_well(last):
            return Route("advance", skill_id, new, untouched, Reason.ADVANCE, last)
        return Route("advance", skill_id, new, untouched, Reason.BEGIN, skill_id)

    def _review(self) -> Route | None:
        """Goals first, then whatever has been left longest, so that review goes round."""

        def staleness(name: str) -> tuple[bool, bool, float]:
            activities = self.shelf.library.by_skill[name]
            settled = (
                name not in self.state.goals
                or self._is_spent(name)
                or all(a.quiz_id is None for a in activities)
            )
            return name not in self.state.skills, settled, max(map(self.shelf.done_at, activities))

        for skill_id in sorted(self.shelf.library.by_skill, key=staleness):
            if activities := self.shelf.on(skill_id):
                return Route("review", skill_id, activities, False, Reason.REVIEW, skill_id)
        return None

    def _quizzes(self, skill_id: str) -> list[Activity]:
        quizzes = self.shelf.library.quizzes_by_skill.get(skill_id, ())
        return [quiz for quiz in quizzes if quiz.quiz_id and self.shelf.may_open(quiz.quiz_id)]

    def _went_well(self, skill_id: str) -> bool:
        skill = self.state.skills[skill_id]
        return skill.is_cleared(self.rules) and not skill.failed_quizzes_running

    def _is_spent(self, skill_id: str) -> bool:
        """The learner now answers its quiz well, but that proves nothing, and there is no other.

        They knew the keys, or the questions are too few. The skill is not cleared, but advice
        moves on, or it would name that quiz for ever.
        """
        skill = self.state.skills[skill_id]
        return (
            skill.last_quiz_score >= self.rules.cleared_score
            and (skill.last_quiz_aided or not skill.is_known(self.rules))
            and not any(map(self.shelf.is_new, self._quizzes(skill_id)))
        )

    def _is_known(self, skill_id: str) -> bool:
        return skill_id in self.state.skills and self.state.skills[skill_id].is_known(self.rules)

    def _is_thin(self, skill_id: str) -> bool:
        """It has too few questions ever to be known, so it blocks nothing."""
        return self.graph.question_counts[skill_id] < self.rules.mastery_min_answers
