"""Every so many submissions a learner's whole state is kept, for a replay to start from.

So a mark, a regrade or a late step costs what has happened since, however long the past is.
"""

from collections.abc import Mapping

import msgspec
from sqlalchemy import select

from app.core.prepared import Prepared
from app.core.session import Db
from app.core.sql import among
from app.learners.models import MasteryChange
from app.learners.store import Key
from app.submissions.models import Submission
from engines.learner import LearnerState

EVERY = 25

KEPT = Prepared(
    select(Submission.id, Submission.student_id, Submission.course_id)
    .join_from(Submission, MasteryChange)
    .where(among(Submission.student_id, "students"), MasteryChange.milestone.is_not(None))
    .order_by(Submission.id)
)
STATES = Prepared(
    select(MasteryChange.submission_id, MasteryChange.milestone).where(
        among(MasteryChange.submission_id, "ids")
    )
)


def to_keep(state: LearnerState) -> msgspec.Raw | None:
    """Encoded at once, since the next submission may change the state before it is written."""
    is_due = sum([quiz.attempts for quiz in state.quizzes.values()]) % EVERY == 0
    return msgspec.Raw(msgspec.json.encode(state)) if is_due else None


def last_before(db: Db, since: Mapping[Key, str]) -> dict[Key, tuple[str, LearnerState]]:
    """For each learner who has one before that submission: its submission, and the state."""
    kept = db.run(KEPT, students=list({student_id for student_id, _ in since}))
    last = {
        (student_id, course_id): id
        for id, student_id, course_id in kept
        if id < since.get((student_id, course_id), "")
    }
    states = dict(db.run(STATES, ids=list(last.values()))) if last else {}
    return {key: (id, states[id]) for key, id in last.items()}
