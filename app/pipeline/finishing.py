"""Ends attempts: when the student hands in, when their teacher does, or at the deadline.

Whoever ends an attempt holds its lock, so it becomes exactly one submission.
"""

import logging
from collections.abc import Iterable, Sequence
from datetime import datetime
from operator import itemgetter
from typing import Any

from sqlalchemy import select

from app.attempts.batching import student_batcher
from app.attempts.deadlines import overdue_attempts
from app.attempts.models import Submission
from app.attempts.saved_answers import merged, responses_of
from app.attempts.saving import SaveRequest, has_ended
from app.attempts.store import AttemptRow, lock_with_students
from app.attempts.submission_request import Receipt, SubmissionRequest
from app.core.batcher import Batcher
from app.core.clock import now
from app.core.collections import grouped
from app.core.database import is_outage
from app.core.errors import RequestError
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime, per_runtime
from app.core.sql import in_list
from app.courses.quizzes.papers import load_papers
from app.pipeline.new_submissions import Admission, NewSubmissions

log = logging.getLogger(__name__)

ENDED_AT_ONCE = 200


@per_runtime
def finish_batcher(runtime: Runtime) -> Batcher[SaveRequest, Receipt]:
    """Call it with a student's last answers, if any, outside any transaction."""
    return student_batcher(runtime, finish_all)


def finish_all(runtime: Runtime, requests: Sequence[SaveRequest]) -> list[Receipt | Exception]:
    errors: dict[int, Exception] = {}
    ending: dict[str, datetime] = {}
    with runtime.writing(requests[0].student.organization_id) as db:
        attempts = lock_with_students(db, {request.attempt_id for request in requests})
        papers = load_papers(db, (attempt.paper_id for attempt in attempts.values()))
        for index, request in enumerate(requests):
            try:
                attempt = request.own_attempt(attempts)
                if attempt.id not in ending and attempt.takes_answers(request.arrived_at):
                    attempts[attempt.id] = request.applied_to(attempt, papers[attempt.paper_id])
                else:
                    _require_nothing_new(request, attempt)
            except RequestError as error:
                errors[index] = error
            else:
                ending.setdefault(attempt.id, request.arrived_at)
        receipts = end_attempts(db, [(attempts[id], at) for id, at in ending.items()])
    return [errors.get(n) or receipts[request.attempt_id] for n, request in enumerate(requests)]


def hand_in_overdue(runtime: Runtime) -> None:
    """Beat's job. The deadlines are in the database, so none is missed while the server is down."""
    failed: list[str] = []
    while True:
        with runtime.reading(EVERY_ORGANIZATION) as db:
            overdue = overdue_attempts(db, at := now(), ENDED_AT_ONCE, without=failed)
        for organization_id, own in grouped(overdue, itemgetter(0)).items():
            failed += _try_to_hand_in(runtime, organization_id, [id for _, id in own], at)
        if len(overdue) < ENDED_AT_ONCE:
            return


def _try_to_hand_in(
    runtime: Runtime, organization_id: str, ids: list[str], at: datetime
) -> list[str]:
    """Returns the attempts that failed. A batch that fails is halved, so they delay no other."""
    try:
        end_if_overdue(runtime, organization_id, ids, at)
    except Exception as error:
        if is_outage(error):
            raise
        if len(ids) == 1:
            log.exception("Attempt %s could not be handed in, and will be tried again.", ids[0])
            return ids
        halves = ids[: len(ids) // 2], ids[len(ids) // 2 :]
        return [id for half in halves for id in _try_to_hand_in(runtime, organization_id, half, at)]
    return []


def end_if_overdue(runtime: Runtime, organization_id: str, ids: list[str], at: datetime) -> None:
    """The deadlines are read again under the lock, since a teacher may have added time."""
    with runtime.writing(organization_id) as db:
        attempts = lock_with_students(db, ids).values()
        end_attempts(db, [(one, at) for one in attempts if not one.takes_answers(at)])


def end_attempts(db: Db, ending: Sequence[tuple[AttemptRow, datetime]]) -> dict[str, Receipt]:
    """Hand in attempts that `lock_with_students` returned. Returns their receipts by attempt id.

    One that has ended already gets the receipt that it had.
    """
    receipts = _receipts_of(db, (attempt for attempt, _ in ending if attempt.submission_id))
    still_open = [
        (attempt, SubmissionRequest.ending(attempt, db.organization_id, at))
        for attempt, at in ending
        if not attempt.submission_id
    ]
    if still_open:
        load_papers(db, (attempt.paper_id for attempt, _ in still_open))  # In one statement.
        new = NewSubmissions(db, [request for _, request in still_open])
        for attempt, request in still_open:
            receipts[attempt.id] = new.add(request, Admission.of(db, attempt))
        new.store()
    return receipts


def _require_nothing_new(request: SaveRequest, ended: AttemptRow) -> None:
    """A repeat gets the first reply again. Other answers must not seem to have been taken."""
    with_these = merged(ended.answers, request.answers, request.arrived_at)
    if responses_of(with_these) != responses_of(ended.answers):
        raise has_ended(ended.submission_id)


def _receipts_of(db: Db, ended: Iterable[AttemptRow]) -> dict[str, Receipt]:
    if not (attempt_ids := {attempt.submission_id: attempt.id for attempt in ended}):
        return {}
    rows: Any = select(Submission.id, Submission.workflow_id, Submission.attempt_number)
    rows = rows.add_columns(Submission.arrived_late, Submission.locale)
    found = db.execute(rows.where(in_list(Submission.id, attempt_ids)))
    return {attempt_ids[row.id]: Receipt(*row) for row in found}
