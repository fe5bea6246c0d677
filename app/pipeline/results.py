"""What is known so far about a submission."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm.attributes import set_committed_value

from app.attempts.access import may_open_submission, need_submission, sees_submission
from app.attempts.marks import latest_marks
from app.attempts.models import IS_QUIZ_WORK, Grades, Submission
from app.attempts.withdrawals import withdrawn_ids
from app.base.identity.actor import Actor, Role
from app.base.workflows.models import Workflow
from app.base.workflows.states import Status
from app.core.batcher import Batcher
from app.core.changes import Changes, paginate_changes
from app.core.clock import now
from app.core.collections import grouped
from app.core.errors import NotFound
from app.core.paging import Page, matching
from app.core.prepared import Prepared, columns_of
from app.core.runtime import Db, Runtime, per_runtime
from app.core.sql import in_list
from app.courses.curriculum.models import Course
from app.courses.quizzes.papers import load_paper, load_papers
from app.courses.quizzes.policy import Disclosure
from app.courses.syllabus import load_syllabus, syllabus_of
from app.learners.models import Diagnosis, MasteryChange, Recommendation
from engines.diagnosis import Gap
from engines.grading import Response
from engines.learner import MasteryUpdate

SO_FAR = Prepared(
    select(*columns_of(Submission), Workflow.status.label("workflow_status"), Course.revision)
    .add_columns(MasteryChange.updates, Diagnosis.findings)
    .join_from(Submission, Workflow, Workflow.id == Submission.workflow_id)
    .join_from(Submission, Course, Course.id == Submission.course_id)
    .outerjoin_from(Submission, MasteryChange)
    .outerjoin_from(Submission, Diagnosis)
    .where(in_list(Submission.id, "ids"), IS_QUIZ_WORK)
)
RECOMMENDATIONS = Prepared(
    select(*columns_of(Recommendation)).where(
        in_list(Recommendation.submission_id, "ids"), Recommendation.kind.is_not(None)
    )
)

# Who asks, and for which submission.
Ask = tuple[Actor, str]


@dataclass(slots=True)
class AnswerResult:
    question_id: str
    type: str
    max_score: float
    response: Response | None
    # Null while the keys are withheld, except a teacher's own feedback after release.
    # An essay's score is null until it is marked.
    score: float | None = None
    is_correct: bool | None = None
    feedback: str | None = None
    key: dict[str, Any] | None = None


@dataclass(slots=True)
class Results:
    """The submission and the recommendation are plain rows with the attributes of their models."""

    submission: Submission
    workflow_status: str
    released: bool
    total_shown: bool
    keys_shown: bool
    answers: list[AnswerResult]
    mastery_updates: list[MasteryUpdate]
    gaps: list[Gap]
    recommendation: Recommendation | None


@dataclass(frozen=True, kw_only=True)
class SubmissionChanges(Changes[Submission]):
    withdrawn_ids: list[str]


def results(db: Db, actor: Actor, submission_id: str) -> Results:
    [found] = results_for(db, [(actor, submission_id)])
    if isinstance(found, NotFound):
        raise found
    return found


@per_runtime
def results_batcher(runtime: Runtime) -> Batcher[Ask, Results]:
    """A whole school polls when an exam ends, so polls that come together share statements."""

    def read_batch(asks: list[Ask]) -> list[Results | NotFound]:
        with runtime.reading(asks[0][0].organization_id) as db:
            return results_for(db, asks)

    return Batcher(read_batch, apart=lambda ask: ask[0].organization_id)


def results_for(db: Db, asks: Sequence[Ask]) -> list[Results | NotFound]:
    rows = {row.id: row for row in db.run(SO_FAR, ids=[id for _, id in asks])}
    views = [(id, _disclosure(db, actor, rows[id]) if id in rows else None) for actor, id in asks]
    done = [id for id, row in rows.items() if row.workflow_status == Status.COMPLETED]
    recommended = {r.submission_id: r for r in (db.run(RECOMMENDATIONS, ids=done) if done else ())}
    load_papers(db, (row.paper_id for row in rows.values()))  # In one statement.
    return [
        _results(db, rows[id], shown, _shown(db, actor, rows[id]), recommended.get(id))
        if shown
        else NotFound("submission", id)
        for (actor, _), (id, shown) in zip(asks, views, strict=True)
    ]


def list_submissions(db: Db, actor: Actor, query: Mapping[str, Any]) -> Page[Submission]:
    names: tuple[str, ...] = ("student_id", "quiz_id", "class_id", "course_id", "status")
    names += ("late", "needs_acceptance")
    seen = may_open_submission if query.get("student_id") else sees_submission
    rows = select(Submission).where(seen(actor), *matching(Submission, query, *names))
    page = paginate_changes(db, rows, Submission, query, newest_first=True)
    if actor.role is Role.STUDENT:
        _hide_held_totals(db, page.items)
    if isinstance(page, Changes):
        return SubmissionChanges(**vars(page), withdrawn_ids=withdrawn_ids(db, actor, query))
    return page


def _hide_held_totals(db: Db, submissions: list[Submission]) -> None:
    unreleased = [one for one in submissions if not one.released]
    for course_id, own in grouped(unreleased, attrgetter("course_id")).items():
        policies = syllabus_of(db, course_id).quizzes
        for one in own:
            if not policies[one.quiz_id].disclosure(one.released, now()).total:
                set_committed_value(one, "score", None)


def _disclosure(db: Db, actor: Actor, row: Any) -> Disclosure | None:
    """What this person may see of the submission. None if they may not open it."""
    if row.student_id != actor.id:
        try:
            need_submission(db, actor, row.id)
        except NotFound:
            return None
    policy = load_syllabus(db, row.course_id, row.revision).quizzes[row.quiz_id]
    shown = policy.disclosure(row.released, now())
    return shown if actor.role is Role.STUDENT else shown._replace(total=True, keys=True)


def _shown(db: Db, actor: Actor, row: Any) -> Grades:
    """The submission's grades. A student gets none for a question that an exam still holds."""
    grades: Grades = row.grades
    if not grades or actor.role is not Role.STUDENT:
        return grades
    syllabus = load_syllabus(db, row.course_id, row.revision)
    held = syllabus.sharing.keys_held_from(syllabus.quizzes[row.quiz_id], row.submitted_at, now())
    return {id: grade for id, grade in grades.items() if id not in held}


