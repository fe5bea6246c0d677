"""A course's skills, and which of them need which."""

from collections.abc import Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter


def find_cycle(prerequisites: Mapping[str, Sequence[str]]) -> list[str] | None:
    """Skills of which each needs the next, ending with the first again; None if there are none."""
    try:
        TopologicalSorter(prerequisites).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return None


class SkillGraph:
    """Built once for a version of a course, in time and memory linear in its size.

    `prerequisites` lists the skills in course order, and must hold no cycle.
    """

    def __init__(
        self, prerequisites: Mapping[str, Sequence[str]], question_counts: Mapping[str, int]
    ) -> None:
        self.skills = tuple(prerequisites)
        self.place = {skill: place for place, skill in enumerate(self.skills)}
        self.question_counts = {skill: question_counts.get(skill, 0) for skill in self.skills}
        self.prerequisites = {
            skill: tuple(need for need in dict.fromkeys(needs) if need in self.place)
            for skill, needs in prerequisites.items()
        }
        self.dependents: dict[str, list[str]] = {skill: [] for skill in self.skills}
        for skill, needs in self.prerequisites.items():
            for need in needs:
                self.dependents[need].append(skill)

        # A skill's rank is above that of everything beneath it, so one sweep down the ranks
        # meets each skill once, after all that need it, however many paths lead there.
        self.by_rank = tuple(TopologicalSorter(self.prerequisites).static_order())
        self.rank = {skill: rank for rank, skill in enumerate(self.by_rank)}
        self.prerequisite_ranks = tuple(
            tuple(self.rank[need] for need in self.prerequisites[skill]) for skill in self.by_rank
        )

    def __contains__(self, skill: str) -> bool:
        return skill in self.place

    def beneath(self, skills: Iterable[str]) -> set[str]:
        """Everything that these skills need, directly or not."""
        found: set[str] = set()
        layer = {skill for skill in skills if skill in self.place}
        while layer:
            layer = set().union(*map(self.prerequisites.__getitem__, layer)) - found
            found |= layer
        return found
