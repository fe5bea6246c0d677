"""Saves answers in an open attempt. A reply means that they are committed."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from app.attempts.batching import student_batcher
from app.attempts.models import Attempt
from app.attempts.saved_answers import Given, check_responses, merged, responses_in
from app.attempts.store import AttemptRow, load_attempts
from app.base.identity.actor import Actor
from app.core.batcher import READ_PATIENCE, Batcher
from app.core.errors import Conflict, NotFound, RequestError
from app.core.runtime import Runtime, per_runtime
from app.courses.quizzes.papers import Paper, load_papers
from engines.messages import Message

ENDED = Message("attempt_ended", "The attempt has ended, so these answers were not saved.")


class SaveRequest(NamedTuple):
    student: Actor
    attempt_id: str
    answers: Given
    arrived_at: datetime

    def own_attempt(self, attempts: Mapping[str, AttemptRow]) -> AttemptRow:
        attempt = attempts.get(self.attempt_id)
        if attempt is None or attempt.student_id != self.student.id:
            raise NotFound("attempt", self.attempt_id)
        return attempt

    def applied_to(self, attempt: AttemptRow, paper: Paper) -> AttemptRow:
        check_responses(responses_in(self.answers), paper, attempt.seed)
        return attempt._replace(answers=merged(attempt.answers, self.answers, self.arrived_at))


@per_runtime
def save_batcher(runtime: Runtime) -> Batcher[SaveRequest, AttemptRow]:
    """Call it with one request, outside any transaction."""
    return student_batcher(runtime, save_all)


def save_all(runtime: Runtime, requests: Sequence[SaveRequest]) -> list[AttemptRow | Exception]:
    """The attempts are locked, so whoever ends one sees every save that got its reply."""
    replies: list[AttemptRow | Exception] = []
    changed = {}
    with runtime.writing(requests[0].student.organization_id) as db:
        attempts = load_attempts(db, (request.attempt_id for request in requests), lock=True)
        papers = load_papers(db, (attempt.paper_id for attempt in attempts.values()))
        for request in requests:
            try:
                attempt = request.own_attempt(attempts)
                if not attempt.takes_answers(request.arrived_at):
                    raise has_ended(attempt.submission_id)
                attempt = request.applied_to(attempt, papers[attempt.paper_id])
            except RequestError as error:
                replies.append(error)
            else:
                attempts[attempt.id], changed[attempt.id] = attempt, attempt.answers
                replies.append(attempt)
        db.update_many(Attempt, [{"id": id, "answers": saved} for id, saved in changed.items()])
    return replies


@per_runtime
def attempt_reader(runtime: Runtime) -> Batcher[SaveRequest, tuple[AttemptRow, Paper]]:
    """For a caller that needs the attempt's questions before it can read the answers to save."""
    return student_batcher(runtime, _read_all, READ_PATIENCE)


def _read_all(
    runtime: Runtime, requests: Sequence[SaveRequest]
) -> list[tuple[AttemptRow, Paper] | Exception]:
    with runtime.reading(requests[0].student.organization_id) as db:
        attempts = load_attempts(db, (request.attempt_id for request in requests))
        papers = load_papers(db, (attempt.paper_id for attempt in attempts.values()))
    replies: list[tuple[AttemptRow, Paper] | Exception] = []
    for request in requests:
        try:
            attempt = request.own_attempt(attempts)
            replies.append((attempt, papers[attempt.paper_id]))
        except NotFound as error:
            replies.append(error)
    return replies


def has_ended(submission_id: str | None) -> Conflict:
    return Conflict(ENDED, {"submission_id": submission_id}, code="attempt_ended")
