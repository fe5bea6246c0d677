"""A course's skills, and which of them need which."""

from collections.abc import Iterable, Mapping, Sequence, Set
from graphlib import CycleError, TopologicalSorter
from itertools import compress


def find_cycle(prerequisites: Mapping[str, Sequence[str]]) -> list[str] | None:
    """Return a cycle, if any: each skill needs the next, and the last is the first again."""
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
        self.position = {skill: position for position, skill in enumerate(self.skills)}
        self.question_counts = {skill: question_counts.get(skill, 0) for skill in self.skills}
        self.prerequisites = {
            skill: tuple(need for need in dict.fromkeys(needs) if need in self.position)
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
        return skill in self.position

    def beneath(self, skills: Iterable[str]) -> set[str]:
        """Everything that these skills need, directly or not."""
        ranks = [self.rank[skill] for skill in skills if skill in self.rank]
        needed = [False] * max(ranks, default=0)
        for here in ranks:
            for need in self.prerequisite_ranks[here]:
                needed[need] = True
        # Each flag is read after every skill that could set it.
        from_the_top = reversed(self.prerequisite_ranks[: len(needed)])
        for needs in compress(from_the_top, reversed(needed)):
            for need in needs:
                needed[need] = True
        return set(compress(self.by_rank, needed))

    def leads_up_to(self, skill: str, tops: Set[str], dead_ends: set[str]) -> bool:
        """Whether one of `tops` needs this skill, by a path that avoids `dead_ends`.

        A search that fails adds the skills it visited to `dead_ends`, so the next can skip them.
        """
        stack, seen = [skill], {skill}
        while stack:
            for above in self.dependents[stack.pop()]:
                if above in tops:
                    return True
                if above not in seen and above not in dead_ends:
                    seen.add(above)
                    stack.append(above)
        dead_ends |= seen
        return False
