"""Finds a learner's gaps: the weak skills that hold up their goals.

From each goal we walk down its prerequisites. The walk stops at a cleared skill, and passes
through one with too little evidence to judge. `diagnose` gives the gaps that people are shown,
and `by_priority` the order in which to work on them.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import compress, filterfalse, groupby

from engines.learner import LearnerState
from engines.mastery import MasteryRules
from engines.skill_graph import SkillGraph

_DIGITS_AS_FLAGS = bytes.maketrans(b"01", b"\0\1")

# A set of skills, with one bit for each. A walk joins thousands of them, so it must be cheap.
SkillSet = int


@dataclass(slots=True)
class Gap:
    skill_id: str
    mastery: float
    is_root: bool
    blocks: list[str]


@dataclass(slots=True)
class Findings:
    """The goals, and the gaps beneath them, in course order. Bit n of a set is `skill_ids[n]`."""

    skill_ids: list[str]
    masteries: list[float]
    above: list[SkillSet]
    weak: SkillSet
    # The skills that have a gap beneath them.
    blocked: SkillSet

    def gaps(self) -> list[Gap]:
        """List the gaps: roots first, and among them those that block the most."""
        names, weak, blocked = self.skill_ids, self.weak, self.blocked
        gaps = [
            Gap(name, self.masteries[n], not blocked >> n & 1, _named(self.above[n] & weak, names))
            for n, name in enumerate(names)
            if weak >> n & 1
        ]
        return sorted(gaps, key=lambda gap: (not gap.is_root, -len(gap.blocks), gap.mastery))


def diagnose(state: LearnerState, graph: SkillGraph, rules: MasteryRules) -> list[Gap]:
    return examine(state, graph, rules).gaps()


def examine(state: LearnerState, graph: SkillGraph, rules: MasteryRules) -> Findings:
    """Find the gaps. An unknown skill is not a gap, and does not keep one from being a root."""
    skills = state.skills
    weak = {name for name in _below_threshold(state, graph, rules) if skills[name].is_known(rules)}
    blockers = {name for name in weak if not skills[name].is_cleared(rules)}
    bit, above, blocked = _walk_down(
        state, graph, state.goals, blockers, lambda name: skills[name].is_cleared(rules)
    )
    return Findings(
        skill_ids=list(bit),
        masteries=[skills[name].mastery for name in bit],
        above=[above.get(name, 0) for name in bit],
        weak=sum([bit[name] for name in above if name in weak]),
        blocked=blocked,
    )


def by_priority(
    state: LearnerState, graph: SkillGraph, rules: MasteryRules, passable: set[str], urgent: float
) -> Iterator[tuple[str, str]]:
    """Yield each skill to work on, with the goal that it serves: latest goal first, roots first.

    These are not quite the gaps of `diagnose`. The walk stops at every `passable` skill, and an
    unknown goal counts as a gap, unless it has too few questions ever to be known.
    """
    skills, rank = state.skills, graph.rank
    goals = {goal: at for goal, at in state.goals.items() if goal not in passable and goal in rank}
    # A perfect retake never sends anyone backwards, even one too short to clear the skill.
    failed = {goal for goal in goals if skills[goal].last_quiz_score < 1}
    blockers = {
        name
        for name in (_below_threshold(state, graph, rules) if failed else ())
        if name not in passable
        and (skills[name].is_known(rules) or (name in goals and can_be_known(name, graph, rules)))
    }
    bit, above, blocked = _walk_down(state, graph, failed, blockers, passable.__contains__)
    waiting = dict.fromkeys(goals, 0) | above

    def priority(name: str) -> tuple[bool, int, float, int]:
        mastery = skills[name].mastery
        return mastery >= urgent, -waiting[name].bit_count(), mastery, rank[name]

    for at, tied in groupby(sorted(goals, key=goals.__getitem__, reverse=True), goals.__getitem__):
        latest = sorted(tied, key=rank.__getitem__, reverse=True)
        mask = sum(bit[goal] for goal in latest if goal in failed)
        under = [name for name, upper in waiting.items() if upper & mask or goals.get(name) == at]
        roots = {name for name in under if not blocked & bit.get(name, 0)}
        # The others are seldom needed, so they are sorted only if the caller asks for more.
        for tier in (roots, filterfalse(roots.__contains__, under)):
            for name in sorted(tier, key=priority):
                upper = waiting.pop(name)
                yield name, next((goal for goal in latest if upper & bit.get(goal, 0)), name)


def can_be_known(skill_id: str, graph: SkillGraph, rules: MasteryRules) -> bool:
    """Whether the course has enough questions on the skill. If not, the skill blocks nothing."""
    return graph.question_counts[skill_id] >= rules.mastery_min_answers


def _below_threshold(state: LearnerState, graph: SkillGraph, rules: MasteryRules) -> list[str]:
    least, rank = rules.mastery_threshold, graph.rank
    return [name for name, skill in state.skills.items() if skill.mastery < least and name in rank]


def _walk_down(
    state: LearnerState,
    graph: SkillGraph,
    goals: Collection[str],
    blockers: set[str],
    stops_at: Callable[[str], bool],
) -> tuple[dict[str, SkillSet], dict[str, SkillSet], SkillSet]:
    """Find the `blockers` that lie beneath `goals`, in one sweep that visits no skill twice.

    Returns each skill's own bit; for each goal and each blocker found, those found above it; and
    those that have a blocker beneath them.
    """
    rank, needs, by_rank = graph.rank, graph.prerequisite_ranks, graph.by_rank
    sources = [goal for goal in goals if goal in rank]
    blockers = blockers if sources else set()
    in_course_order = sorted(blockers.union(sources), key=graph.position.__getitem__)
    bit = {name: 1 << n for n, name in enumerate(in_course_order)}
    found, blocked = dict.fromkeys(sources, 0), 0
    if not blockers:
        return bit, found, blocked

    highest = max(map(rank.__getitem__, sources))
    above = [0] * highest
    for goal in sources:
        for need in needs[rank[goal]]:
            above[need] |= bit[goal]
    # Beneath the lowest skill that could block, there is nothing to find.
    span, met = slice(min(map(rank.__getitem__, blockers)), highest), state.skills
    # Each set is read after every skill that could add to it.
    sweep = zip(reversed(by_rank[span]), reversed(needs[span]), reversed(above), strict=False)
    for name, its_needs, upper in sweep:
        if not upper:
            continue
        if name in blockers:
            found[name] = upper
            blocked |= upper
            upper |= bit[name]
        elif name in met and stops_at(name):
            continue
        for need in its_needs:
            above[need] |= upper
    return bit, found, blocked


def _named(skills: SkillSet, names: list[str]) -> list[str]:
    if not skills:
        return []
    lowest_bit_first = bin(skills)[:1:-1].encode().translate(_DIGITS_AS_FLAGS)
    return list(compress(names, lowest_bit_first))
