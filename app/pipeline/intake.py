"""Accepts submissions. A receipt means that the submission and its workflow are committed."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from operator import attrgetter
from typing import Any

from app.attempts.models import Submission
from app.attempts.progress import Attempts
from app.attempts.quiz_access import need_course_enrolment, need_enrolment
from app.attempts.repeats import EarlierAttempt, History
from app.attempts.standing import Arrival, Standing, standing_of
from app.attempts.submission_request import Receipt, SubmissionRequest
from app.base.workflows.service import start_many
from app.base.workflows.states import BY_SUBMISSION
from app.core.batcher import Batcher
from app.core.clock import new_id, now
from app.core.errors import Conflict, NotFound, RequestError
from app.core.logs import add_log_context
from app.core.runtime import Db, Runtime, per_runtime
from app.courses.classes.access import Enrolment, enrolments
from app.courses.quizzes.papers import load_paper
from app.courses.quizzes.policy import QuizPolicy
from app.pipeline.steps import MAY_RELEASE, POST_QUIZ
from engines.evidence import EvidenceRules
from engines.messages import Message

TICK = timedelta(microseconds=1)

Row = dict[str, Any]


def hand_in(runtime: Runtime, request: SubmissionRequest) -> Receipt:
    """Commit it together with other requests that arrive now. Call it outside any transaction."""
    receipt = intake_batcher(runtime)(request)
    add_log_context(workflow_id=receipt.workflow_id)
    return receipt


@per_runtime
def intake_batcher(runtime: Runtime) -> Batcher[SubmissionRequest, Receipt]:
    return Batcher(
        partial(accept, runtime), apart=attrgetter("student.organization_id"), pause=0.015
    )


def accept(runtime: Runtime, requests: Sequence[SubmissionRequest]) -> list[Receipt | Exception]:
    """A receipt or an error for each request. All the requests are from one organisation."""
    replies: list[Receipt | Exception] = []
    with runtime.writing(requests[0].student.organization_id) as db:
        # The students are locked, so that two tabs or a double click cannot both pass the checks.
        classes = enrolments(db, (request.student.id for request in requests), lock=True)
        history = History(db, requests)
        rows, workflows, at = [], [], now()
        for request in requests:
            at += TICK
            try:
                if not (attempt := history.repeated_by(request)):
                    enrolment, policy = _admit(db, request, classes[request.student.id])
                    rows.append(row := _submission(db, request, enrolment, policy, history, at))
                    workflows.append(_workflow(row, policy, at))
                    history.add(attempt := EarlierAttempt.of(row))
                replies.append(attempt.receipt)
            except RequestError as error:
                replies.append(error)
        db.insert_many(Submission, rows)
        start_many(db, POST_QUIZ, BY_SUBMISSION, workflows)
    return replies


def _admit(
    db: Db, request: SubmissionRequest, classes: list[Enrolment]
) -> tuple[Enrolment, QuizPolicy]:
    if request.class_id and not (classes := [c for c in classes if c.class_id == request.class_id]):
        raise NotFound("class", request.class_id)
    if request.withdrawn_paper_id:
        return need_course_enrolment(db, classes, request.quiz_id)
    return need_enrolment(db, request.student.id, classes, request.quiz_id, request.arrived_at)


def _submission(
    db: Db,
    request: SubmissionRequest,
    enrolment: Enrolment,
    policy: QuizPolicy,
    history: History,
    at: datetime,
) -> Row:
    """The submission's row, if the answers fit the paper and the student has an attempt left."""
    last, attempts = history.latest(request), history.attempts(request)
    paper = load_paper(db, request.withdrawn_paper_id or policy.paper_id)
    request.check_against(paper)
    if policy.attempts_left(request.student.id, attempts.used) == 0:
        problem = Message("attempts_used_up", "All {used} attempt(s) at this quiz are used.")
        raise Conflict(problem.format(used=attempts.used), code="attempts_used_up")
    arrival = _arrival(request, enrolment.class_id, policy, attempts, at)
    memory = timedelta(hours=db.settings.of(EvidenceRules).repeat_window_hours)
    return {
        "id": new_id("sub", at, after=history.last_id(request.student.id)),
        "workflow_id": new_id(POST_QUIZ.id_prefix, at),
        "quiz_id": request.quiz_id,
        "course_id": enrolment.course_id,
        "responses": request.responses,
        "seconds_spent": request.seconds_spent or None,
        "locale": enrolment.locale,
        "paper_id": paper.id,
        "met_paper_id": last.paper_id if last and at - last.submitted_at < memory else None,
        "idempotency_key": request.idempotency_key,
        "sitting": request.attempt_key,
        "digest": request.digest,
        "max_score": paper.max_score,
        "started_at": request.started_at,
        **arrival._asdict(),
        **standing_of(arrival, policy, at, Standing(late=arrival.arrived_late))._asdict(),
    }


def _arrival(
    request: SubmissionRequest, class_id: str, policy: QuizPolicy, attempts: Attempts, at: datetime
) -> Arrival:
    """Uses the time when the request came, so that waiting for the database makes nobody late."""
    arrived_at = request.arrived_at
    has_seen_keys = attempts.have_shown_keys(policy, arrived_at)
    return Arrival(
        student_id=request.student.id,
        class_id=class_id,
        attempt_number=attempts.used + 1,
        submitted_at=arrived_at,
        arrived_late=policy.window(class_id, request.student.id).has_closed(arrived_at),
        after_keys_shown=policy.comes_after_keys(has_seen_keys, arrived_at, now=at),
    )


def _workflow(submission: Row, policy: QuizPolicy, at: datetime) -> Row:
    """If release may be waiting for this student alone, the first step is told to check."""
    is_last = policy.attempts_left(submission["student_id"], submission["attempt_number"]) == 0
    input = {MAY_RELEASE: policy.id} if is_last and policy.waits_for_students(at) else None
    return {"id": submission["workflow_id"], "trigger_id": submission["id"], "input_data": input}
