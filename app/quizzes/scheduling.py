"""Changing the terms of a quiz: its own, a class's times, and a student's extension."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from sqlalchemy import delete, func, select

from app.classes.access import (
    class_ids_of,
    enrolments,
    need_class,
    need_part,
    need_student,
    student_ids_of,
)
from app.core.clock import now
from app.core.errors import Invalid, NotFound
from app.core.paging import Page, paginate
from app.core.session import Db
from app.curriculum.parts import Fields
from app.curriculum.syllabus import editing, syllabus_of
from app.identity.actor import Actor
from app.quizzes.authoring import save_quizzes
from app.quizzes.models import Assignment, Extension, Quiz
from app.submissions.models import Submission


def change_quiz(db: Db, actor: Actor, quiz_id: str, changes: Fields) -> None:
    quiz = need_part(db, actor, Quiz, quiz_id, "quiz")
    with editing(db, quiz.course_id):
        save_quizzes(db, actor, quiz.course_id, [{**changes, "id": quiz_id}])
        db.refresh(quiz)
        _require_order(quiz.opens_at, quiz.closes_at)


def assign(db: Db, actor: Actor, quiz_id: str, class_id: str, window: Fields) -> Assignment:
    """A time that is left out, or null, is the quiz's own."""
    quiz = need_part(db, actor, Quiz, quiz_id, "quiz")
    if need_class(db, actor, class_id).course_id != quiz.course_id:
        raise Invalid(f"The class {class_id!r} does not take the course of this quiz.")
    times = {name: window.get(name) for name in ("opens_at", "closes_at")}
    _require_order(times["opens_at"] or quiz.opens_at, times["closes_at"] or quiz.closes_at)
    row = {"quiz_id": quiz_id, "class_id": class_id, **times}
    with editing(db, quiz.course_id):
        db.upsert_many(Assignment, [row])
    return Assignment(**row)


def unassign(db: Db, actor: Actor, quiz_id: str, class_id: str) -> None:
    quiz = need_part(db, actor, Quiz, quiz_id, "quiz")
    need_class(db, actor, class_id)
    with editing(db, quiz.course_id):
        db.execute(delete(Assignment).filter_by(quiz_id=quiz_id, class_id=class_id))


def list_assignments(
    db: Db, actor: Actor, quiz_id: str, query: Mapping[str, Any]
) -> Page[Assignment]:
    need_part(db, actor, Quiz, quiz_id, "quiz")
    rows = select(Assignment).filter_by(quiz_id=quiz_id)
    if not actor.is_admin:
        rows = rows.where(Assignment.class_id.in_(class_ids_of(actor)))
    return paginate(db, rows, Assignment.class_id, query)


def extend(db: Db, actor: Actor, quiz_id: str, student_id: str, given: Fields) -> Extension:
    quiz = need_part(db, actor, Quiz, quiz_id, "quiz")
    need_student(db, actor, student_id, quiz.course_id)
    row = {
        "quiz_id": quiz_id,
        "student_id": student_id,
        "closes_at": given.get("closes_at"),
        "extra_attempts": given.get("extra_attempts") or 0,
        "after_keys_shown": _has_seen_keys(db, quiz, student_id),
    }
    with editing(db, quiz.course_id):
        db.upsert_many(Extension, [row])
    return Extension(**row)


def withdraw_extension(db: Db, actor: Actor, quiz_id: str, student_id: str) -> None:
    quiz = need_part(db, actor, Quiz, quiz_id, "quiz")
    need_student(db, actor, student_id, quiz.course_id)
    with editing(db, quiz.course_id):
        db.execute(delete(Extension).filter_by(quiz_id=quiz_id, student_id=student_id))


def list_extensions(
    db: Db, actor: Actor, quiz_id: str, query: Mapping[str, Any]
) -> Page[Extension]:
    quiz = need_part(db, actor, Quiz, quiz_id, "quiz")
    rows = select(Extension).filter_by(quiz_id=quiz_id)
    if not actor.is_admin:
        rows = rows.where(Extension.student_id.in_(student_ids_of(actor, quiz.course_id)))
    return paginate(db, rows, Extension.student_id, query)


def _has_seen_keys(db: Db, quiz: Quiz, student_id: str) -> bool:
    """Asked before the extension hides the keys again, since afterwards nothing could tell."""
    own = [e for e in enrolments(db, [student_id])[student_id] if e.course_id == quiz.course_id]
    if not own:
        raise NotFound("learner", student_id)
    terms = syllabus_of(db, quiz.course_id).quizzes[quiz.id]
    attempts = select(func.count(Submission.id)).filter_by(student_id=student_id, quiz_id=quiz.id)
    used = db.scalar(attempts) or 0
    return any(terms.comes_after_keys(one.class_id, student_id, used, now()) for one in own)


def _require_order(opens_at: datetime | None, closes_at: datetime | None) -> None:
    if opens_at and closes_at and closes_at < opens_at:
        raise Invalid.field("closes_at", "Is before opens_at.")
