"""Imports a bank or a paper into a course: as a quiz, or into the course's bank alone."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from app.base.files.basics import File, ImportLimits, Remark, quoted
from app.base.identity.actor import Actor
from app.core.errors import Invalid
from app.core.runtime import Db
from app.courses.classes.access import need_course
from app.courses.curriculum.editing import editing
from app.courses.curriculum.models import Indicator
from app.courses.curriculum.parts import ids_in
from app.courses.curriculum.skills import save_skills, skill_names
from app.courses.materials.images import save_images
from app.courses.quizzes.forms import load_slots
from app.courses.quizzes.models import Quiz
from app.courses.quizzes.policy import Mode, QuizPolicy
from app.courses.quizzes.slots import Draw
from app.features.authoring.saving import save_quizzes
from app.features.authoring.warnings import listed_warnings
from app.features.exchange.banks.bank import Bank, Destination
from app.features.exchange.banks.entries import Form
from app.features.exchange.banks.formats import read_bank
from app.features.exchange.banks.mending import Mends, Waiting
from app.features.exchange.ids import caseless
from app.features.exchange.merging import Merge, identities_in_bank
from app.features.exchange.models import ImportedQuestion
from app.features.exchange.placement import Placement, title_of
from app.features.exchange.rereading import format_for
from app.features.exchange.shared_pools import notes_on_pools
from engines.messages import Message

MODE_STAYS = Message(
    "import_mode_stays",
    "It exists already, so it keeps its mode. You can change that in its settings.",
)
IS_DRAFT = Message(
    "import_is_draft",
    "The quiz is a draft, so students cannot see it. To open it, choose its mode in its settings.",
)
QUIZ_RETIRED = Message("import_quiz_retired", "It is retired: students do not see it.")
STILL_WAITS = Message("import_still_waits", "Nothing was imported. Still to mend in {where}: {why}")


@dataclass(frozen=True)
class ImportedBank:
    preview: bool
    quizzes: list[Form]
    """Each with its id, title, mode and the file's questions that belong in it."""
    questions: list[Form]
    """Those that go into the course's bank without a place in a quiz."""
    skills: list[dict[str, str]]
    images: list[dict[str, str]]
    waiting_images: list[dict[str, str]]
    created: int
    updated: int
    unchanged: int
    not_in_file: list[str]
    skipped: list[Remark]
    notes: list[Remark]
    to_mend: list[Waiting]
    """With those that are mended by now."""
    to_check: list[Form]
    """The questions whose maths may be wrong, as `listed_warnings` gives them."""

    @property
    def waiting(self) -> list[Waiting]:
        return [each for each in self.to_mend if each.problems]

    @property
    def forms(self) -> list[Form]:
        entries = (entry for quiz in self.quizzes for entry in quiz["questions"])
        return [entry for entry in entries if "draw" not in entry] + self.questions

    @property
    def without_skill(self) -> int:
        return sum(not form.keys() & {"skill_id", "indicator_id"} for form in self.forms)

    @property
    def drafts(self) -> list[Form]:
        return [quiz for quiz in self.quizzes if quiz["mode"] is Mode.DRAFT]

    @property
    def notice(self) -> Message | None:
        return IS_DRAFT if self.drafts else None


class StillWaits(Invalid):
    """A question was mended in vain. Importing the others would lose the teacher's work on it."""

    def __init__(self, first: Waiting, preview: ImportedBank) -> None:
        super().__init__(STILL_WAITS.format(where=first.where, why=first.problems[0]))
        self.preview = preview


def import_bank(
    db: Db,
    actor: Actor,
    course_id: str,
    file: File,
    options: Mapping[str, Any],
    mends: Mends | None = None,
) -> ImportedBank:
    """`options` are those of BankOptions. Nothing is locked while the file is read."""
    with db.runtime.reading(db.organization_id) as reader:
        to = _destination(reader, actor, course_id, options.get("skill", "").strip())
    limits = db.settings.of(ImportLimits)
    bank = read_bank(file.data, file.name, format_for(db, to, file, options), to, limits, mends)
    to_check = listed_warnings(bank.questions, to.locale)
    in_vain = next((each for each in bank.waiting if each.problems and each.has_mend), None)
    if options.get("preview") or in_vain or not bank.questions:
        with db.runtime.reading(db.organization_id) as reader:
            plan, _ = _plan(reader, course_id, bank, file, options, to_check)
        if in_vain and not plan.preview:
            raise StillWaits(in_vain, plan)
        return plan
    with editing(db, course_id):
        plan, digests = _plan(db, course_id, bank, file, options, to_check)
        save_skills(db, course_id, plan.skills)
        save_images(db, course_id, plan.images)
        if plan.questions:
            save_quizzes(db, actor, course_id, [], bank=plan.questions)
        for quiz in plan.quizzes:  # One at a time, so that only one's rows are in memory.
            # Saving `mode` would record it as the teacher's choice.
            columns = {name: value for name, value in quiz.items() if name != "mode"}
            save_quizzes(db, actor, course_id, [columns])
        db.upsert_many(ImportedQuestion, digests)
    return plan


