"""Adds an exam's evidence to its learners' states, once its results are released.

The mastery step records that it left a submission out, and the work here is found from that
record. So a release that comes while the step is running is not missed: it is found next time.
"""

from sqlalchemy import select

from app.attempts.models import Submission
from app.core.runtime import Db
from app.core.sql import in_list
from app.learners import gaps, mastery, recommendations
from app.learners.courses import course_models
from app.learners.evidence import evidence_of
from app.learners.models import Diagnosis, MasteryChange, flagged
from app.learners.past_states import learners_after
from app.learners.store import SUBMISSION_REFS, Batch, SubmissionRef, load_learners

_LEFT_OUT = select(MasteryChange.submission_id).where(flagged(MasteryChange.left_out))
_RELEASED = in_list(Submission.id, _LEFT_OUT) & ~Submission.evidence_withheld


def quizzes_to_apply(db: Db) -> list[tuple[str, str]]:
    """List (organisation, quiz) where evidence has been released but is still left out."""
    quizzes = select(Submission.organization_id, Submission.quiz_id).where(_RELEASED).distinct()
    return sorted((organization_id, quiz_id) for organization_id, quiz_id in db.execute(quizzes))


def apply_released(db: Db, quiz_id: str, limit: int) -> int:
    """Apply the quiz's released evidence for up to `limit` learners. Returns for how many."""
    waiting = _RELEASED & (Submission.quiz_id == quiz_id)
    first = select(Submission.student_id, Submission.course_id).where(waiting).distinct()
    rows = db.execute(first.order_by(Submission.student_id).limit(limit))
    keys = {(student_id, course_id) for student_id, course_id in rows}
    if not keys:
        return 0
    learners = load_learners(db, keys, lock=True)
    # Read under the locks: what another worker has applied meanwhile must not count twice.
    own = SUBMISSION_REFS.where(
        waiting, in_list(Submission.student_id, (student for student, _ in keys))
    )
    submissions = [one for row in db.execute(own) if (one := SubmissionRef(*row)).learner in keys]
    courses = course_models(db, (course_id for _, course_id in keys))
    _apply(db, Batch(submissions, learners, courses))
    return len(keys)


def _apply(db: Db, batch: Batch) -> None:
    evidence = evidence_of(db, (submission.id for submission in batch.submissions))
    changes, out_of_order = mastery.apply_evidence(db, batch, evidence)
    db.update_many(MasteryChange, changes)
    if out_of_order:
        mastery.replay(db, out_of_order)
        batch = batch._replace(learners=load_learners(db, batch.learners.keys()))
    then = learners_after(db, batch)
    db.update_many(Diagnosis, gaps.rows_after(db, batch, then))
    recommendations.fix_past(db, then, batch.courses)
    recommendations.fix_current(db, batch.learners.values())
