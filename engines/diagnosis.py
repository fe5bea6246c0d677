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
    rank, needs, by_rank = graph.rank, graph.prerequisite_ranks, graph.by_rank
    sources = [goal for goal in goals if goal in rank]
    blockers = _possible_blockers(state, cleared, graph, rules) if sources else set()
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
