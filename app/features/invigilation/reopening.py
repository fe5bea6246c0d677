"""Gives a student back an attempt that was handed in, with its paper and its answers.

Its submission is deleted, with all that followed from it, so no attempt is used up. Locks are
taken in the usual order: the workflow, the course, the student, the attempt, the learner.
"""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import delete

from app.attempts.deadlines import add_time
from app.attempts.marks import latest_marks
from app.attempts.models import Attempt, Submission
from app.attempts.progress import attempts_used
from app.attempts.scores.changes import watch_submission
from app.attempts.store import lock_with_students
from app.attempts.views import open_attempt_ids
from app.attempts.withdrawals import record_withdrawal
from app.base.identity.actor import Actor
from app.base.webhooks.outbox import emit
from app.base.workflows.definition import Step
from app.base.workflows.models import Workflow
from app.core.clock import now
from app.core.errors import Conflict
from app.core.runtime import Db
from app.courses.curriculum.models import Course
from app.courses.quizzes.policy import QuizPolicy
from app.courses.syllabus import load_syllabus
from app.features.invigilation.service import need_students_attempt
from app.features.marking import rescoring
from app.learners.mastery import replay
from app.learners.store import Learner, load_learners, save_states
from app.pipeline.notices import notices
from app.pipeline.steps import MASTERY, RECOMMEND
from engines.messages import Message

IS_OPEN = Message("attempt_is_open", "This attempt is open already.")
NOT_LATEST = Message("attempt_not_latest", "Only a student's latest attempt can be reopened.")
NOT_SET = Message("reopen_quiz_not_set", "The quiz is no longer set for this student's class.")
HAS_MARKS = Message(
    "reopen_has_marks",
    "A teacher has marked {count} answer(s) of this attempt. Reopening discards those marks, so "
    "confirm that first.",
)


def reopen(
    db: Db, actor: Actor, attempt_id: str, minutes: int, *, discard_marks: bool = False
) -> None:
    """The student gets the time that they had left, if the deadline is still ahead, and more."""
    attempt = need_students_attempt(db, actor, attempt_id)
    if not (submission_id := attempt.submission_id):
        raise Conflict(IS_OPEN, code="attempt_open")
    finished = rescoring.hold(db, [submission_id]).get(submission_id, ())
    # A release either comes first, and its keys count as seen, or waits for this attempt.
    course = db.need(Course, attempt.course_id, "course", lock=True)
    lock_with_students(db, [attempt_id])
    attempt = db.need(Attempt, attempt_id, "attempt")
    if attempt.submission_id != submission_id:
        raise Conflict(IS_OPEN, code="attempt_open")
    work = db.need(Submission, submission_id, "submission")
    quiz = load_syllabus(db, course.id, course.revision).quizzes[attempt.quiz_id]
    _require_reopenable(db, quiz, work)
    if not discard_marks and (count := count_marks(db, submission_id)):
        raise Conflict(HAS_MARKS.format(count=count), {"marks": count}, code="has_marks")

    at = now()
    if work.keys_shown or quiz.disclosure(work.released, at).keys:
        attempt.keys_seen_at = at
    attempt.submission_id = None
    add_time(attempt, timedelta(minutes=minutes), at)
    _withdraw(db, work, finished)


def count_marks(db: Db, submission_id: str) -> int:
    """How many of the submission's answers have a score that a teacher gave."""
    return sum(mark.score is not None for mark in latest_marks(db, [submission_id]).values())


def _require_reopenable(db: Db, quiz: QuizPolicy, work: Submission) -> None:
    used = attempts_used(db, [work.student_id], [quiz.id])[work.student_id, quiz.id]
    if work.attempt_number < used or quiz.id in open_attempt_ids(db, work.student_id):
        raise Conflict(NOT_LATEST, code="not_latest")
    if not quiz.is_set_for(work.class_id):
        raise Conflict(NOT_SET, code="not_set")


def _withdraw(db: Db, work: Submission, finished: Sequence[Step]) -> None:
    """Delete the submission. Its grades, marks, evidence and recommendation go with it."""
    if RECOMMEND in finished:  # Receivers hear of a submission only when this step ends.
        without_score = {"status": "withdrawn", "score": None}
        emit(db, "submission.withdrawn", (one | without_score for one in notices(db, [work.id])))
    watch_submission(db, work.id)
    key = work.student_id, work.course_id
    learner = load_learners(db, [key], lock=True)[key]
    record_withdrawal(db, work)
    db.execute(delete(Submission).filter_by(id=work.id))
    db.execute(delete(Workflow).filter_by(id=work.workflow_id))
    if MASTERY in finished:
        # A replay saves no state for a learner who has no evidence left.
        save_states(db, [Learner(*key, saves=learner.saves)])
        replay(db, {key: work.id})
