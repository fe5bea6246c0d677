"""The deadlines of open attempts. Once an attempt has a deadline, it never moves earlier."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, func, select

from app.attempts.models import Attempt
from app.attempts.store import IS_OPEN
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.quizzes.policy import GRACE, QuizPolicy

IS_RUNNING = IS_OPEN & Attempt.deadline.is_not(None)


def update_deadlines(db: Db, before: QuizPolicy, after: QuizPolicy, at: datetime) -> None:
    """Give open attempts the time that a changed policy adds. The course must be locked."""
    if not after.has_attempts:
        return
    for attempt in _lock(db, after.id, IS_OPEN):
        attempt.deadline = _new_deadline(attempt, before, after, at)


def _new_deadline(
    attempt: Attempt, before: QuizPolicy, after: QuizPolicy, at: datetime
) -> datetime | None:
    if not after.is_set_for(attempt.class_id):  # Its close may have gone with its assignment.
        return attempt.deadline
    who = attempt.class_id, attempt.student_id
    wanted, window = after.deadline(*who, attempt.started_at), after.window(*who)
    if attempt.deadline is None and window.has_closed(at):
        # The teacher has closed the quiz. If it was closed already, this is late work and goes on.
        return None if before.window(*who).has_closed(at) else max(wanted or at, at)
    if wanted == before.deadline(*who, attempt.started_at):
        return attempt.deadline
    if attempt.deadline is None:
        return after.deadline(*who, at)  # A new time limit runs from now.
    if wanted is None:
        return attempt.deadline if window.closes_at else None
    added = timedelta(seconds=attempt.added_seconds)
    if wanted == after.deadline(*who, at) and window.closes_at != before.window(*who).closes_at:
        # Added time includes the hours before a reopening, which must not extend a new close.
        added = min(added, max(attempt.deadline - at, timedelta()))
    return max(attempt.deadline, wanted + added)


def add_time(attempt: Attempt, time: timedelta, at: datetime) -> None:
    """Add to a locked attempt's time left. With none left, or no deadline, it runs from `at`."""
    before = attempt.deadline or at
    attempt.deadline = max(before, at) + time
    attempt.added_seconds += int((attempt.deadline - before).total_seconds())


def lock_running_attempts(db: Db, quiz_id: str, student_ids: Iterable[str]) -> Sequence[Attempt]:
    return _lock(db, quiz_id, IS_RUNNING & in_list(Attempt.student_id, student_ids))


def count_open_attempts(db: Db, quiz_id: str) -> int:
    return db.scalar(select(func.count(Attempt.id)).where(Attempt.quiz_id == quiz_id, IS_OPEN)) or 0


def has_running_attempts(db: Db, quiz_id: str) -> bool:
    """Whether an attempt with a deadline is open. One without might stay open for ever."""
    running = select(Attempt.id).where(IS_RUNNING)
    return db.scalar(running.filter_by(quiz_id=quiz_id).limit(1)) is not None


def overdue_attempts(
    db: Db, at: datetime, limit: int, without: Iterable[str]
) -> list[tuple[str, str]]:
    """The organisation and id of open attempts that take no more answers, the oldest first."""
    rows = select(Attempt.organization_id, Attempt.id).where(IS_OPEN, Attempt.deadline < at - GRACE)
    rows = rows.where(~in_list(Attempt.id, without)).order_by(Attempt.deadline)
    return [(owner, id) for owner, id in db.execute(rows.limit(limit))]


def _lock(db: Db, quiz_id: str, which: ColumnElement[bool]) -> Sequence[Attempt]:
    rows = select(Attempt).where(Attempt.quiz_id == quiz_id, which).order_by(Attempt.id)
    locked = rows.with_for_update(key_share=True).execution_options(populate_existing=True)
    return db.scalars(locked).all()
