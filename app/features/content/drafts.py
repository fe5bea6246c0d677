"""A reading or a quiz before it is published, and the brief that it is written to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from string import ascii_lowercase
from typing import Any, Literal

import babel
from marshmallow import ValidationError

from app.courses.quizzes.question_schemas import Form, load_question
from app.features.content.package import MiniConcept, PackageContent
from engines.grading import TYPES
from engines.grading.choice import ChoiceQuestion

DraftType = Literal["reading", "quiz"]


@dataclass(frozen=True)
class Brief:
    """All that an author is told. It holds nothing about any learner."""

    package: PackageContent
    topic: MiniConcept
    skill_id: str
    locale: str
    reason_for_revision: str = ""

    def material(self) -> dict[str, Any]:
        material = {
            "language": language_name(self.locale),
            "topic": self.topic.title,
            "topic_description": self.topic.description,
            "package": self.package.notes(),
            "reason_for_revision": self.reason_for_revision,
        }
        return {name: value for name, value in material.items() if value}


@dataclass(frozen=True)
class Draft:
    type: DraftType
    title: str
    body: str = ""
    questions: tuple[Form, ...] = ()
    model: str | None = None
    """Which model wrote it, if any did."""

    @property
    def is_empty(self) -> bool:
        return not (self.questions if self.type == "quiz" else self.body.strip())

    def material(self) -> dict[str, Any]:
        if self.type == "reading":
            return {"type": self.type, "title": self.title, "body": self.body}
        questions = [
            {name: value for name, value in question.items() if name not in ("id", "skill_id")}
            for question in self.questions
        ]
        return {"type": self.type, "title": self.title, "questions": questions}


def language_name(locale: str) -> str:
    return babel.Locale.parse(locale).english_name or locale


def is_choice(question: Form) -> bool:
    """Whether it has options with an `id`, a `text` and `correct`, as single choice does."""
    return issubclass(TYPES[question["type"]], ChoiceQuestion)


def choice_question(text: str, key: str, wrong: Sequence[tuple[str, str]]) -> Form:
    """`wrong` pairs each text with its feedback. No option's position or id hints at the key."""
    options: list[Form] = [{"text": key, "correct": True}]
    options += [{"text": option} | ({"feedback": why} if why else {}) for option, why in wrong]
    options.sort(key=lambda option: sha256(f"{text}{option['text']}".encode()).digest())
    lettered = [{"id": id} | option for id, option in zip(ascii_lowercase, options, strict=False)]
    return {"type": "single_choice", "text": text, "options": lettered}


def numbered(
    questions: Sequence[Mapping[str, Any]], quiz_id: str, skill_id: str
) -> tuple[Form, ...]:
    """The questions as the quiz's own, tied to its skill, and validated like any others."""
    forms, problems = [], {}
    for index, question in enumerate(questions):
        is_tagged = question.get("skill_id") or question.get("indicator_id")
        skill = {} if is_tagged else {"skill_id": skill_id}
        try:
            forms.append(load_question({**question, **skill, "id": f"{quiz_id}_q{index + 1}"}))
        except ValidationError as error:
            problems[index] = error.messages
    if problems:
        raise ValidationError(problems)
    return tuple(forms)
