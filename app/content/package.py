"""What a knowledge package says. Each version of a package is one such document."""

from dataclasses import asdict, dataclass
from typing import Any

import msgspec


@dataclass(frozen=True)
class MiniConcept:
    id: str
    title: str
    description: str = ""


@dataclass(frozen=True)
class Concept:
    id: str
    title: str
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
        given = {name: value for name, value in document.items() if value is not None}
        return msgspec.convert(given, cls)

    def document(self) -> dict[str, Any]:
        document: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return document

    def notes(self) -> dict[str, Any]:
        """The teaching text alone, as a model is given it."""
        return {name: text for name, text in asdict(self).items() if text and name != "concepts"}

    @property
    def topics(self) -> list[MiniConcept]:
        """What gets a reading and a quiz. Whatever is not divided further is a topic itself."""
        concepts = self.concepts or (Concept("main", self.title),)
        return [
            topic
            for concept in concepts
            for topic in concept.mini_concepts or (MiniConcept(concept.id, concept.title),)
        ]
