"""Which of a learner's weak skills hold up the others.

From each goal we walk down its prerequisites. The walk stops at a cleared skill, and passes
through one with too little evidence to judge.
"""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import compress

from msgspec import Struct

from engines.learner import LearnerState
from engines.mastery import MasteryRules
from engines.skill_graph import SkillGraph

_DIGITS_AS_FLAGS = bytes.maketrans(b"01", b"\0\1")


@dataclass(slots=True)
class Gap:
    skill_id: str
    mastery: float
    is_root: bool
    blocks: list[str]


@dataclass(slots=True)
class Survey:
    """The weak skills found beneath some goals. Sets of them are bit masks, as they can be many."""

    bit: dict[str, int]
    # For each skill that the walk found, the goals included: those found above it.
    above: dict[str, int]
    # The skills that have another beneath them.
    blocked: int


class Findings(Struct, array_like=True, gc=False):
    """Gaps in the form that is stored. Spelled out, a chain of them grows with its square."""

    # In course order, and each list by the same places. A goal that is no gap is among them.
    skill_ids: list[str]
    masteries: list[float]
    # Sets of places, as bit masks in hexadecimal: those above each skill, the gaps, the blocked.
    above: list[str]
    weak: str
    blocked: str

    def count(self) -> int:
        return int(self.weak, 16).bit_count()

    def gaps(self) -> list[Gap]:
        """Roots first, and among them those that block most."""
        names, weak, blocked = self.skill_ids, int(self.weak, 16), int(self.blocked, 16)
        gaps = [
            Gap(
                name,
                self.masteries[place],
                not blocked >> place & 1,
                _named(int(self.above[place], 16) & weak, names),
            )
            for place, name in enumerate(names)
            if weak >> place & 1
        ]
        return sorted(gaps, key=lambda gap: (not gap.is_root, -len(gap.blocks), gap.mastery))


def diagnose(state: LearnerState, graph: SkillGraph, rules: MasteryRules) -> list[Gap]:
    return examine(state, graph, rules).gaps()


def examine(state: LearnerState, graph: SkillGraph, rules: MasteryRules) -> Findings:
    """A skill with too little evidence is no gap, and does not keep a gap from being a root."""
    skills, cleared = state.skills, state.cleared(rules)
    weak = {
        name
        for name, skill in skills.items()
        if skill.mastery < rules.mastery_threshold and name in graph.rank and skill.is_known(rules)
    }
    found = survey(state, state.goals, weak - cleared, cleared, graph)
    above = found.above
    return Findings(
        list(found.bit),
        [skills[name].mastery for name in found.bit],
        [hex(above.get(name, 0)) for name in found.bit],
        hex(sum([found.bit[name] for name in above if name in weak])),
        hex(found.blocked),
    )


def survey(
    state: LearnerState,
    goals: Collection[str],
    blockers: set[str],
    cleared: set[str],
    graph: SkillGraph,
) -> Survey:
    """Walk down from `goals` to find `blockers`, in one sweep that visits no skill twice."""
    rank, needs, by_rank = graph.rank, graph.prerequisite_ranks, graph.by_rank
    sources = [goal for goal in goals if goal in rank]
    blockers = blockers if sources else set()
    marked = sorted(blockers.union(sources), key=graph.place.__getitem__)
    bit = {name: 1 << place for place, name in enumerate(marked)}
    found = Survey(bit, dict.fromkeys(sources, 0), 0)
    if not blockers:
        return found

    highest = max(map(rank.__getitem__, sources))
    above = [0] * highest
    for goal in sources:
        for need in needs[rank[goal]]:
            above[need] |= bit[goal]
    # Beneath the lowest skill that could block, there is nothing to find.
    lowest, met = min(map(rank.__getitem__, blockers)), state.skills
    span = slice(lowest, highest)
    # Each mask is read after every skill that could add to it.
    sweep = zip(reversed(by_rank[span]), reversed(needs[span]), reversed(above), strict=False)
    for name, its_needs, mask in sweep:
        if not mask:
            continue
        if name in met:
            if name in cleared:
                continue
            if name in blockers:
                found.above[name] = mask
                found.blocked |= mask
                mask |= bit[name]
        for need in its_needs:
            above[need] |= mask
    return found


def _named(mask: int, names: list[str]) -> list[str]:
    if not mask:
        return []
    lowest_bit_first = bin(mask)[:1:-1].encode().translate(_DIGITS_AS_FLAGS)
    return list(compress(names, lowest_bit_first))