def _results(
    db: Db, row: Any, shown: Disclosure, grades: Grades, recommendation: Recommendation | None
) -> Results:
    answers = [] if row.status == "submitted" else _answers(db, row, grades if shown.keys else {})
    if shown.released and not shown.keys:
        _add_teacher_feedback(db, row.id, answers)
    return Results(
        submission=row._replace(score=row.score if shown.total else None, grades={}),
        workflow_status=row.workflow_status,
        released=shown.released,
        total_shown=shown.total,
        keys_shown=shown.keys,
        answers=answers,
        mastery_updates=row.updates or [],
        gaps=row.findings.gaps() if row.findings else [],
        recommendation=recommendation,
    )


def _add_teacher_feedback(db: Db, submission_id: str, answers: list[AnswerResult]) -> None:
    marks = latest_marks(db, [submission_id])
    for answer in answers:
        if mark := marks.get((submission_id, answer.question_id)):
            answer.feedback = mark.feedback


def _answers(db: Db, submission: Submission, grades: Grades) -> list[AnswerResult]:
    paper = load_paper(db, submission.paper_id).for_seed(submission.seed)
    answers = {
        id: AnswerResult(id, question.type, paper.points[id], submission.responses.get(id))
        for id, question in paper.questions.items()
    }
    for id, grade in grades.items():
        answer, score = answers[id], grade.score
        answer.score, answer.feedback, answer.key = score, grade.feedback, paper.questions[id].key()
        answer.is_correct = None if score is None else score >= answer.max_score
    return list(answers.values())
