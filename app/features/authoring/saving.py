"""Saving quizzes, and reading them back as a course file has them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import select

from app.attempts.release import PolicyChange, changing_policies
from app.base.identity.actor import Actor
from app.core.collections import first_repeat
from app.core.errors import Conflict, Invalid
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.curriculum.models import Course
from app.courses.curriculum.parts import Fields, require, save_parts, without_nulls
from app.courses.quizzes.forms import CURRENT_FORMS, load_slots
from app.courses.quizzes.models import Question, Quiz
from app.courses.quizzes.policy import QuizPolicy
from app.courses.quizzes.policy_store import load_policies
from app.courses.quizzes.slots import Draw, Slot, merged, slot_of, with_retired
from app.courses.quizzes.times import in_zone
from app.features.authoring.layout import store_slots, update_quizzes
from app.features.authoring.versions import as_stored, require_skills, save_versions
from engines.messages import Message

IN_A_COURSE = (
    *("id", "title", "max_attempts", "opens_at", "closes_at", "time_limit_seconds"),
    *("shuffle_questions", "show_answers", "hold_total", "counts", "recommendable"),
    *("free_for_practice", "retired"),
)
ID_IN_USE = Message(
    "question_id_in_use",
    "The course has another question with the id {id!r}. Choose a new id, or use `ref` to ask "
    "that question here too.",
)
LISTED_TWICE = Message("question_listed_twice", "The quiz lists the question {id!r} twice.")


def save_quizzes(
    db: Db,
    actor: Actor,
    course_id: str,
    quizzes: Sequence[Fields],
    bank: Sequence[Fields] = (),
    *,
    replace: bool = False,
) -> None:
    """Call it inside `editing`. A quiz that exists needs only its `id` and what changes.

    `bank` holds questions to save apart from any quiz. With `replace`, a quiz's `questions` become
    its whole list, and those left out remain only in the bank.
    """
    _save_settings(db, course_id, quizzes)
    entries = {
        f"quizzes.{place}.questions.{number}.": (quiz["id"], entry)
        for place, quiz in enumerate(quizzes)
        for number, entry in enumerate(quiz.get("questions", ()))
    }
    by_path = {f"questions.{number}.": form for number, form in enumerate(bank)}
    require_skills(db, course_id, by_path | {path: entry for path, (_, entry) in entries.items()})
    stored = load_slots(db, in_list(Quiz.id, (quiz["id"] for quiz in quizzes)))
    written = [(quiz_id, entry) for quiz_id, entry in entries.values() if "id" in entry]
    _refuse_ids_in_use(db, course_id, written, stored)
    forms = [*bank, *(form for _, form in written)]
    changed = save_versions(db, actor, course_id, forms)
    _require_references(db, course_id, {path: entry for path, (_, entry) in entries.items()})
    retired, rearranged = _retired_among(db, stored), set()
    for quiz in quizzes:
        given = [slot_of(entry) for entry in quiz.get("questions", ())]
        if twice := first_repeat(slot for slot in given if isinstance(slot, str)):
            raise Invalid.field("questions", LISTED_TWICE.format(id=twice))
        before = stored[quiz["id"]]
        asked = [slot for slot in before if slot not in retired]
        if (slots := given if replace else merged(asked, given)) != asked:
            store_slots(db, quiz["id"], with_retired(slots, before, retired))
            rearranged.add(quiz["id"])
    update_quizzes(db, course_id, set(stored), changed, rearranged)


def read_quizzes(
    db: Db, course_id: str, leave_out: Collection[str]
) -> tuple[list[Fields], list[dict[str, Any]]]:
    """The questions that no quiz lists, and the quizzes. Each question is written out once.

    The quizzes in `leave_out` are left out, with the questions that only they list.
    """
    rows = db.execute(CURRENT_FORMS.where(Question.course_id == course_id, ~Question.retired))
    unwritten = {row.id: row.form for row in rows}
    in_use, slots = set(unwritten), load_slots(db, Quiz.course_id == course_id)

    def entries(quiz_id: str) -> list[Fields]:
        return [
            slot.as_given() if isinstance(slot, Draw) else unwritten.pop(slot, {"ref": slot})
            for slot in slots[quiz_id]
            if isinstance(slot, Draw) or slot in in_use
        ]

    policies = load_policies(db, Quiz.course_id == course_id).values()
    quizzes = [
        {**_settings(quiz), "questions": entries(quiz.id)}
        for quiz in policies
        if quiz.id not in leave_out
    ]
    left_out = {slot for quiz_id in leave_out for slot in slots[quiz_id] if isinstance(slot, str)}
    return [form for id, form in unwritten.items() if id not in left_out], quizzes


def require_times_in_order(changes: Iterable[PolicyChange]) -> None:
    """No class may be left with a close that comes before its opening."""
    for before, after in changes:
        for class_id in ("", *after.by_class):
            opens_at, closes_at = window = after.window(class_id)
            if not (opens_at and closes_at and closes_at < opens_at):
                continue
            if not before or window != before.window(class_id):
                problem = Message(
                    "closes_before_opening",
                    "A quiz cannot close before it opens. “{title}” would open at {opens_at}, "
                    "and close at {closes_at}.",
                    title=after.title,
                    **window._asdict(),
                )
                raise Invalid.field("closes_at", problem)


def _save_settings(db: Db, course_id: str, quizzes: Sequence[Fields]) -> None:
    """Save all but the questions. An import gives `default_mode` to make a quiz a draft."""
    time_zone = db.need(Course, course_id, "course").time_zone
    rows = [
        in_zone(quiz, time_zone) | ({"named_mode": quiz["mode"]} if "mode" in quiz else {})
        for quiz in quizzes
    ]
    with changing_policies(db, [quiz["id"] for quiz in quizzes]) as changes:
        save_parts(db, Quiz, "quiz", course_id, rows)
    require_times_in_order(changes)


def _settings(quiz: QuizPolicy) -> dict[str, Any]:
    """The settings for a course file. Default practice names no mode, so times make it an exam."""
    mode = {"mode": quiz.mode.value} if quiz.named_mode or not quiz.is_practice else {}
    return without_nulls(quiz, *IN_A_COURSE) | mode


def _refuse_ids_in_use(
    db: Db, course_id: str, written: Sequence[tuple[str, Fields]], stored: Mapping[str, list[Slot]]
) -> None:
    """A quiz may rewrite only questions that it lists. Any other id was reused by mistake."""
    listed = {(quiz_id, slot) for quiz_id, slots in stored.items() for slot in slots}
    added = {form["id"]: form for quiz_id, form in written if (quiz_id, form["id"]) not in listed}
    existing = CURRENT_FORMS.where(Question.course_id == course_id, in_list(Question.id, added))
    for row in db.execute(existing):
        if row.form != as_stored(db, course_id, added[row.id], row.form):
            raise Conflict(ID_IN_USE.format(id=row.id), {"id": row.id})


def _retired_among(db: Db, slots: Mapping[str, list[Slot]]) -> set[Slot]:
    ids = (slot for own in slots.values() for slot in own if isinstance(slot, str))
    return set(db.scalars(select(Question.id).where(in_list(Question.id, ids), Question.retired)))


def _require_references(db: Db, course_id: str, by_path: Mapping[str, Fields]) -> None:
    if named := {path: entry["ref"] for path, entry in by_path.items() if "ref" in entry}:
        own = select(Question.id).filter_by(course_id=course_id, retired=False)
        known = set(db.scalars(own.where(in_list(Question.id, named.values()))))
        for path, id in named.items():
            require(id, known, "question", f"{path}ref")
