"""Accepts hand-ins. A receipt means that the submission and its workflow are committed."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from app.attempts.models import Submission
from app.attempts.quiz_access import need_course_enrolment, need_enrolment
from app.attempts.repeats import Earlier, History
from app.attempts.standing import Arrival, standing_of
from app.attempts.submission_request import Receipt, SubmissionRequest
from app.base.workflows.service import start_many
from app.core.clock import new_id, now
from app.core.collections import grouped
from app.core.errors import Conflict, NotFound, RequestError
from app.core.runtime import Db, Runtime
from app.courses.classes.access import Enrolment, enrolments
from app.courses.quizzes.papers import load_paper
from app.courses.quizzes.policy import QuizPolicy
from app.pipeline.steps import MAY_RELEASE, POST_QUIZ
from engines.evidence import EvidenceRules
from engines.messages import Message

TICK = timedelta(microseconds=1)

Row = dict[str, Any]


def accept(runtime: Runtime, handins: Sequence[SubmissionRequest]) -> list[Receipt | Exception]:
    """A receipt or a refusal for each. However many they are, the statements are as few."""
    replies: dict[int, Receipt | Exception] = {}
    for organization_id, group in grouped(handins, lambda h: h.student.organization_id).items():
        with runtime.writing(organization_id) as db:
            replies |= zip(map(id, group), _accept(db, group), strict=True)
    return [replies[id(handin)] for handin in handins]


def _accept(db: Db, handins: Sequence[SubmissionRequest]) -> list[Receipt | Exception]:
    # Locking the students makes two tabs, or a double click, take turns.
    classes = enrolments(db, (handin.student.id for handin in handins), lock=True)
    history = History(db, handins)
    replies: list[Receipt | Exception] = []
    rows, workflows, at = [], [], now()
    for handin in handins:
        at += TICK
        try:
            if not (attempt := history.repeated_by(handin)):
                enrolment, policy = _admit(db, handin, classes[handin.student.id])
                row = _submission(db, handin, enrolment, policy, history, at)
                rows.append(row)
                workflows.append(_workflow(row, policy, at))
                history.add(attempt := Earlier(*map(row.__getitem__, Earlier._fields)))
            replies.append(attempt.receipt)
        except RequestError as refusal:
            replies.append(refusal)
    db.insert_many(Submission, rows)
    start_many(db, POST_QUIZ, "submission", workflows)
    return replies


def _admit(
    db: Db, handin: SubmissionRequest, classes: list[Enrolment]
) -> tuple[Enrolment, QuizPolicy]:
    if handin.class_id and not (classes := [c for c in classes if c.class_id == handin.class_id]):
        raise NotFound("class", handin.class_id)
    if handin.withdrawn_paper_id:
        return need_course_enrolment(db, classes, handin.quiz_id)
    return need_enrolment(db, handin.student.id, classes, handin.quiz_id, handin.arrived_at)


def _submission(
    db: Db,
    handin: SubmissionRequest,
    enrolment: Enrolment,
    policy: QuizPolicy,
    history: History,
    at: datetime,
) -> Row:
    """The submission's row, if the answers fit the paper and the student has an attempt left."""
    last = history.latest(handin)
    used = last.attempt_number if last else 0
    paper = load_paper(db, handin.withdrawn_paper_id or policy.paper_id)
    handin.check_against(paper)
    if policy.attempts_left(handin.student.id, used) == 0:
        problem = Message("attempts_used_up", "All {used} attempt(s) at this quiz are used.")
        raise Conflict(problem.format(used=used), code="attempts_used_up")
    arrival = _arrival(handin, enrolment.class_id, policy, last, at)
    memory = timedelta(hours=db.settings.of(EvidenceRules).repeat_window_hours)
    return {
        "id": new_id("sub", at, after=history.last_id(handin.student.id)),
        "workflow_id": new_id(POST_QUIZ.id_prefix, at),
        "quiz_id": handin.quiz_id,
        "course_id": enrolment.course_id,
        "responses": handin.responses,
        "seconds_spent": handin.seconds_spent or None,
        "locale": enrolment.locale,
        "paper_id": paper.id,
        "met_paper_id": last.paper_id if last and at - last.submitted_at < memory else None,
        "idempotency_key": handin.idempotency_key,
        "sitting": handin.sitting,
        "digest": handin.digest,
        "max_score": paper.max_score,
        "started_at": handin.started_at,
        **arrival._asdict(),
        **standing_of(arrival, policy, at)._asdict(),
    }


def _arrival(
    handin: SubmissionRequest, class_id: str, policy: QuizPolicy, last: Earlier | None, at: datetime
) -> Arrival:
    """Judged by when the request came, so that waiting for the database makes nobody late."""
    arrived_at = handin.arrived_at
    has_seen_keys = last is not None and (
        last.keys_shown or policy.disclosure(last.released, arrived_at).keys
    )
    return Arrival(
        student_id=handin.student.id,
        class_id=class_id,
        attempt_number=last.attempt_number + 1 if last else 1,
        submitted_at=arrived_at,
        arrived_late=policy.window(class_id, handin.student.id).has_closed(arrived_at),
        after_keys_shown=policy.comes_after_keys(has_seen_keys, arrived_at, now=at),
    )


def _workflow(submission: Row, policy: QuizPolicy, at: datetime) -> Row:
    """If release may be waiting for this student alone, the first step is told to check."""
    is_last = policy.attempts_left(submission["student_id"], submission["attempt_number"]) == 0
    input = {MAY_RELEASE: policy.id} if is_last and policy.waits_for_students(at) else None
    return {"id": submission["workflow_id"], "trigger_id": submission["id"], "input_data": input}
