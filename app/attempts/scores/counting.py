"""Which of a student's attempts at a quiz count, and the score that follows from them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import select

from app.attempts.models import Submission
from engines.grading import total
from engines.grading.scores import rescaled

# The rows that this module works with, in the order that it needs.
WORK = (
    select(Submission.id, Submission.student_id, Submission.quiz_id, Submission.class_id)
    .add_columns(Submission.status, Submission.score, Submission.max_score, Submission.late)
    .add_columns(Submission.late_accepted, Submission.after_keys_shown, Submission.submitted_at)
    .add_columns(Submission.needs_acceptance, Submission.released)
    .order_by(Submission.attempt_number)
)


class Counting(NamedTuple):
    # The attempts that could count, including those that are not graded yet.
    eligible: Sequence[Any]
    # The attempt that counts, or all that are in a mean.
    counted: Sequence[Any]

    @classmethod
    def of(cls, attempts: Sequence[Any], counts: str) -> "Counting":
        allowed = [one for one in attempts if not awaits_acceptance(one)]
        eligible = {"first": allowed[:1], "last": allowed[-1:]}.get(counts, allowed)
        counted = [one for one in eligible if one.score is not None]
        if counts == "highest" and len(counted) > 1:
            counted = [max(counted, key=lambda one: one.score / (one.max_score or 1))]
        return cls(eligible, counted)

    @property
    def score(self) -> float | None:
        """A mean is scaled to the points of the last attempt."""
        if len(self.counted) <= 1:
            return float(self.counted[0].score) if self.counted else None
        points, count = self.counted[-1].max_score, len(self.counted)
        return total(rescaled(one.score, one.max_score, points) / count for one in self.counted)


def awaits_acceptance(work: Any) -> bool:
    return bool(work.needs_acceptance and not work.late_accepted)
