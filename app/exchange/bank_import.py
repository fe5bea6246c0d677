"""A question bank into a course."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count, takewhile
from pathlib import PureWindowsPath
from typing import Any

from sqlalchemy import select

from app.classes.access import need_course
from app.core.errors import Conflict
from app.core.session import Db
from app.core.sql import among
from app.curriculum.models import Indicator
from app.curriculum.parts import ids_in
from app.curriculum.service import save_course
from app.curriculum.syllabus import editing
from app.exchange.banks.bank import Bank, Destination
from app.exchange.banks.entries import Form
from app.exchange.banks.formats import read_bank
from app.exchange.files import File, ImportLimits, Remark
from app.exchange.ids import same, stable_id
from app.exchange.recognition import id_in, recognise
from app.exchange.skill_import import skill_names
from app.identity.actor import Actor
from app.quizzes.authoring import CURRENT_FORMS
from app.quizzes.models import Question, Quiz
from app.submissions.schemas import MAX_ANSWERS

QUIZ_SETTINGS = ("max_attempts", "opens_at", "closes_at", "show_answers")


@dataclass(frozen=True)
class ImportedBank:
    preview: bool
    quizzes: list[Form]
    """Each with its id, title and the file's questions that belong in it."""
    skills: list[dict[str, str]]
    images: list[dict[str, str]]
    created: int
    updated: int
    unchanged: int
    not_in_file: list[str]
    skipped: list[Remark]
    notes: list[Remark]


def import_bank(
    db: Db, actor: Actor, course_id: str, file: File, options: Mapping[str, Any]
) -> ImportedBank:
    """`options` are those of BankOptions. Nothing is locked while the file is read."""
    with db.runtime.reading(db.organization_id) as reader:
        to = _destination(reader, actor, course_id, options.get("skill", ""))
    bank = read_bank(file.data, file.name, options.get("format"), to, db.settings.of(ImportLimits))
    if options.get("preview") or not bank.questions:
        with db.runtime.reading(db.organization_id) as reader:
            return _plan(reader, course_id, bank, file, options)
    with editing(db, course_id):
        plan = _plan(db, course_id, bank, file, options)
        parts = {"skills": plan.skills, "quizzes": plan.quizzes, "images": plan.images}
        save_course(db, actor, course_id, parts)
    return plan


def _destination(db: Db, actor: Actor, course_id: str, default_skill: str) -> Destination:
    locale = need_course(db, actor, course_id).locale
    indicator_ids = frozenset(ids_in(db, Indicator, course_id))
    return Destination(course_id, locale, skill_names(db, course_id), indicator_ids, default_skill)


def _plan(
    db: Db, course_id: str, bank: Bank, file: File, options: Mapping[str, Any]
) -> ImportedBank:
    listed = select(Quiz).filter_by(course_id=course_id).order_by(Quiz.position)
    quizzes = {quiz.id: quiz for quiz in db.scalars(listed)}
    title = options.get("title") or _title_of(file)
    first = options.get("quiz_id") or _quiz_for(db, course_id, quizzes, bank, title, options)
    if first not in quizzes and (other := db.find(Quiz, first)):
        raise Conflict(f"The quiz id {first!r} belongs to the course {other.course_id!r}.")
    family = list(takewhile(quizzes.__contains__, _parts(first)))
    rows = db.execute(
        CURRENT_FORMS.add_columns(Question.retired).where(among(Question.quiz_id, family))
    )
    stored = {row.id: row for row in rows}
    forms = {id: row.form for id, row in sorted(stored.items(), key=lambda each: each[1].retired)}
    questions = recognise(first, bank.questions, bank.source_ids, forms)
    retired = {id for id, row in stored.items() if row.retired}
    homes = {id: row.quiz_id for id, row in stored.items() if id not in retired}
    notes = [
        Remark(f"question {question['id']}", "It was retired here, and stays so.")
        for question in questions
        if question["id"] in retired
    ]
    questions = [question for question in questions if question["id"] not in retired]
    created = sum(question["id"] not in stored for question in questions)
    unchanged = sum(question == forms.get(question["id"]) for question in questions)
    in_file = {question["id"] for question in questions}
    if first in quizzes and quizzes[first].retired:
        notes.append(Remark(f"quiz {first}", "It is retired, so students do not see it."))
    return ImportedBank(
        preview=bool(options.get("preview")),
        quizzes=_dealt(questions, homes, _headings(first, quizzes, title, options)),
        skills=bank.skills,
        images=bank.images,
        created=created,
        updated=len(questions) - created - unchanged,
        unchanged=unchanged,
        not_in_file=[id for id in homes if id not in in_file],
        skipped=bank.skipped,
        notes=bank.notes + notes,
    )


