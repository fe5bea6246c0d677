"""A student's earlier attempts: how many there were, and whether this one only repeats one."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import select, union_all
from sqlalchemy.orm import aliased

from app.attempts.models import Submission
from app.attempts.settings import IntakeSettings
from app.attempts.submission_request import Receipt, SubmissionRequest
from app.core.errors import Conflict
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.core.sql import in_list, listed
from engines.messages import Message


class Earlier(NamedTuple):
    id: str
    workflow_id: str
    attempt_number: int
    late: bool
    locale: str
    student_id: str
    quiz_id: str
    paper_id: str
    idempotency_key: str | None
    sitting: str
    digest: str
    submitted_at: datetime
    released: bool
    keys_shown: bool

    @property
    def receipt(self) -> Receipt:
        return Receipt(self.id, self.workflow_id, self.attempt_number, self.late, self.locale)


def _that_matter() -> Any:
    """For each hand-in, the latest work: of all, of this quiz, of this sitting and of this key."""
    student, quiz, sitting, key = listed("handins", 4)
    one = aliased(Submission)
    own = select(one.id).where(one.student_id == student).limit(1)
    attempts = own.where(one.quiz_id == quiz).order_by(one.attempt_number.desc())
    wanted = (
        own.order_by(one.id.desc()),
        attempts,
        attempts.where(one.sitting == sitting),
        own.where(one.idempotency_key == key),
    )
    ids = union_all(*(select(q.scalar_subquery()).where(student.is_not(None)) for q in wanted))
    columns = [getattr(Submission, name) for name in Earlier._fields]
    return select(*columns).where(in_list(Submission.id, ids)).order_by(Submission.attempt_number)


THAT_MATTER = Prepared(_that_matter())


class History:
    """True for as long as the students' rows stay locked."""

    def __init__(self, db: Db, handins: Sequence[SubmissionRequest]) -> None:
        self._window = db.settings.of(IntakeSettings).repeat_seconds
        self._latest: dict[tuple[str, str], Earlier] = {}
        self._by_sitting: dict[tuple[str, str, str], Earlier] = {}
        self._by_key: dict[tuple[str, str | None], Earlier] = {}
        self._last_ids: dict[str, str] = {}
        wanted = [(h.student.id, h.quiz_id, h.sitting, h.idempotency_key) for h in handins]
        for row in db.run(THAT_MATTER, handins=wanted):
            self.add(Earlier(*row))

    def add(self, attempt: Earlier) -> None:
        self._latest[attempt.student_id, attempt.quiz_id] = attempt
        self._by_sitting[attempt.student_id, attempt.quiz_id, attempt.sitting] = attempt
        self._by_key[attempt.student_id, attempt.idempotency_key] = attempt
        last_id = self._last_ids.get(attempt.student_id, "")
        self._last_ids[attempt.student_id] = max(last_id, attempt.id)

    def last_id(self, student_id: str) -> str | None:
        return self._last_ids.get(student_id)

    def latest(self, handin: SubmissionRequest) -> Earlier | None:
        return self._latest.get((handin.student.id, handin.quiz_id))

    def repeated_by(self, handin: SubmissionRequest) -> Earlier | None:
        if handin.idempotency_key:
            first = self._by_key.get((handin.student.id, handin.idempotency_key))
        else:
            first = self._by_sitting.get((handin.student.id, handin.quiz_id, handin.sitting))
        if first is None:
            return None
        if first.digest != handin.digest:
            problem = Message(
                "different_answers", "This attempt was already handed in, with other answers."
            )
            raise Conflict(problem, {"submission_id": first.id}, code="different_answers")
        is_named = handin.idempotency_key or handin.started_at
        seconds = abs((handin.arrived_at - first.submitted_at).total_seconds())
        return first if is_named or seconds <= self._window else None
