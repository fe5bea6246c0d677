"""Which keys a student had seen before a submission, and how long before."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import aliased

from app.attempts.models import Submission
from app.core.collections import grouped
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.quizzes.papers import load_paper
from app.learners.courses import CourseModel

_earlier = aliased(Submission)
_SAME_QUIZ = _earlier.student_id == Submission.student_id, _earlier.quiz_id == Submission.quiz_id
_IS_PREVIOUS = Submission.after_keys_shown, _earlier.attempt_number == Submission.attempt_number - 1
# The paper and the time of the student's previous attempt. Null if they have seen no keys.
PREVIOUS_ATTEMPT = (
    select(_earlier.paper_id).where(*_SAME_QUIZ, *_IS_PREVIOUS).label("keys_paper_id"),
    select(_earlier.submitted_at).where(*_SAME_QUIZ, *_IS_PREVIOUS).label("keys_at"),
)
_EARLIER_PAPERS = (
    select(Submission.id, _earlier.paper_id, func.max(_earlier.submitted_at).label("at"))
    .where(in_list(Submission.id, "ids"), _earlier.attempt_number < Submission.attempt_number)
    .where(*_SAME_QUIZ)
    .group_by(Submission.id, _earlier.paper_id)
    .order_by("at")
)


def days_since_keys(
    db: Db, submissions: Sequence[Any], courses: Mapping[str, CourseModel]
) -> dict[str, dict[str, float]]:
    """By submission id and question id. Each row must have the columns of `PREVIOUS_ATTEMPT`."""
    # Older attempts matter only if the quiz has changed since the previous one.
    changed = [one.id for one in submissions if one.keys_paper_id not in (None, one.paper_id)]
    rows = db.execute(_EARLIER_PAPERS, {"ids": changed}) if changed else ()
    earlier = grouped(rows, lambda row: row.id)
    days: dict[str, dict[str, float]] = {one.id: {} for one in submissions}
    for one in submissions:
        if one.keys_paper_id is None:
            continue
        policy = courses[one.course_id].syllabus.quizzes[one.quiz_id]
        for _, paper_id, at in earlier.get(one.id, [(one.id, one.keys_paper_id, one.keys_at)]):
            age = one.submitted_at - policy.keys_first_shown_at(at, now=one.submitted_at)
            days[one.id] |= dict.fromkeys(
                load_paper(db, paper_id).questions, age / timedelta(days=1)
            )
    return days
