"""Keeps a copy of a learner's state at regular intervals, for a replay to start from.

So the cost of a mark, a regrade or a late step does not grow with the learner's earlier history.
"""

from collections.abc import Mapping
from typing import Any

import msgspec
from sqlalchemy import select
from sqlalchemy.orm import aliased

from app.attempts.models import Submission
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.core.sql import in_list, listed
from app.learners.documents import encode_state
from app.learners.models import MasteryChange
from app.learners.store import Key
from engines.learner import LearnerState

EVERY = 25


def _last_before() -> Any:
    student, course, since = listed("learners", 3)
    one, its = aliased(Submission), aliased(MasteryChange)
    last = (
        select(one.id)
        .join_from(one, its)
        .where(one.student_id == student, one.course_id == course, one.id < since)
        .where(its.milestone.is_not(None))
        .order_by(one.id.desc())
        .limit(1)
    )
    ids = select(last.scalar_subquery()).where(student.is_not(None))
    return (
        select(Submission.student_id, Submission.course_id, Submission.id, MasteryChange.milestone)
        .join_from(Submission, MasteryChange)
        .where(in_list(Submission.id, ids))
    )


LAST_BEFORE = Prepared(_last_before())


def take_if_due(state: LearnerState) -> msgspec.Raw | None:
    """Encode the state now, because the next submission may change it before it is written."""
    is_due = sum([quiz.attempts for quiz in state.quizzes.values()]) % EVERY == 0
    return msgspec.Raw(encode_state(state)) if is_due else None


def last_before(db: Db, since: Mapping[Key, str]) -> dict[Key, tuple[str, LearnerState]]:
    """Find each learner's last snapshot before a submission, as (submission id, state)."""
    rows = db.run(LAST_BEFORE, learners=[(*key, id) for key, id in since.items()])
    return {(student_id, course_id): (id, state) for student_id, course_id, id, state in rows}
