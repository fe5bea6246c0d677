"""What is known so far about a submission."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam, func, select

from app.classes.access import may_open_submission, need_submission, sees_submission
from app.core.clock import now
from app.core.errors import NotFound
from app.core.paging import Page, matching, paginate
from app.core.prepared import Prepared, columns_of
from app.core.session import Db
from app.curriculum.models import Course
from app.curriculum.syllabus import load_syllabus
from app.identity.actor import Actor, Role
from app.learners.models import Diagnosis, MasteryChange, Recommendation
from app.quizzes.papers import load_paper
from app.quizzes.terms import Terms
from app.submissions.models import Answer, Submission
from app.workflows.models import Workflow
from app.workflows.states import Status
from engines.diagnosis import Gap
from engines.grading import Response
from engines.learner import MasteryUpdate

# Students poll for their results during a burst, so this is a hot path too.
SO_FAR = Prepared(
    select(*columns_of(Submission), Workflow.status.label("workflow_status"), Course.revision)
    .add_columns(MasteryChange.updates, Diagnosis.findings)
    .join_from(Submission, Workflow, Workflow.id == Submission.workflow_id)
    .join_from(Submission, Course, Course.id == Submission.course_id)
    .outerjoin_from(Submission, MasteryChange)
    .outerjoin_from(Submission, Diagnosis)
    .where(Submission.id == bindparam("id"))
)
GRADES = Prepared(
    select(Answer.question_id, Answer.score, Answer.feedback).filter_by(
        submission_id=bindparam("id")
    )
)
ADVICE = Prepared(
    select(*columns_of(Recommendation)).where(
        Recommendation.submission_id == bindparam("id"), Recommendation.kind.is_not(None)
    )
)
ATTEMPTS_USED = Prepared(
    select(func.max(Submission.attempt_number)).where(
        Submission.student_id == bindparam("student"), Submission.quiz_id == bindparam("quiz")
    )
)


@dataclass(slots=True)
class AnswerResult:
    question_id: str
    max_score: float
    response: Response | None
    # All null while the keys are withheld. An essay's score is null until it is marked.
    score: float | None = None
    is_correct: bool | None = None
    feedback: str | None = None
    key: dict[str, Any] | None = None


@dataclass(slots=True)
class Results:
    """The submission and the recommendation are rows that read like their models."""

    submission: Submission
    workflow_status: str
    keys_shown: bool
    answers: list[AnswerResult]
    mastery_updates: list[MasteryUpdate]
    gaps: list[Gap]
    recommendation: Recommendation | None


def results(db: Db, actor: Actor, submission_id: str) -> Results:
    row = next(iter(db.run(SO_FAR, id=submission_id)), None)
    if row is None:
        raise NotFound("submission", submission_id)
    if row.student_id != actor.id:
        need_submission(db, actor, submission_id)
    terms = load_syllabus(db, row.course_id, row.revision).quizzes[row.quiz_id]
    shown = actor.role is not Role.STUDENT or _shows_keys(db, terms, row)
    answers = [] if row.status == "submitted" else _answers(db, row, shown)
    advice = db.run(ADVICE, id=submission_id) if row.workflow_status == Status.COMPLETED else ()
    updates, gaps = row.updates or [], row.findings.gaps() if row.findings else []
    return Results(
        row, row.workflow_status, shown, answers, updates, gaps, next(iter(advice), None)
    )


def list_submissions(db: Db, actor: Actor, query: Mapping[str, Any]) -> Page[Submission]:
    names = ("student_id", "quiz_id", "class_id", "course_id", "status", "late")
    seen = may_open_submission if query.get("student_id") else sees_submission
    rows = select(Submission).where(seen(actor), *matching(Submission, query, *names))
    return paginate(db, rows, Submission.id, query, newest_first=True)


def _shows_keys(db: Db, terms: Terms, submission: Submission) -> bool:
    used = submission.attempt_number
    if terms.attempts_left(submission.student_id, used):
        used = db.run(ATTEMPTS_USED, student=submission.student_id, quiz=terms.id)[0][0] or used
    return terms.shows_keys(submission.class_id, submission.student_id, used, now())


def _answers(db: Db, submission: Submission, keys_shown: bool) -> list[AnswerResult]:
    paper = load_paper(db, submission.paper_id)
    answers = {
        id: AnswerResult(id, points, submission.responses.get(id))
        for id, points in paper.points.items()
    }
    if keys_shown:
        for id, score, feedback in db.run(GRADES, id=submission.id):
            answer = answers[id]
            answer.score, answer.feedback, answer.key = score, feedback, paper.questions[id].key()
            answer.is_correct = None if score is None else score >= answer.max_score
    return list(answers.values())
