"""What a teacher does to one submission: marking, overriding a score, accepting late work."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import func, select, true

from app.attempts import grading
from app.attempts.access import need_submission, sees_submission
from app.attempts.models import Mark, Submission
from app.attempts.scores.changes import watch_submission
from app.base.identity.actor import Actor
from app.base.identity.models import User
from app.core.clock import new_id
from app.core.errors import Conflict, Invalid, NotFound
from app.core.paging import Page, matching, paginate
from app.core.runtime import Db
from app.core.sql import constant, entries, in_list
from app.courses.classes.access import need_class
from app.courses.classes.register import select_student_ids
from app.courses.quizzes.papers import load_paper
from app.features.marking import rescoring
from engines.grading.essay import Essay
from engines.messages import Message


@dataclass(frozen=True)
class Unmarked:
    submission_id: str
    question_id: str
    quiz_id: str
    class_id: str
    course_id: str
    student_id: str
    student_name: str
    submitted_at: datetime
    passage: str | None
    question_text: str
    guidance: str | None
    answer_text: str | None
    max_score: float


def marking_queue(db: Db, actor: Actor, query: Mapping[str, Any]) -> Page[Unmarked]:
    """The answers that await marking, oldest first."""
    grades = entries(Submission.grades)
    question_id = grades.c.key.label("question_id")
    key = (Submission.id + "/" + grades.c.key).label("place")
    rows: Any = (
        select(Submission, question_id, User.name, key)
        .join_from(Submission, User)
        .join_from(Submission, grades, true())
        .where(Submission.status == constant("awaiting_marking"), sees_submission(actor))
        .where(grades.c.value["score"].as_float().is_(None))
        .where(*matching(Submission, query, "quiz_id", "class_id", "course_id", "student_id"))
    )
    if query.get("question_id") is not None:
        rows = rows.where(grades.c.key == query["question_id"])
    return paginate(db, rows, key, query).map(lambda row: _unmarked(db, *row[:3]))


def mark(
    db: Db,
    actor: Actor,
    submission_id: str,
    question_id: str,
    score: float | None,
    feedback: str | None = None,
) -> Mark:
    """Give a mark, or withdraw it with None, and update the learner in the same transaction."""
    need_submission(db, actor, submission_id)
    if not (steps := rescoring.hold(db, [submission_id])):
        problem = Message("not_graded", "This submission is not graded yet. Try again shortly.")
        raise Conflict(problem, code="not_graded")
    stored = grading.stored_grades(db, submission_id)
    graded = [rescoring.only(one, question_id, stored) for one in grading.grade(db, steps)]
    _check_mark(graded[0], question_id, score)
    last_id = db.scalar(select(func.max(Mark.id)).where(Mark.submission_id == submission_id))
    given = Mark(
        id=new_id("mark", after=last_id),
        submission_id=submission_id,
        question_id=question_id,
        score=score,
        max_score=graded[0].paper.points[question_id],
        previous_score=stored[question_id].score,
        feedback=feedback,
        marked_by=actor.id,
    )
    db.add(given)
    rescoring.rewrite(db, rescoring.with_marks(db, graded), steps)
    return given


def list_marks(db: Db, actor: Actor, submission_id: str, query: Mapping[str, Any]) -> Page[Mark]:
    need_submission(db, actor, submission_id)
    return paginate(db, select(Mark).filter_by(submission_id=submission_id), Mark.id, query)


def accept_late(db: Db, actor: Actor, submission_id: str, *, accepted: bool = True) -> Submission:
    submission = need_submission(db, actor, submission_id)
    if not submission.needs_acceptance:
        problem = Message("not_late", "This submission was handed in on time, and counts.")
        raise Conflict(problem, code="not_late")
    watch_submission(db, submission_id)
    submission.late_accepted = accepted
    return submission


def work_to_accept(
    db: Db, actor: Actor, class_id: str, query: Mapping[str, Any]
) -> Page[Submission]:
    """List the work that needs acceptance, also from a student's earlier class of the course."""
    course_id = need_class(db, actor, class_id).course_id
    rows = select(Submission).filter_by(course_id=course_id, needs_acceptance=True)
    rows = rows.where(in_list(Submission.student_id, select_student_ids(class_id)))
    return paginate(db, rows, Submission.id, query, newest_first=True)


def _check_mark(graded: grading.Graded, question_id: str, score: float | None) -> None:
    question = graded.paper.questions.get(question_id)
    if question is None:
        raise NotFound("question", question_id)
    if score is None:
        return
    if question.voided:
        problem = Message("voided", "The question is voided, so everyone has its points.")
        raise Conflict(problem, code="voided")
    if not 0 <= score <= graded.paper.points[question_id]:
        problem = Message("score_out_of_range", "Must be from 0 to {most:g}.")
        raise Invalid.field("score", problem.format(most=graded.paper.points[question_id]))


def _unmarked(db: Db, submission: Submission, question_id: str, student_name: str) -> Unmarked:
    paper = load_paper(db, submission.paper_id)
    question = paper.question_for(question_id, submission.seed)
    return Unmarked(
        submission_id=submission.id,
        question_id=question_id,
        quiz_id=submission.quiz_id,
        class_id=submission.class_id,
        course_id=submission.course_id,
        student_id=submission.student_id,
        student_name=student_name,
        submitted_at=submission.submitted_at,
        passage=question.passage,
        question_text=question.text,
        guidance=question.guidance if isinstance(question, Essay) else None,
        answer_text=submission.responses[question_id].answer_text,
        max_score=paper.points[question_id],
    )
