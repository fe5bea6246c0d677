"""How far students have got with a quiz."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Integer, bindparam, cast, func, select

from app.attempts.models import Submission
from app.base.identity.actor import Role
from app.base.identity.models import User
from app.core.errors import Conflict
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.models import ClassMember, SchoolClass
from app.courses.quizzes.models import Extension
from app.courses.quizzes.policy import QuizPolicy
from engines.messages import Message

ATTEMPTS_USED = Prepared(
    select(Submission.student_id, Submission.quiz_id, func.max(Submission.attempt_number))
    .where(in_list(Submission.student_id, "students"), in_list(Submission.quiz_id, "quizzes"))
    .group_by(Submission.student_id, Submission.quiz_id)
)
OWN_ATTEMPTS = Prepared(
    select(Submission.quiz_id, func.max(Submission.attempt_number))
    .add_columns(func.max(cast(Submission.released, Integer)))
    .add_columns(func.max(cast(Submission.keys_shown, Integer)))
    .where(Submission.student_id == bindparam("student"), in_list(Submission.quiz_id, "quizzes"))
    .group_by(Submission.quiz_id)
)


class Attempts(NamedTuple):
    """One student's attempts at one quiz."""

    used: int = 0
    any_released: bool = False
    any_keys_shown: bool = False

    def have_shown_keys(self, policy: QuizPolicy, at: datetime) -> bool:
        return self.any_keys_shown or (
            self.used > 0 and policy.disclosure(self.any_released, at).keys
        )


NO_ATTEMPTS = Attempts()


def attempts_of(db: Db, student_id: str, quiz_ids: list[str]) -> dict[str, Attempts]:
    """One student's attempts at each of these quizzes."""
    rows = db.run(OWN_ATTEMPTS, student=student_id, quizzes=quiz_ids)
    return dict.fromkeys(quiz_ids, NO_ATTEMPTS) | {
        quiz_id: Attempts(used, bool(released), bool(keys_shown))
        for quiz_id, used, released, keys_shown in rows
    }


def attempts_used(
    db: Db, student_ids: Iterable[str], quiz_ids: Iterable[str]
) -> dict[tuple[str, str], int]:
    """By student id and quiz id. A pair with no submission is left out."""
    rows = db.run(ATTEMPTS_USED, students=list(student_ids), quizzes=list(quiz_ids))
    return {(student_id, quiz_id): used for student_id, quiz_id, used in rows}


def require_attempt_left(policy: QuizPolicy, student_id: str, used: int) -> None:
    if policy.attempts_left(student_id, used) == 0:
        problem = Message("attempts_used_up", "All {used} attempt(s) at this quiz are used.")
        raise Conflict(problem.format(used=used), code="attempts_used_up")


def has_work(db: Db, quiz_id: str) -> bool:
    return db.scalar(select(Submission.id).filter_by(quiz_id=quiz_id).limit(1)) is not None


def has_unreleased_work(db: Db, quiz_id: str) -> bool:
    unreleased = select(Submission.id).where(Submission.quiz_id == quiz_id, ~Submission.released)
    return db.scalar(unreleased.limit(1)) is not None


def count_students_shown_keys(db: Db, quiz_id: str) -> int:
    students = select(func.count(Submission.student_id.distinct()))
    return db.scalar(students.where(Submission.quiz_id == quiz_id, Submission.keys_shown)) or 0


def everyone_has_finished(db: Db, policy: QuizPolicy) -> bool:
    """Whether each student who has no close has used all attempts: `attempts_left`, in SQL."""
    assert policy.attempt_limit is not None
    extra = select(Extension.extra_attempts).filter_by(quiz_id=policy.id)
    extra = extra.where(Extension.student_id == User.id).correlate(User)
    last_attempt = select(Submission.id).where(
        Submission.student_id == User.id,
        Submission.quiz_id == policy.id,
        Submission.attempt_number
        >= policy.attempt_limit + func.coalesce(extra.scalar_subquery(), 0),
    )
    unfinished = (
        select(User.id)
        .join_from(SchoolClass, ClassMember)
        .join_from(ClassMember, User)
        .where(SchoolClass.course_id == policy.course_id, ~SchoolClass.retired)
        .where(ClassMember.role == Role.STUDENT, ~User.retired, ~last_attempt.exists())
    )
    if policy.by_class:
        open_ended = [id for id in policy.by_class if not policy.window(id).closes_at]
        unfinished = unfinished.where(in_list(SchoolClass.id, open_ended))
    return db.scalar(unfinished.limit(1)) is None
