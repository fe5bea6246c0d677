"""Starts attempts. That fixes a student's paper, the order of its questions, and their deadline."""

import secrets
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from app.attempts.batching import student_batcher
from app.attempts.models import Attempt
from app.attempts.progress import attempts_used, require_attempt_left
from app.attempts.quiz_access import need_enrolment, paper_for
from app.attempts.release import changing_policies
from app.attempts.start_lock import hold_policies
from app.attempts.store import STORED_FIELDS, AttemptRow, lock_open_attempts
from app.base.identity.actor import Actor
from app.core.batcher import Batcher
from app.core.clock import new_id
from app.core.errors import Conflict, RequestError
from app.core.runtime import Db, Runtime, per_runtime
from app.courses.classes.access import Enrolment, enrolments
from app.courses.curriculum.editing import editing
from app.courses.quizzes.models import Quiz
from app.courses.quizzes.papers import Paper, load_papers, store_papers
from app.courses.quizzes.policy import QuizPolicy
from engines.messages import Message

# As many bits as a JSON number holds exactly, since a student's data is exported as JSON.
SEED_BITS = 53
CLOSED = Message("quiz_closed", "The quiz has closed. Ask your teacher for an extension.")
HANDED_IN = Message("attempt_already_handed_in", "This attempt was already handed in.")
NO_QUESTIONS = Message("quiz_has_no_questions", "The quiz has no questions to ask now.")


class StartRequest(NamedTuple):
    student: Actor
    quiz_id: str
    class_id: str | None
    arrived_at: datetime
    # Which of the student's attempts is meant, so that a page left open starts no further one.
    number: int | None = None
    # The seed of the questions that the student is looking at already, if any.
    seed: int | None = None


class Started(NamedTuple):
    attempt: AttemptRow
    # False if the student already had this attempt open.
    is_new: bool


@per_runtime
def start_batcher(runtime: Runtime) -> Batcher[StartRequest, Started]:
    """Call it with one request, outside any transaction."""
    return student_batcher(runtime, start_all)


def start_all(runtime: Runtime, requests: Sequence[StartRequest]) -> list[Started | Exception]:
    organization_id = requests[0].student.organization_id
    with runtime.writing(organization_id) as db:
        batch = _Batch(db, requests)
        replies = [batch.start(request) for request in requests]
        if not batch.never_attempted:
            batch.store()
            return replies
    # A course is locked before its students, so this needs a transaction of its own.
    for quiz in batch.never_attempted.values():
        with runtime.writing(organization_id) as db:
            _record_first_attempt(db, quiz)
    return start_all(runtime, requests)


def _record_first_attempt(db: Db, quiz: QuizPolicy) -> None:
    with editing(db, quiz.course_id), changing_policies(db, [quiz.id]):
        db.update_many(Quiz, [{"id": quiz.id, "has_attempts": True}])


class _Batch:
    """Requests that share one transaction. Its students are locked, so two tabs get one attempt."""

    def __init__(self, db: Db, requests: Sequence[StartRequest]) -> None:
        student_ids = {request.student.id for request in requests}
        self._db = db
        hold_policies(db, (request.quiz_id for request in requests))
        self._classes = enrolments(db, student_ids, lock=True)
        self._open = lock_open_attempts(db, student_ids)
        self._used = attempts_used(db, student_ids, {request.quiz_id for request in requests})
        self._new: list[tuple[AttemptRow, Paper]] = []
        self.never_attempted: dict[str, QuizPolicy] = {}

    def start(self, request: StartRequest) -> Started | Exception:
        student, quiz_id, class_id, at, number, _ = request
        if number not in (None, self._used.get((student.id, quiz_id), 0) + 1):
            return Conflict(HANDED_IN)
        if attempt := self._open.get((student.id, quiz_id)):
            return Started(attempt, is_new=False)
        try:
            classes = self._classes[student.id]
            enrolment, quiz = need_enrolment(self._db, student.id, classes, quiz_id, at, class_id)
            attempt = self._open[student.id, quiz_id] = self._add(request, enrolment, quiz)
        except RequestError as error:
            return error
        if not quiz.has_attempts:
            self.never_attempted[quiz.id] = quiz
        return Started(attempt, is_new=True)

    def store(self) -> None:
        papers = {paper.id: paper for _, paper in self._new}
        store_papers(self._db, (paper.row for paper in papers.values()))
        load_papers.keep(self._db, papers)
        rows = [dict(zip(STORED_FIELDS, attempt, strict=False)) for attempt, _ in self._new]
        self._db.insert_many(Attempt, rows)

    def _add(self, request: StartRequest, enrolment: Enrolment, quiz: QuizPolicy) -> AttemptRow:
        student_id, at = request.student.id, request.arrived_at
        require_attempt_left(quiz, student_id, self._used.get((student_id, quiz.id), 0))
        if quiz.time_limit_seconds and quiz.window(enrolment.class_id, student_id).has_closed(at):
            raise Conflict(CLOSED, code="closed")
        seed = secrets.randbits(SEED_BITS) if request.seed is None else request.seed
        paper = paper_for(self._db, enrolment, quiz, seed, at)
        if not paper.questions:
            raise Conflict(NO_QUESTIONS, code="no_questions")
        attempt = AttemptRow(
            id=new_id("att"),
            student_id=student_id,
            quiz_id=quiz.id,
            class_id=enrolment.class_id,
            course_id=enrolment.course_id,
            locale=enrolment.locale,
            paper_id=paper.id,
            seed=seed,
            answers={},
            started_at=at,
            deadline=quiz.deadline(enrolment.class_id, student_id, at),
            submission_id=None,
            keys_seen_at=None,
            course_revision=enrolment.course_revision,
        )
        self._new.append((attempt, paper))
        return attempt
