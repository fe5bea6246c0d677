"""A reading, a quiz or practice questions before publication, and the brief for their author."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from string import ascii_lowercase
from typing import Any, Literal

import babel
from marshmallow import ValidationError

from app.courses.quizzes.question_schemas import Form, load_question
from app.courses.quizzes.question_variables import with_decimal_mark
from app.features.content.package import MiniConcept, PackageContent
from engines.grading import TYPES
from engines.grading.choice import ChoiceQuestion
from engines.variables.template import VARIANTS, Template

# A "practice" draft is questions for the bank. It becomes no quiz and no activity.
DraftType = Literal["reading", "quiz", "practice"]
INSTANCES_SHOWN = 3


@dataclass(frozen=True)
class Brief:
    """All that an author is told. It holds nothing about any learner."""

    package: PackageContent
    topic: MiniConcept
    skill_id: str
    locale: str
    reason_for_revision: str = ""
    # What the skill has already, which the author should not repeat.
    existing_lessons: tuple[str, ...] = ()
    existing_questions: tuple[str, ...] = ()

    def material(self) -> dict[str, Any]:
        material = {
            "language": language_name(self.locale),
            "topic": self.topic.title,
            "topic_description": self.topic.description,
            "package": self.package.notes(),
            "reason_for_revision": self.reason_for_revision,
            "existing_lessons": self.existing_lessons,
            "existing_questions": self.existing_questions,
        }
        return {name: value for name, value in material.items() if value}


@dataclass(frozen=True)
class Broken:
    """A template as the model wrote it, and why it cannot be used."""

    template: dict[str, Any]
    problem: str


@dataclass(frozen=True)
class Draft:
    type: DraftType
    title: str
    body: str = ""
    questions: tuple[Form, ...] = ()
    model: str | None = None
    """Which model wrote it, if any did."""
    broken: tuple[Broken, ...] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.body.strip() if self.type == "reading" else self.questions)

    def material(self) -> dict[str, Any]:
        if self.type == "reading":
            return {"type": self.type, "title": self.title, "body": self.body}
        questions = [_for_a_model(question) for question in self.questions]
        return {"type": self.type, "title": self.title, "questions": questions}


def instances(question: Form, locale: str = "en") -> Iterator[Form]:
    """The different questions that a template stands for. A fixed question has none."""
    if question.get("variables"):
        template, seen = Template(with_decimal_mark(question, locale)), []
        for instance in map(template.variant, range(VARIANTS)):
            if instance not in seen:
                seen.append(instance)
                yield instance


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
    questions: Sequence[Mapping[str, Any]],
    quiz_id: str,
    skill_id: str,
    checked: Sequence[Form] = (),
) -> tuple[Form, ...]:
    """The questions as the draft's own, tied to its skill, and validated like any others.

    Validating a template is slow, so questions that are among the `checked` are only renumbered.
    """
    forms, problems = [], {}
    for index, question in enumerate(questions):
        is_tagged = question.get("skill_id") or question.get("indicator_id")
        skill = {} if is_tagged else {"skill_id": skill_id}
        own = {**skill, "id": f"{quiz_id}_q{index + 1}"}
        form = {**question, **own}
        same = next((one | own for one in checked if one | own == form), None)
        try:
            forms.append(same or load_question(form))
        except ValidationError as error:
            problems[index] = error.messages
    if problems:
        raise ValidationError(problems)
    return tuple(forms)


def _for_a_model(question: Form) -> Form:
    shown = {name: value for name, value in question.items() if name not in ("id", "skill_id")}
    instance = next(instances(shown), None)
    return shown | {"instance": instance} if instance else shown
