"""Changing a quiz's policy: its own settings, the classes that it is set for, and extensions."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from sqlalchemy import delete, select

from app.attempts.progress import attempts_of
from app.attempts.release import changing_policies
from app.base.identity.actor import Actor
from app.core.clock import now
from app.core.errors import Conflict, Invalid
from app.core.paging import Page, paginate
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.access import (
    CLASS_IS_ARCHIVED,
    class_ids_of,
    enrolments,
    need_class,
    need_part,
    need_student,
    student_ids_of,
)
from app.courses.classes.models import SchoolClass
from app.courses.curriculum.editing import editing
from app.courses.curriculum.models import Course
from app.courses.curriculum.parts import Fields
from app.courses.quizzes.models import Assignment, Extension, Quiz
from app.courses.quizzes.policy import NO_ALLOWANCE, Allowance, Mode, QuizPolicy
from app.courses.quizzes.policy_store import load_policy
from app.courses.quizzes.times import in_zone
from app.courses.syllabus import syllabus_of
from app.features.authoring.held_homework import require_questions_in_homework
from app.features.authoring.layout import require_full_draws
from app.features.authoring.saving import require_times_in_order, save_quizzes
from engines.messages import Message

OTHER_COURSE = Message(
    "class_of_other_course", "The class {id!r} does not take the course of this quiz."
)
MODE_IS_SHARED = Message(
    "mode_is_shared",
    "The quiz is set for {name} in another mode, and has one mode for all its classes. To change "
    "it for all of them, open the quiz's settings.",
)


def change_quiz(db: Db, actor: Actor, quiz_id: str, changes: Fields) -> None:
    quiz = need_part(db, actor, Quiz, quiz_id, "quiz")
    with editing(db, quiz.course_id):
        save_quizzes(db, actor, quiz.course_id, [{**changes, "id": quiz_id}])


def set_questions(db: Db, actor: Actor, quiz_id: str, questions: Sequence[Fields]) -> None:
    """Replace a quiz's list of questions and draws. What is left out stays in the bank."""
    course_id = need_part(db, actor, Quiz, quiz_id, "quiz").course_id
    with editing(db, course_id):
        save_quizzes(db, actor, course_id, [{"id": quiz_id, "questions": questions}], replace=True)


def assign(
    db: Db, actor: Actor, quiz_id: str, class_id: str, window: Fields, mode: str | None = None
) -> Assignment:
    """Set a quiz for a class, and change its `mode` if given. A missing time is the quiz's own."""
    quiz = need_part(db, actor, Quiz, quiz_id, "quiz")
    if need_class(db, actor, class_id).course_id != quiz.course_id:
        raise Invalid(OTHER_COURSE.format(id=class_id))
    with _rescheduling(db, quiz) as course:
        if mode:
            _refuse_change_for_others(db, load_policy(db, quiz_id), class_id, mode)
        times = {name: window.get(name) for name in ("opens_at", "closes_at")}
        row = {"quiz_id": quiz_id, "class_id": class_id, **in_zone(times, course.time_zone)}
        db.upsert_many(Assignment, [row])
        if mode:
            db.update_many(Quiz, [{"id": quiz_id, "named_mode": mode}])
    _require_full_papers(db, quiz)
    return Assignment(**row)


def unassign(db: Db, actor: Actor, quiz_id: str, class_id: str) -> None:
    quiz = need_part(db, actor, Quiz, quiz_id, "quiz")
    need_class(db, actor, class_id)
    with _rescheduling(db, quiz):
        db.execute(delete(Assignment).filter_by(quiz_id=quiz_id, class_id=class_id))


def take_back(db: Db, actor: Actor, quiz_id: str, class_id: str) -> None:
    """Like `unassign`, but a quiz that loses its last class becomes a draft and opens to nobody."""
    with editing(db, need_part(db, actor, Quiz, quiz_id, "quiz").course_id):
        policy = load_policy(db, quiz_id)
        if policy.by_class.keys() == {class_id} and not policy.is_practice:
            change_quiz(db, actor, quiz_id, {"mode": Mode.DRAFT.value})
        unassign(db, actor, quiz_id, class_id)


def list_assignments(
    db: Db, actor: Actor, quiz_id: str, query: Mapping[str, Any]
) -> Page[Assignment]:
    need_part(db, actor, Quiz, quiz_id, "quiz")
    rows = select(Assignment).filter_by(quiz_id=quiz_id)
    if not actor.is_admin:
        rows = rows.where(Assignment.class_id.in_(class_ids_of(actor)))
    return paginate(db, rows, Assignment.class_id, query)


