"""Accepts work that is started, answered and finished in one request.

A receipt means that the submission and its workflow are committed.
"""

from collections.abc import Sequence
from dataclasses import replace

from app.attempts.batching import student_batcher
from app.attempts.progress import require_attempt_left
from app.attempts.quiz_access import need_enrolment, paper_for
from app.attempts.saved_answers import check_responses, merged
from app.attempts.starting import NO_QUESTIONS
from app.attempts.store import AttemptRow, lock_open_attempts
from app.attempts.submission_request import Receipt, SubmissionRequest
from app.core.batcher import Batcher
from app.core.errors import Conflict, RequestError
from app.core.logs import add_log_context
from app.core.runtime import Db, Runtime, per_runtime
from app.courses.classes.access import Enrolment, enrolments
from app.courses.quizzes.papers import load_paper
from app.courses.syllabus import load_syllabus
from app.pipeline.new_submissions import Admission, NewSubmissions
from engines.messages import Message

ATTEMPT_REQUIRED = Message(
    "attempt_required",
    "This quiz has a time limit or a different paper for each student. Start an attempt.",
)


def hand_in(runtime: Runtime, request: SubmissionRequest) -> Receipt:
    """Commit it together with other requests that arrive now. Call it outside any transaction."""
    receipt = intake_batcher(runtime)(request)
    add_log_context(workflow_id=receipt.workflow_id)
    return receipt


@per_runtime
def intake_batcher(runtime: Runtime) -> Batcher[SubmissionRequest, Receipt]:
    return student_batcher(runtime, accept)


def accept(runtime: Runtime, requests: Sequence[SubmissionRequest]) -> list[Receipt | Exception]:
    """A receipt or an error for each request. All the requests are from one organisation."""
    replies: list[Receipt | Exception] = []
    with runtime.writing(requests[0].student.organization_id) as db:
        # The students are locked, so that two tabs or a double click cannot both pass the checks.
        classes = enrolments(db, (request.student.id for request in requests), lock=True)
        new = NewSubmissions(db, requests)
        attempts = lock_open_attempts(db, new.history.in_progress)
        for request in requests:
            try:
                first = new.history.repeated_by(request)
                own = classes[request.student.id]
                replies.append(first.receipt if first else _add(db, new, request, own, attempts))
            except RequestError as error:
                replies.append(error)
        new.store()
    return replies


def _add(
    db: Db,
    new: NewSubmissions,
    request: SubmissionRequest,
    classes: list[Enrolment],
    open_attempts: dict[tuple[str, str], AttemptRow],
) -> Receipt:
    """If the student has an attempt open, this ends it, and keeps the answers that it holds."""
    key, at = (request.student.id, request.quiz_id), request.arrived_at
    if key in open_attempts and not open_attempts[key].takes_answers(at):
        # Beat has yet to end it. What it holds was on time, so it stays apart from this request.
        overdue = open_attempts.pop(key)
        saved = SubmissionRequest.ending(overdue, db.organization_id, at)
        new.add(saved, Admission.of(db, overdue))
    admission = _admit(db, request, classes)
    if attempt := open_attempts.get(key):
        request = _checked(db, request, Admission.of(db, attempt))
        attempt = attempt._replace(answers=merged(attempt.answers, request.answers, at))
        del open_attempts[key]
        return new.add(request.as_end_of(attempt), Admission.of(db, attempt))
    request = _checked(db, request, admission)
    require_attempt_left(admission.policy, request.student.id, new.history.attempts(request).used)
    return new.add(request, admission)


def _admit(db: Db, request: SubmissionRequest, classes: list[Enrolment]) -> Admission:
    student_id, at = request.student.id, request.arrived_at
    enrolment, policy = need_enrolment(
        db, student_id, classes, request.quiz_id, at, request.class_id
    )
    if load_syllabus(db, enrolment.course_id, enrolment.course_revision).requires_attempt(policy):
        raise Conflict(ATTEMPT_REQUIRED, code="attempt_required")
    return Admission(enrolment, policy, paper_for(db, enrolment, policy, 0, at))


def _checked(db: Db, request: SubmissionRequest, admission: Admission) -> SubmissionRequest:
    """Without the answers to questions that an exam has taken since the student read the quiz."""
    _, policy, paper, attempt = admission
    if paper.id != policy.paper_id:
        if not paper.questions:
            raise Conflict(NO_QUESTIONS, code="no_questions")
        held = load_paper(db, policy.paper_id).questions.keys() - paper.questions
        responses = {id: given for id, given in request.responses.items() if id not in held}
        request = replace(request, responses=responses)
    check_responses(request.responses, paper, attempt.seed if attempt else None)
    return request
