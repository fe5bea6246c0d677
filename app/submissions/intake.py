"""Accepts hand-ins. A receipt means that the submission and its workflow are committed."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from app.classes.access import Enrolment, enrolments
from app.core.clock import new_id, now
from app.core.collections import grouped
from app.core.errors import Conflict, NotFound, Refusal
from app.core.runtime import Runtime
from app.core.session import Db
from app.quizzes.papers import load_paper
from app.quizzes.service import require_opened, way_in
from app.submissions.handin import HandIn, Receipt
from app.submissions.models import Submission
from app.submissions.repeats import Earlier, History
from app.submissions.steps import POST_QUIZ
from app.workflows.service import start_many
from engines.evidence import EvidenceRules

TICK = timedelta(microseconds=1)


def accept(runtime: Runtime, handins: Sequence[HandIn]) -> list[Receipt | Exception]:
    """A receipt or a refusal for each. However many they are, the statements are as few."""
    replies: dict[int, Receipt | Exception] = {}
    for organization_id, group in grouped(handins, lambda h: h.student.organization_id).items():
        with runtime.writing(organization_id) as db:
            replies |= zip(map(id, group), _accept(db, group), strict=True)
    return [replies[id(handin)] for handin in handins]


def _accept(db: Db, handins: Sequence[HandIn]) -> list[Receipt | Exception]:
    # Locking the students makes two tabs, or a double click, take turns.
    classes = enrolments(db, (handin.student.id for handin in handins), lock=True)
    history = History(db, handins)
    replies: list[Receipt | Exception] = []
    rows, at = [], now()
    for handin in handins:
        at += TICK
        try:
            if not (attempt := history.repeated_by(handin, at)):
                row = _admit(db, handin, classes[handin.student.id], history.latest(handin), at)
                rows.append(row)
                history.add(attempt := Earlier(*map(row.__getitem__, Earlier._fields)))
            replies.append(attempt.receipt)
        except Refusal as refusal:
            replies.append(refusal)
    db.insert_many(Submission, rows)
    workflows = [{"id": row["workflow_id"], "trigger_id": row["id"]} for row in rows]
    start_many(db, POST_QUIZ, "submission", workflows)
    return replies


def _admit(
    db: Db, handin: HandIn, classes: list[Enrolment], last: Earlier | None, at: datetime
) -> dict[str, Any]:
    """The submission's row, if the student may hand this in now."""
    student_id, used = handin.student.id, last.attempt_number if last else 0
    if handin.class_id and not (classes := [c for c in classes if c.class_id == handin.class_id]):
        raise NotFound("class", handin.class_id)
    enrolment, terms = way_in(db, student_id, classes, handin.quiz_id)
    require_opened(terms, enrolment.class_id, student_id, at)
    paper = load_paper(db, terms.paper_id)
    handin.check_against(paper)
    if terms.attempts_left(student_id, used) == 0:
        raise Conflict(f"All {used} attempt(s) at this quiz are used.", code="attempts_used_up")
    memory = timedelta(hours=db.settings.of(EvidenceRules).repeat_window_hours)
    late = terms.window(enrolment.class_id, student_id).has_closed(at)
    return {
        "id": new_id("sub", at),
        "workflow_id": new_id(POST_QUIZ.id_prefix, at),
        "student_id": student_id,
        "quiz_id": handin.quiz_id,
        "class_id": enrolment.class_id,
        "course_id": enrolment.course_id,
        "attempt_number": used + 1,
        "responses": handin.responses,
        "seconds_spent": handin.seconds_spent or None,
        "locale": enrolment.locale,
        "paper_id": paper.id,
        "met_paper_id": last.paper_id if last and at - last.submitted_at < memory else None,
        "idempotency_key": handin.idempotency_key,
        "sitting": handin.sitting,
        "digest": handin.digest,
        "max_score": paper.max_score,
        "late": late,
        "after_keys_shown": terms.comes_after_keys(enrolment.class_id, student_id, used, at),
        "started_at": handin.started_at,
        "submitted_at": at,
    }
