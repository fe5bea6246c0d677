"""Finds a learner's gaps, and which of them are roots: the places to start.

Only skills with enough answers are weighed, so a root is the lowest gap that the answers show.
Practice asks about the skills beneath it.
"""

from dataclasses import dataclass

from engines.knowledge import infer
from engines.learner import LearnerState
from engines.mastery import MasteryRules
from engines.skill_graph import SkillGraph, SkillSet, named

# With no more support than this, a skill is a gap whatever the graph says: its edges may be wrong.
PLAINLY_FAILED = -1.0
LIKELY = 0.5


@dataclass(slots=True)
class Gap:
    skill_id: str
    mastery: float
    is_root: bool
    blocks: list[str]
    # That the learner does not know the skill. None if it was stored before chances were.
    probability: float | None


@dataclass(slots=True)
class Findings:
    """The gaps in course order, in a form that is small to store. Bit n is `skill_ids[n]`."""

    skill_ids: list[str]
    masteries: list[float]
    above: list[SkillSet]
    weak: SkillSet
    not_roots: SkillSet
    probabilities: list[float]

    def roots(self) -> set[str]:
        return set(named(self.weak & ~self.not_roots, self.skill_ids))

    def gaps(self, *, only_roots: bool = False) -> list[Gap]:
        """List the gaps: roots first, and among them those that block the most."""
        names, chances = self.skill_ids, self.probabilities
        listed = self.weak & ~self.not_roots if only_roots else self.weak
        gaps = [
            Gap(
                skill_id=name,
                mastery=self.masteries[n],
                is_root=not self.not_roots >> n & 1,
                blocks=named(self.above[n] & self.weak, names),
                probability=chances[n] if chances else None,
            )
            for n, name in enumerate(names)
            if listed >> n & 1
        ]
        return sorted(gaps, key=lambda gap: (not gap.is_root, -len(gap.blocks), gap.mastery))


def diagnose(state: LearnerState, graph: SkillGraph, rules: MasteryRules) -> list[Gap]:
    return examine(state, graph, rules).gaps()


def examine(state: LearnerState, graph: SkillGraph, rules: MasteryRules) -> Findings:
    """A gap has enough answers, is not mastered, and is probably not known or plainly failed."""
    skills = {name: skill for name, skill in state.skills.items() if skill.is_known(rules)}
    threshold = rules.mastery_threshold
    found = Findings([], [], [], 0, 0, [])
    if all(skill.mastery >= threshold for skill in skills.values()):
        return found
    for name, chance in infer(skills, graph).items():
        skill = skills[name]
        if skill.mastery < threshold and (chance.known < LIKELY or skill.support <= PLAINLY_FAILED):
            if chance.root <= LIKELY:
                found.not_roots |= 1 << len(found.skill_ids)
            found.skill_ids.append(name)
            found.masteries.append(skill.mastery)
            found.probabilities.append(round(100 * (1 - chance.known)) / 100)
    found.above, found.weak = _above_each(found.skill_ids, graph), (1 << len(found.skill_ids)) - 1
    return found


def _above_each(gaps: list[str], graph: SkillGraph) -> list[SkillSet]:
    above, bit = dict.fromkeys(gaps, 0), 1 << len(gaps)
    for name, needs in reversed(graph.within(graph.set_of(gaps)).items()):
        bit >>= 1
        for need in needs:
            above[need] |= above[name] | bit
    return list(above.values())
