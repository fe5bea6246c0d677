"""Turns a file's entries into valid questions of a course, with ids, skills and images."""

import json
import re
from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from marshmallow import ValidationError

from app.base.files.basics import ImportLimits, Remark, Unreadable, tidy
from app.courses.quizzes.question_schemas import load_question
from app.features.exchange.banks.entries import Entry, Form, asked, parts_of
from app.features.exchange.banks.images import REFERENCE, WEB_IMAGE, Image
from app.features.exchange.banks.key_order import graded_in_order
from app.features.exchange.banks.markup import Markup
from app.features.exchange.ids import SkillIds, caseless, is_generated, stable_id, unique
from engines.messages import Message

DEFAULT_CATEGORY = re.compile("(?:Default for|Mặc định cho) ")

HAS_WEB_IMAGE = Message(
    "bank_web_image", "It has an image from a web site, which students are not shown."
)


@dataclass(frozen=True)
class Destination:
    """The course that the questions are for."""

    course_id: str = ""
    locale: str = "en"
    skills: dict[str, str] = field(default_factory=dict)
    """The names of the course's skills, by id."""
    indicator_ids: frozenset[str] = frozenset()
    default_skill: str = ""
    """A name or id, for questions that have no category or tag."""


@dataclass
class Bank:
    questions: list[Form] = field(default_factory=list)
    skills: list[dict[str, str]] = field(default_factory=list)
    """The skills that the course does not have yet."""
    images: list[Image] = field(default_factory=list)
    skipped: list[Remark] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)
    """What was changed in, or left out of, the questions that were read."""
    source_ids: dict[str, str] = field(default_factory=dict)
    """For each question's id here, the id that it had in the file."""

    def as_json(self) -> dict[str, Any]:
        return {
            "questions": self.questions,
            "skills": self.skills,
            "images": self.images,
            "skipped": [remark._asdict() for remark in self.skipped],
            "notes": [remark._asdict() for remark in self.notes],
        }


def build_bank(found: Iterable[Entry | Remark], to: Destination, limits: ImportLimits) -> Bank:
    bank, markup, entries = Bank(), Markup(limits), deque[Entry]()
    # Counting comes before converting, so that a file with too many is refused quickly.
    for each in found:
        if isinstance(each, Remark):
            bank.notes.append(each)
        else:
            entries.append(each)
            limits.check_count(len(entries), "questions")
    identities, skills = Counter[str](), BankSkills(to)
    while entries:
        entry = entries.popleft()  # Its source is freed as its question is made.
        try:
            question = _valid(_with_ids(entry.read(entry, markup), entry, to, identities))
        except Unreadable as error:
            bank.skipped.append(Remark(entry.where, error.reason))
            continue
        if entry.first_match:
            question = graded_in_order(question, entry)
        bank.questions.append(skills.assign(question, entry.category))
        bank.source_ids[question["id"]] = entry.source_id
        if WEB_IMAGE.search(str(question)):
            entry.notes.append(HAS_WEB_IMAGE)
        bank.notes += [Remark(entry.where, note) for note in dict.fromkeys(entry.notes)]
    bank.skills = skills.new()
    if images := markup.image_store.images:
        used = set(REFERENCE.findall(json.dumps(bank.questions)))
        bank.images = [image for name, image in images.items() if name in used]
    return bank


def _valid(form: Form) -> Form:
    try:
        return load_question(form | {"title": tidy(form.get("title", "")[:500])})
    except ValidationError as error:
        raise Unreadable.of(error) from None


def _with_ids(form: Form, entry: Entry, to: Destination, seen: Counter[str]) -> Form:
    """Derive ids from the file's id or from what is asked, so correcting a key changes no id."""
    identity = (entry.source_id,) if entry.source_id else asked(form)
    id = unique(stable_id("q", to.course_id, *identity), seen)
    # Option ids come from their text, so they do not reveal that the key was written first.
    texts = Counter[str]()
    for part in parts_of(form):
        part["id"] = unique(stable_id("o", id, part["text"], size=4), texts)
    return form | {"id": id}


def _named_levels(category: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in category if not DEFAULT_CATEGORY.match(name))


class BankSkills:
    """A question's skill is its category or, where that is only Moodle's default, its first tag."""

    def __init__(self, to: Destination) -> None:
        self._to = to
        self._ids = SkillIds(to.course_id, to.skills)
        self._paths: dict[str, tuple[str, ...]] = {}
        # A category is written once, however many questions it has, so it is read once too.
        self._id, self._named = cache(self._find_id), cache(_named_levels)

    def assign(self, question: Form, category: tuple[str, ...]) -> Form:
        # An export names its course's skills, which mean nothing in another course.
        for name, known in (
            ("skill_id", self._to.skills),
            ("indicator_id", self._to.indicator_ids),
        ):
            if name in question and question[name] not in known:
                del question[name]
        default = tuple(DEFAULT_CATEGORY.sub("", name, 1) for name in category[-1:])
        path = self._named(category) or tuple(question.get("tags", ())[:1]) or default
        if not path and self._to.default_skill:
            path = (self._to.default_skill,)
        if path and not question.keys() & {"skill_id", "indicator_id"}:
            question["skill_id"] = self._id(path)
        return question

    def _find_id(self, path: tuple[str, ...]) -> str:
        id = self._ids.make(*path)
        if id in self._to.skills:
            return id
        # "Chapter 2/Easy" is not the "Easy" that an import of "Chapter 1/Easy" made.
        known = self._ids.find(path[-1])
        if known and (
            len(path) == 1 or not is_generated(known) or known == self._ids.make(path[-1])
        ):
            return known
        self._paths.setdefault(id, tuple(map(tidy, path)))
        return id

    def new(self) -> list[dict[str, str]]:
        """The new skills, each named by its last category level, or its path if that is taken."""
        names = [*(path[-1] for path in self._paths.values()), *self._to.skills.values()]
        uses = Counter(map(caseless, names))
        return [
            {
                "id": id,
                "name": (path[-1] if uses[caseless(path[-1])] == 1 else " / ".join(path))[-200:],
            }
            for id, path in self._paths.items()
        ]