def _title_of(file: File) -> str:
    stem = PureWindowsPath(file.name).stem.removesuffix(".gift").removesuffix(".aiken")
    return "".join(filter(str.isprintable, stem)).strip()[:400] or "Imported questions"


def _quiz_for(
    db: Db,
    course_id: str,
    quizzes: Mapping[str, Quiz],
    bank: Bank,
    title: str,
    options: Mapping[str, Any],
) -> str:
    """The quiz of that title, or the one that this file made under another name, or a new one."""
    made = stable_id("qz", course_id, same(title))
    in_use = [quiz for quiz in quizzes.values() if not quiz.retired]
    if namesakes := [quiz.id for quiz in in_use if same(quiz.title) == same(title)]:
        return namesakes[0]
    if bank.questions and "title" not in options:
        probes = {id_in(quiz.id, bank.questions[0]): quiz.id for quiz in in_use}
        for probe in db.scalars(select(Question.id).where(among(Question.id, probes))).all():
            ids = [id_in(probes[probe], question) for question in bank.questions]
            held = db.scalars(select(Question.id).where(among(Question.id, ids))).all()
            if len(held) == len(ids):
                return probes[probe]
    while made in quizzes and quizzes[made].retired:
        made = stable_id("qz", made)
    return made


def _parts(first: str) -> Iterator[str]:
    """A quiz's id, then those of the quizzes that take what one hand-in could not hold."""
    yield first
    for number in count(2):
        yield stable_id("qz", first, str(number))


def _headings(
    first: str, quizzes: Mapping[str, Quiz], title: str, options: Mapping[str, Any]
) -> Iterator[Form]:
    settings = {name: options[name] for name in QUIZ_SETTINGS if name in options}
    inherited = {}
    if quiz := quizzes.get(first):
        # The overflow of an exam must not open before the exam does.
        title, inherited = quiz.title, {name: getattr(quiz, name) for name in QUIZ_SETTINGS}
    for number, id in enumerate(_parts(first), 1):
        if id in quizzes:
            yield {"id": id, "title": quizzes[id].title} | settings
        else:
            numbered = f"{title[:490]} ({number})" if number > 1 else title
            yield {"id": id, "title": numbered} | inherited | settings


def _dealt(questions: list[Form], homes: Mapping[str, str], headings: Iterator[Form]) -> list[Form]:
    """A question stays in its quiz. New ones go to the first that has room."""
    sizes, homes = Counter(homes.values()), dict(homes)
    newcomers = [question["id"] for question in reversed(questions) if question["id"] not in homes]
    quizzes: dict[str, Form] = {}
    while newcomers or not quizzes.keys() >= sizes.keys():
        quiz = next(headings)
        quizzes[quiz["id"]] = quiz | {"questions": []}
        for _ in range(min(len(newcomers), MAX_ANSWERS - sizes[quiz["id"]])):
            homes[newcomers.pop()] = quiz["id"]
    for question in questions:
        quizzes[homes[question["id"]]]["questions"].append(question)
    return [quiz for quiz in quizzes.values() if quiz["questions"]]
