"""An attempt as its student or their teacher reads it."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, select

from app.attempts.models import Attempt
from app.attempts.saved_answers import as_listed
from app.attempts.store import IS_OPEN, AttemptRow, load_attempt
from app.base.identity.actor import Actor, Role
from app.core.clock import now
from app.core.errors import NotFound
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.courses.classes.access import need_class
from app.courses.quizzes.papers import load_paper

OPEN_IDS = Prepared(
    select(Attempt.quiz_id, Attempt.id).where(Attempt.student_id == bindparam("student"), IS_OPEN)
)


@dataclass(slots=True)
class AttemptView:
    id: str
    quiz_id: str
    class_id: str
    state: str
    started_at: datetime
    deadline: datetime | None
    # A device's own clock may be wrong, so the time left is the deadline minus this.
    server_time: datetime
    answers: list[dict[str, Any]]
    submission_id: str | None
    questions: list[dict[str, Any]] | None = None


def need_attempt(db: Db, actor: Actor, attempt_id: str) -> AttemptRow:
    """A student's own attempt, or one in a class that the teacher or admin sees."""
    if attempt := load_attempt(db, attempt_id):
        if attempt.student_id == actor.id:
            return attempt
        with suppress(NotFound):
            if actor.role is not Role.STUDENT and need_class(db, actor, attempt.class_id):
                return attempt
    raise NotFound("attempt", attempt_id)


def open_attempt_ids(db: Db, student_id: str) -> dict[str, str]:
    """The student's open attempts, by quiz id."""
    return dict(db.run(OPEN_IDS, student=student_id))


def open_attempt(db: Db, student_id: str, quiz_id: str) -> AttemptRow | None:
    return load_attempt(db, open_attempt_ids(db, student_id).get(quiz_id))


def without_questions(attempt: AttemptRow) -> AttemptView:
    return AttemptView(
        id=attempt.id,
        quiz_id=attempt.quiz_id,
        class_id=attempt.class_id,
        state="submitted" if attempt.submission_id else "open",
        started_at=attempt.started_at,
        deadline=attempt.deadline,
        server_time=now(),
        answers=as_listed(attempt.answers),
        submission_id=attempt.submission_id,
    )


def with_questions(db: Db, attempt: AttemptRow) -> AttemptView:
    view = without_questions(attempt)
    view.questions = load_paper(db, attempt.paper_id).for_student(attempt.seed)
    return view
