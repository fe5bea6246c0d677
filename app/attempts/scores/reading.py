"""Reads the scores that count, for many students and quizzes at once."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from operator import attrgetter
from typing import Any, NamedTuple

from app.attempts.models import Submission
from app.attempts.scores.counting import WORK, Counting
from app.attempts.scores.models import Score
from app.core.collections import grouped
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.quizzes.models import Quiz
from app.courses.quizzes.policy import QuizPolicy
from app.courses.quizzes.policy_store import load_policies

# A student's id and a quiz's id.
Key = tuple[str, str]

OF_STUDENTS = Prepared(
    WORK.where(in_list(Submission.student_id, "students"), in_list(Submission.quiz_id, "quizzes"))
)


class Reading(NamedTuple):
    score: Score
    # The attempt that counts; for a mean, the latest. It is a row of `WORK`.
    work: Any = None


class Readings(NamedTuple):
    course_id: str
    counted: Reading
    # The same, from only those attempts whose totals the student may see.
    shown: Reading
    first_submitted_at: datetime | None


def read_scores(
    db: Db, keys: Collection[Key], policies: Mapping[str, QuizPolicy] | None = None
) -> dict[Key, Readings]:
    students, quizzes = {id for id, _ in keys}, {id for _, id in keys}
    policies = policies or load_policies(db, in_list(Quiz.id, quizzes))
    rows = db.run(OF_STUDENTS, students=list(students), quizzes=list(quizzes))
    attempts = grouped(rows, attrgetter("student_id", "quiz_id"))
    return {key: _readings(attempts.get(key, []), policies[key[1]]) for key in keys}


def reads_alike(work: Any, one: QuizPolicy, other: QuizPolicy) -> bool:
    """Whether a submission that stays as it is adds the same to a score under both policies."""
    return one.counts == other.counts and _shows_total(one, work) == _shows_total(other, work)


def _shows_total(policy: QuizPolicy, work: Any) -> bool:
    # Not the present time: a total must become visible through a write, which can be announced.
    return policy.disclosure(work.released, work.submitted_at).total


def _readings(attempts: list[Any], policy: QuizPolicy) -> Readings:
    # Until a new attempt is graded, the score stays as it was, also where the last one counts.
    while attempts and attempts[-1].score is None:
        attempts = attempts[:-1]
    shown = [one for one in attempts if _shows_total(policy, one)]
    return Readings(
        course_id=policy.course_id,
        counted=_reading(attempts, shown, policy),
        shown=_reading(shown, shown, policy),
        first_submitted_at=attempts[0].submitted_at if attempts else None,
    )


def _reading(attempts: Sequence[Any], shown: Sequence[Any], policy: QuizPolicy) -> Reading:
    counting = Counting.of(attempts, policy.counts)
    if not (counted := counting.counted):
        return Reading(Score())
    score = Score(
        score=counting.score,
        max_score=counted[-1].max_score,
        awaiting_marking=any(one.status == "awaiting_marking" for one in counted),
        total_shown=all(one in shown for one in counted),
    )
    return Reading(score, counted[-1])
