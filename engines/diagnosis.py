"""Which of a learner's weak skills hold up the others.

From each goal we walk down its prerequisites. The walk stops at a cleared skill, and passes
through one with too little evidence to judge.
"""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import compress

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


def diagnose(state: LearnerState, graph: SkillGraph, rules: MasteryRules) -> list[Gap]:
    """The learner's gaps: roots first, and among them those that block most."""
    found = survey(state, state.goals, state.cleared(rules), graph, rules)
    skills, names = state.skills, list(found.bit)
    weak = {name for name in found.above if skills[name].mastery < rules.mastery_threshold}
    weak_mask = sum(map(found.bit.__getitem__, weak))
    gaps = [
        Gap(
            name,
            skills[name].mastery,
            not found.blocked & found.bit[name],
            _named(found.above[name] & weak_mask, names),
        )
        for name in names
        if name in weak
    ]
    gaps.sort(key=lambda gap: (not gap.is_root, -len(gap.blocks), gap.mastery))
    return gaps


def survey(
    state: LearnerState,
    goals: Collection[str],
    cleared: set[str],
    graph: SkillGraph,
    rules: MasteryRules,
) -> Survey:
    """Walk down from `goals`, in one sweep that visits no skill twice."""
    blockers = _possible_blockers(state, cleared, graph, rules)
    marked = sorted(
        blockers.union(filter(graph.place.__contains__, goals)), key=graph.place.__getitem__
    )
    found = Survey({name: 1 << place for place, name in enumerate(marked)}, {}, 0)
    if not marked:
        return found

    rank, needs = graph.rank, graph.prerequisite_ranks
    stops = {rank[name]: name for name in (*cleared, *marked) if name in rank}
    ranks = [rank[name] for name in marked]
    # Beneath the lowest skill that could block, there is nothing to find.
    lowest, highest = min(ranks), max(ranks)
    above = [0] * (highest + 1)
    for here in range(highest, lowest - 1, -1):
        mask = above[here]
        if here in stops:
            name = stops[here]
            if name in cleared:
                mask = 0
            if name in goals or (mask and name in blockers):
                found.above[name] = mask if name in blockers else 0
                found.blocked |= found.above[name]
                mask |= found.bit[name]
        if mask:
            for need in needs[here]:
                above[need] |= mask
    return found


def _possible_blockers(
    state: LearnerState, cleared: set[str], graph: SkillGraph, rules: MasteryRules
) -> set[str]:
    """Weak, uncleared skills, but for those with too few questions ever to be known."""
    enough, counts = rules.mastery_min_answers, graph.question_counts
    return {
        name
        for name, skill in state.skills.items()
        if skill.mastery < rules.mastery_threshold
        and name not in cleared
        and name in counts
        and (skill.evidence_count >= enough or (name in state.goals and counts[name] >= enough))
    }


def _named(mask: int, names: list[str]) -> list[str]:
    if not mask:
        return []
    lowest_bit_first = bin(mask)[:1:-1].encode().translate(_DIGITS_AS_FLAGS)
    return list(compress(names, lowest_bit_first))
