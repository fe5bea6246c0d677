"""A sitting is a student's open attempt at a quiz, or else the one that they would start next."""

from dataclasses import dataclass

from sqlalchemy import bindparam, select

from app.attempts.models import Attempt, Submission
from app.attempts.progress import attempts_of
from app.attempts.quiz_access import QuizView, need_enrolment, paper_for, student_view
from app.attempts.starting import SEED_BITS
from app.attempts.store import AttemptRow, load_attempt
from app.attempts.views import open_attempt
from app.core.clock import now
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.courses.classes.access import enrolments
from app.courses.quizzes.papers import load_paper
from app.courses.syllabus import load_syllabus
from engines.seeds import random_below

ENDED_ATTEMPT = Prepared(
    select(Attempt.id).where(
        Attempt.submission_id
        == select(Submission.id)
        .where(Submission.student_id == bindparam("student"))
        .where(Submission.quiz_id == bindparam("quiz"))
        .where(Submission.attempt_number == bindparam("number"))
        .scalar_subquery()
    )
)


@dataclass(frozen=True)
class Sitting:
    # With its questions in the student's order, unless they show only once an attempt starts.
    quiz: QuizView
    number: int
    # The seed of those questions. An attempt that starts with it keeps them in the same order.
    seed: int | None = None
    attempt: AttemptRow | None = None


def get_sitting(db: Db, student_id: str, quiz_id: str) -> Sitting:
    """An open attempt can always be carried on, also if its quiz has been withdrawn."""
    used, at = attempts_of(db, student_id, [quiz_id])[quiz_id].used, now()
    if attempt := open_attempt(db, student_id, quiz_id):
        policy = load_syllabus(db, attempt.course_id, attempt.course_revision).quizzes[quiz_id]
        quiz = student_view(db, student_id, attempt.enrolment, policy, used, attempt.id)
        quiz = quiz.showing(load_paper(db, attempt.paper_id), attempt.seed)
        return Sitting(quiz, used + 1, attempt.seed, attempt)
    classes = enrolments(db, [student_id])[student_id]
    enrolment, policy = need_enrolment(db, student_id, classes, quiz_id, at)
    quiz = student_view(db, student_id, enrolment, policy, used, None)
    if quiz.attempt_required:
        return Sitting(quiz, used + 1)
    seed = random_below(2**SEED_BITS, used, f"{student_id}/{quiz_id}")
    return Sitting(quiz.showing(paper_for(db, enrolment, policy, seed, at), seed), used + 1, seed)


def ended_attempt(db: Db, student_id: str, quiz_id: str, number: int) -> AttemptRow | None:
    """None also if that submission was handed in whole, with no attempt."""
    found = db.run(ENDED_ATTEMPT, student=student_id, quiz=quiz_id, number=number)
    return load_attempt(db, found[0].id) if found else None
