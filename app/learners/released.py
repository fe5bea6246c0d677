"""Adds an exam's evidence to its learners' states, once its results are released.

The mastery step records that it left a submission out, and the work here is found from that
record. So a release that comes while the step is running is not missed: it is found next time.
"""

from collections.abc import Mapping, Sequence

from sqlalchemy import select

from app.attempts.models import Submission
from app.core.runtime import Db
from app.core.sql import in_list
from app.learners import folding, recommendations
from app.learners.courses import course_models
from app.learners.evidence import evidence_of
from app.learners.gaps import diagnoses
from app.learners.models import Diagnosis, MasteryChange, flagged
from app.learners.past_states import learners_after
from app.learners.store import SUBMISSION_REFS, Key, Learner, SubmissionRef, load_learners

_LEFT_OUT = select(MasteryChange.submission_id).where(flagged(MasteryChange.left_out))
_RELEASED = in_list(Submission.id, _LEFT_OUT) & ~Submission.evidence_withheld


def quizzes_to_join(db: Db) -> list[tuple[str, str]]:
    """(Organisation, quiz) of each quiz that has released evidence which is still left out."""
    quizzes = select(Submission.organization_id, Submission.quiz_id).where(_RELEASED).distinct()
    return sorted((organization_id, quiz_id) for organization_id, quiz_id in db.execute(quizzes))


def join_released(db: Db, quiz_id: str, limit: int) -> int:
    """Fold in the quiz's released evidence for up to `limit` learners, and say for how many."""
    waiting = _RELEASED & (Submission.quiz_id == quiz_id)
    first = select(Submission.student_id, Submission.course_id).where(waiting).distinct()
    rows = db.execute(first.order_by(Submission.student_id).limit(limit))
    keys = {(student_id, course_id) for student_id, course_id in rows}
    if not keys:
        return 0
    learners = load_learners(db, keys, lock=True)
    # Read under the locks: if another worker has joined some meanwhile, they must not count twice.
    own = SUBMISSION_REFS.where(
        waiting, in_list(Submission.student_id, (student for student, _ in keys))
    )
    submissions = [one for row in db.execute(own) if (one := SubmissionRef(*row)).learner in keys]
    _join(db, submissions, learners)
    return len(keys)


def _join(db: Db, submissions: Sequence[SubmissionRef], learners: Mapping[Key, Learner]) -> None:
    evidence = evidence_of(db, (submission.id for submission in submissions))
    changes, late = folding.fold_onto(db, learners, submissions, evidence)
    db.update_many(MasteryChange, changes)
    if late:
        folding.replay(db, late)
        learners = load_learners(db, learners.keys())
    courses = course_models(db, (submission.course_id for submission in submissions))
    then = learners_after(db, submissions, learners, courses)
    db.update_many(Diagnosis, diagnoses(db, then, courses))
    recommendations.mend_after(db, then, courses)
    recommendations.mend_current(db, learners.values())