def _destination(db: Db, actor: Actor, course_id: str, default_skill: str) -> Destination:
    locale = need_course(db, actor, course_id).locale
    indicator_ids = frozenset(ids_in(db, Indicator, course_id))
    return Destination(course_id, locale, skill_names(db, course_id), indicator_ids, default_skill)


def _plan(
    db: Db, course_id: str, bank: Bank, file: File, options: Mapping[str, Any], to_check: list[Form]
) -> tuple[ImportedBank, list[Form]]:
    """Work out the import's result, and the digests to store if it is carried out."""
    drawn = {id for draw in bank.draws for id in draw.question_ids}
    # Every quiz that draws a group's tag shares its questions, so they are stored only once.
    pooled = Merge([each for each in bank.questions if each["id"] in drawn], bank.source_ids)
    pooled.match_in_bank(db, course_id, min(_tags_drawn(bank), default=""))
    pooled.merge()
    others = [each for each in bank.questions if each["id"] not in drawn]
    own, questions = Merge(others, bank.source_ids), list(pooled.saved.values())
    quizzes: list[Form] = []
    not_in_file: list[str] = []
    if options.get("to_bank"):
        own.match_in_bank(db, course_id, f"bank {caseless(title_of(file, options))}")
        own.merge(in_bank=identities_in_bank(db, course_id))
        questions += own.saved.values()
    else:
        placement = Placement(db, course_id, file, others, options)
        quizzes, not_in_file = _in_quizzes(db, placement, own, bank, options.get("mode"))
        if bank.draws:
            own.notes += notes_on_pools(db, placement.planned[placement.quiz_id], {*pooled.stored})
    saved, stored = [*own.saved.values(), *pooled.saved.values()], own.stored | pooled.stored
    created = sum(question["id"] not in stored for question in saved)
    unchanged = sum(each["id"] in stored and each == stored[each["id"]].form for each in saved)
    return ImportedBank(
        preview=bool(options.get("preview")),
        quizzes=quizzes,
        questions=questions,
        skills=bank.skills,
        images=bank.images,
        waiting_images=bank.waiting_images,
        created=created,
        updated=len(saved) - created - unchanged,
        unchanged=unchanged,
        not_in_file=not_in_file,
        skipped=bank.skipped,
        notes=bank.notes + own.notes + pooled.notes,
        to_mend=bank.waiting,
        to_check=_with_saved_ids(to_check, own.saved | pooled.saved),
    ), own.digests + pooled.digests


def _with_saved_ids(to_check: list[Form], saved: Mapping[str, Form]) -> list[Form]:
    return [
        one | {"question_id": form["id"]}
        for one in to_check
        if (form := saved.get(one["question_id"]))
    ]


def _in_quizzes(
    db: Db, placement: Placement, own: Merge, bank: Bank, mode: str | None
) -> tuple[list[Form], list[str]]:
    """The quizzes to save, and the ids of their questions that the file does not have."""
    own.match_in_quizzes(db, placement.course_id, placement.quiz_id, placement.stored_quiz_ids())
    quiz_of = {id: row.quiz_id for id, row in own.stored.items() if not row.retired}
    in_file = {question["id"] for question in own.recognised}
    not_in_file = [id for id in quiz_of if id not in in_file]
    is_part = any(own.stored[id].digest for id in not_in_file)
    if is_part:
        placement.refuse_new_rules()
    is_another_file = placement.is_guessed and (is_part or not placement.has_file_name)
    own.merge(own.outdated(db) if is_another_file else ())
    quizzes = placement.distribute(list(own.saved.values()), quiz_of, has_draws=bool(bank.draws))
    if bank.draws:
        quizzes[0]["questions"] = _with_draws(db, quizzes[0], bank, own.saved)
    if placement.quiz and quizzes:
        own.notes += _notes_on_quiz(placement.quiz, mode not in (None, quizzes[0]["mode"]))
    return quizzes, not_in_file


def _with_draws(db: Db, quiz: Form, bank: Bank, saved: Mapping[str, Form]) -> list[Form]:
    """The quiz's entries in the file's order. Draws that a teacher has added here stay."""
    listed = {question["id"] for question in quiz["questions"]}
    entries = (saved.get(slot["ref"], {}) if "ref" in slot else slot for slot in bank.slots())
    stored, tags = load_slots(db, Quiz.id == quiz["id"]).get(quiz["id"], ()), _tags_drawn(bank)
    return [entry for entry in entries if "draw" in entry or entry.get("id") in listed] + [
        slot.as_given() for slot in stored if isinstance(slot, Draw) and tags.isdisjoint(slot.tags)
    ]


def _tags_drawn(bank: Bank) -> set[str]:
    return {tag for draw in bank.draws for tag in draw.slot["tags"]}


def _notes_on_quiz(quiz: QuizPolicy, other_mode_asked: bool) -> Iterator[Remark]:
    where = Message("import_quiz", "quiz {title}", title=quoted(quiz.title))
    if quiz.retired:
        yield Remark(where, QUIZ_RETIRED)
    if other_mode_asked:
        yield Remark(where, MODE_STAYS)
