"""A course's skills, and which of them need which."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, reduce
from graphlib import CycleError, TopologicalSorter
from heapq import heappop, heappush
from itertools import compress
from operator import or_

# A set of skills, with one bit for each, because joining thousands of them must be cheap.
SkillSet = int

_DIGITS_AS_FLAGS = bytes.maketrans(b"01", b"\0\1")


def named(skills: SkillSet, names: Sequence[str]) -> list[str]:
    """List the members of a set in which bit n stands for `names[n]`."""
    return list(compress(names, bin(skills)[:1:-1].encode().translate(_DIGITS_AS_FLAGS)))


def find_cycle(prerequisites: Mapping[str, Sequence[str]]) -> list[str] | None:
    """Return a cycle, if any: each skill needs the next, and the last is the first again."""
    try:
        TopologicalSorter(prerequisites).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return None


class SkillGraph:
    """Built once for a version of a course. In its sets, a skill's bit is its rank.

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

        # Course order, except that a skill waits for everything that it needs.
        self.by_rank = self._ranked()
        self.rank = {skill: rank for rank, skill in enumerate(self.by_rank)}
        self.everything: SkillSet = (1 << len(self.skills)) - 1

    def __contains__(self, skill: str) -> bool:
        return skill in self.position

    @cached_property
    def below(self) -> dict[str, SkillSet]:
        """For each skill, everything that it needs, directly or not."""
        return self._closure(self.by_rank, self.prerequisites)

    @cached_property
    def above(self) -> dict[str, SkillSet]:
        """For each skill, everything that needs it, directly or not."""
        return self._closure(reversed(self.by_rank), self.dependents)

    @cached_property
    def beside(self) -> dict[str, SkillSet]:
        """For each skill, its direct prerequisites and dependents."""
        return {s: self.set_of([*self.prerequisites[s], *self.dependents[s]]) for s in self.skills}

    def set_of(self, skills: Iterable[str]) -> SkillSet:
        rank, found = self.rank, 0
        for skill in skills:
            found |= 1 << rank[skill]
        return found

    def is_in(self, skill: str, skills: SkillSet) -> bool:
        return bool(skills >> self.rank[skill] & 1)

    def members(self, skills: SkillSet) -> list[str]:
        """List a set's skills by rank."""
        return named(skills, self.by_rank)

    def in_order(self, skills: Iterable[str]) -> list[str]:
        """Those of these skills that are in the course, by rank."""
        return sorted(self.rank.keys() & skills, key=self.rank.__getitem__)

    def up_to(self, *skills: str) -> SkillSet:
        """The skills, and everything that they need."""
        return self.set_of(skills) | self.beneath(skills)

    def upwards_from(self, *skills: str) -> SkillSet:
        """The skills, and everything that needs them."""
        return self.set_of(skills) | self.built_on(skills)

    def beneath(self, skills: Iterable[str]) -> SkillSet:
        return reduce(or_, map(self.below.__getitem__, skills), 0)

    def built_on(self, skills: Iterable[str]) -> SkillSet:
        return reduce(or_, map(self.above.__getitem__, skills), 0)

    def within(self, among: SkillSet) -> dict[str, Sequence[str]]:
        """What each of these skills, by rank, would need directly if the course had no others."""
        needs: dict[str, Sequence[str]] = {}
        for skill in self.members(among):
            usual, as_a_set = self._nearest[skill]
            needs[skill] = usual if as_a_set & among == as_a_set else self._among(skill, among)
        return needs

    @cached_property
    def _nearest(self) -> dict[str, tuple[list[str], SkillSet]]:
        """Each skill's prerequisites, without those that another of them needs."""
        nearest = {skill: self._among(skill, self.everything) for skill in self.skills}
        return {skill: (needs, self.set_of(needs)) for skill, needs in nearest.items()}

    def _among(self, skill: str, among: SkillSet) -> list[str]:
        nearest, rest = [], self.below[skill] & among
        while rest:
            rank = rest.bit_length() - 1
            nearest.append(need := self.by_rank[rank])
            rest ^= rest & self.below[need] | 1 << rank
        return nearest

    def _closure(
        self, in_order: Iterable[str], links: Mapping[str, Sequence[str]]
    ) -> dict[str, SkillSet]:
        reached: dict[str, SkillSet] = {}
        for skill in in_order:
            reached[skill] = reduce(or_, [reached[s] | 1 << self.rank[s] for s in links[skill]], 0)
        return reached

    def _ranked(self) -> tuple[str, ...]:
        sorter = TopologicalSorter(self.prerequisites)
        sorter.prepare()
        ranked: list[str] = []
        ready: list[int] = []
        while sorter.is_active():
            for skill in sorter.get_ready():
                heappush(ready, self.position[skill])
            ranked.append(self.skills[heappop(ready)])
            sorter.done(ranked[-1])
        return tuple(ranked)