def class_names(db: Db, policy: QuizPolicy) -> list[str]:
    """The names of all the quiz's classes, also a colleague's, since a release affects them."""
    names = select(SchoolClass.name).where(in_list(SchoolClass.id, policy.by_class))
    return sorted(db.scalars(names))


def extend(db: Db, actor: Actor, quiz_id: str, student_id: str, given: Fields) -> Extension:
    """Give or change an extension. A field that is left out stays, and null clears it."""
    quiz = need_part(db, actor, Quiz, quiz_id, "quiz")
    need_student(db, actor, student_id, quiz.course_id)
    with _rescheduling(db, quiz) as course:
        policy, given = load_policy(db, quiz_id), in_zone(given, course.time_zone)
        _require_later_close(policy, _class_ids(db, policy, student_id), given.get("closes_at"))
        before = policy.by_student.get(student_id, NO_ALLOWANCE)
        allowance = Allowance(
            closes_at=given.get("closes_at", before.closes_at),
            extra_attempts=given.get("extra_attempts", before.extra_attempts) or 0,
            extra_minutes=given.get("extra_minutes", before.extra_minutes) or 0,
        )
        row = {"quiz_id": quiz_id, "student_id": student_id, **allowance._asdict()}
        row["after_keys_shown"] = _could_know_keys(db, policy, student_id)
        db.upsert_many(Extension, [row])
    _require_full_papers(db, quiz)
    return Extension(**row)


def withdraw_extension(db: Db, actor: Actor, quiz_id: str, student_id: str) -> None:
    quiz = need_part(db, actor, Quiz, quiz_id, "quiz")
    need_student(db, actor, student_id, quiz.course_id)
    with _rescheduling(db, quiz):
        db.execute(delete(Extension).filter_by(quiz_id=quiz_id, student_id=student_id))


def list_extensions(
    db: Db, actor: Actor, quiz_id: str, query: Mapping[str, Any]
) -> Page[Extension]:
    quiz = need_part(db, actor, Quiz, quiz_id, "quiz")
    rows = select(Extension).filter_by(quiz_id=quiz_id)
    if not actor.is_admin:
        rows = rows.where(Extension.student_id.in_(student_ids_of(actor, quiz.course_id)))
    return paginate(db, rows, Extension.student_id, query)


@contextmanager
def _rescheduling(db: Db, quiz: Quiz) -> Iterator[Course]:
    with editing(db, quiz.course_id) as course:
        with changing_policies(db, [quiz.id]) as changes:
            yield course
        require_times_in_order(changes)


def _refuse_change_for_others(db: Db, policy: QuizPolicy, class_id: str, mode: str) -> None:
    if policy.mode in (mode, Mode.DRAFT, Mode.PRACTICE):
        return
    others = select(SchoolClass.name).where(in_list(SchoolClass.id, policy.by_class))
    if name := db.scalar(others.where(SchoolClass.id != class_id, ~SchoolClass.retired).limit(1)):
        raise Invalid.field("mode", MODE_IS_SHARED.format(name=name))


def _require_full_papers(db: Db, quiz: Quiz) -> None:
    """While a quiz was a draft or had ended, it may have lost questions that it asks."""
    syllabus = syllabus_of(db, quiz.course_id)
    require_full_draws(syllabus.bank, syllabus.quizzes[quiz.id])
    require_questions_in_homework(db, quiz.course_id, {quiz.id})


def _class_ids(db: Db, policy: QuizPolicy, student_id: str) -> list[str]:
    """The student's classes that the quiz is set for."""
    own = [e for e in enrolments(db, [student_id])[student_id] if e.course_id == policy.course_id]
    if not own:
        raise Conflict(CLASS_IS_ARCHIVED)
    if not (ids := [one.class_id for one in own if policy.is_set_for(one.class_id)]):
        raise Invalid(Message("not_set_for_class", "The quiz is not set for this student's class."))
    return ids


def _require_later_close(policy: QuizPolicy, class_ids: list[str], until: datetime | None) -> None:
    """An extension that ends before the close would give the student nothing."""
    close = min(filter(None, (policy.window(id).closes_at for id in class_ids)), default=None)
    if until and close and until <= close:
        problem = Message("extension_too_early", "Give a time after the close, {close}.")
        raise Invalid.field("closes_at", problem.format(close=close))


def _could_know_keys(db: Db, policy: QuizPolicy, student_id: str) -> bool:
    attempts, at = attempts_of(db, student_id, [policy.id])[policy.id], now()
    return policy.comes_after_keys(attempts.have_shown_keys(policy, at), arrived_at=at, now=at)
