"""Belief propagation over a graph of skills.

A learner who knows all of a skill's prerequisites is *ready* for it, and then usually knows it. One
who is not ready seldom does. So a right answer also speaks for the skills beneath, and a wrong one
against those above. This model is a noisy AND, whose messages have a closed form.
docs/learner-model.md has the formulas.

A replay spends most of its time here. Constants are written as floats, because Python is much
faster at arithmetic on two floats than on a float and an integer.
"""

from collections.abc import Mapping, Sequence
from math import exp
from typing import NamedTuple

from msgspec import Struct

from engines.mastery import SkillState

# The chance of knowing a skill without being ready. It allows for wrong edges in the graph.
IF_UNREADY = 0.05
# The chance when ready is estimated for each learner, and held to this at most.
MOST_IF_READY = 0.98
# The chance when ready, for a skill that is being learned, and for the next one after it.
IF_TAUGHT, IF_NEXT = 0.5, 0.2
# Thousands of skills may send a ratio to one, and their product must not overflow.
LEAST_RATIO, MOST_RATIO = 1e-30, 1e30


class Setup(NamedTuple):
    """Where the estimate of the chance when ready starts, and how many skills that is worth."""

    if_ready: float
    skills: float
    sweeps: int


# A skill with answers may stand for others beneath it that have none, so less is assumed of it.
ALL_MET = Setup(if_ready=0.85, skills=4, sweeps=2)
# Answers reach a skill that has none of its own only through others, which takes more sweeps.
SOME_UNMET = Setup(if_ready=0.95, skills=6, sweeps=4)


class Chances(Struct, gc=False):
    known: float
    # That the skill is not known although its prerequisites are.
    root: float


class _Node(Struct, gc=False):
    """One skill. Each ratio says how much likelier some answers are if it is known."""

    needs: list["_Edge"]
    # The ratio of its own answers and of those above it.
    ratio: float
    # Whether it, or anything above it, has answers.
    informed: bool
    learned_here: bool
    # None if it is the learner's usual chance.
    fixed_if_ready: float | None
    if_ready: float = 1.0
    ready: float = 1.0
    # The chance that it is known, from the skills beneath it alone.
    prior: float = 0.5


class _Edge(Struct, gc=False):
    need: _Node
    # The ratio that was sent down, and the chance that the need is known without that.
    sent: float = 1.0
    known: float = 1.0


def propagate(
    needs: Mapping[str, Sequence[str]], skills: Mapping[str, SkillState]
) -> dict[str, Chances]:
    """`needs` lists each skill after those that it needs. The rest of `skills` are known."""
    by_name = _nodes(needs, skills)
    nodes, left_out = list(by_name.values()), len(skills.keys() - needs.keys())
    setup = ALL_MET if needs.keys() <= skills.keys() else SOME_UNMET
    if_ready = setup.if_ready
    for _ in range(setup.sweeps):
        _sweep_up(nodes, if_ready)
        _sweep_down(nodes)
        if_ready = _usual_if_ready(nodes, left_out, setup)
    _sweep_up(nodes, if_ready)
    chances = {}
    for name, node in by_name.items():
        if_known = node.prior * node.ratio
        total = if_known + 1.0 - node.prior
        chances[name] = Chances(if_known / total, node.ready * (1.0 - node.if_ready) / total)
    return chances


def _nodes(
    needs: Mapping[str, Sequence[str]], skills: Mapping[str, SkillState]
) -> dict[str, _Node]:
    nodes: dict[str, _Node] = {}
    for name, own in needs.items():
        edges, fixed = [], None
        for need in own:
            edges.append(_Edge(beneath := nodes[need]))
            if beneath.learned_here:
                fixed = IF_NEXT
        if (skill := skills.get(name)) is None:
            nodes[name] = _Node(edges, 1.0, False, False, fixed)
        elif skill.learned_here:
            nodes[name] = _Node(edges, exp(skill.support), True, True, IF_TAUGHT)
        else:
            nodes[name] = _Node(edges, exp(skill.support), True, False, fixed)
    return nodes


def _sweep_up(nodes: list[_Node], if_ready: float) -> None:
    for node in nodes:
        ready = 1.0
        for edge in node.needs:
            need = edge.need
            if_known = need.prior * need.ratio
            edge.known = known = if_known / (if_known + (1.0 - need.prior) * edge.sent)
            ready *= known
        node.ready = ready
        node.if_ready = own = node.fixed_if_ready or if_ready
        node.prior = IF_UNREADY + (own - IF_UNREADY) * ready


def _sweep_down(nodes: list[_Node]) -> None:
    for node in reversed(nodes):
        if not (node.needs and node.informed):
            continue
        surplus = node.ratio - 1.0
        gain = (node.prior - IF_UNREADY) * surplus / (1.0 + IF_UNREADY * surplus)
        for edge in node.needs:
            need, sent = edge.need, 1.0 + gain / edge.known
            if LEAST_RATIO < (ratio := need.ratio * sent / edge.sent) < MOST_RATIO:
                need.ratio, edge.sent = ratio, sent
            need.informed = True


def _usual_if_ready(nodes: list[_Node], left_out: int, setup: Setup) -> float:
    """Of the skills that this learner is ready for, the share that they know."""
    known, unknown = setup.skills * setup.if_ready + left_out, setup.skills * (1 - setup.if_ready)
    for node in nodes:
        if node.informed and not node.fixed_if_ready:
            share = node.ready / (node.prior * node.ratio + 1.0 - node.prior)
            known += share * node.if_ready * node.ratio
            unknown += share * (1.0 - node.if_ready)
    return min(max(known / (known + unknown), IF_TAUGHT), MOST_IF_READY)
