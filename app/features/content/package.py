"""What a knowledge package says. Each version of a package is one such document."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import msgspec


@dataclass(frozen=True)
class MiniConcept:
    title: str
    description: str = ""


@dataclass(frozen=True)
class Concept:
    title: str
    description: str = ""
    mini_concepts: tuple[MiniConcept, ...] = ()


@dataclass(frozen=True)
class PackageContent:
    title: str
    definition: str
    core_principles: tuple[str, ...] = ()
    mental_model: str = ""
    visual_analogy: str = ""
    examples: tuple[str, ...] = ()
    counter_examples: tuple[str, ...] = ()
    common_misconceptions: tuple[str, ...] = ()
    concepts: tuple[Concept, ...] = ()

    @classmethod
    def read(cls, document: dict[str, Any]) -> "PackageContent":
        return msgspec.convert(_without_blanks(document), cls)

    def notes(self) -> dict[str, Any]:
        """The teaching text alone, as a model is given it."""
        return {name: text for name, text in asdict(self).items() if text and name != "concepts"}

    @property
    def outline(self) -> list[Concept]:
        """The concepts. An undivided package is one concept, and an undivided concept one topic."""
        return [
            replace(
                each,
                mini_concepts=each.mini_concepts or (MiniConcept(each.title, each.description),),
            )
            for each in self.concepts or (Concept(self.title),)
        ]

    @property
    def topics(self) -> list[MiniConcept]:
        """The mini-concepts, each of which gets a reading and a quiz."""
        return [topic for concept in self.outline for topic in concept.mini_concepts]


def _without_blanks(value: Any) -> Any:
    """A blank example or description could become an option, which no question may have."""
    if isinstance(value, dict):
        return {name: _without_blanks(part) for name, part in value.items()}
    if isinstance(value, list):
        return [part for part in map(_without_blanks, value) if part]
    return value.strip() and value
