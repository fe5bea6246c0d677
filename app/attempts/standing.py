"""The columns of a submission that follow from its quiz's policy, and change when that does."""

from collections.abc import Sequence, Set
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select

from app.attempts.models import Submission
from app.attempts.scores.changes import watch_quiz
from app.attempts.scores.reading import reads_alike
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.courses.classes.models import SchoolClass
from app.courses.quizzes.policy import QuizPolicy


class Arrival(NamedTuple):
    """What was true when the work came in. It never changes."""

    student_id: str
    class_id: str
    attempt_number: int
    submitted_at: datetime
    arrived_late: bool
    after_keys_shown: bool


class Standing(NamedTuple):
    late: bool
    needs_acceptance: bool = False
    # These three change one way only, since what a student was shown cannot be taken back.
    released: bool = False
    keys_shown: bool = False
    evidence_withheld: bool = True


class Policies(NamedTuple):
    # As it was stored. Scores were last announced under this one.
    announced: QuizPolicy
    # The same, but released if that was due.
    before: QuizPolicy
    after: QuizPolicy


READ_AT_ONCE = 2000
# In id order, as grading writes them, so that the two cannot deadlock.
NEXT_OF_QUIZ = Prepared(
    select(*(getattr(Submission, name) for name in ("id", *Arrival._fields, *Standing._fields)))
    .where(Submission.quiz_id == bindparam("quiz"), Submission.id > bindparam("after"))
    .order_by(Submission.id)
    .limit(READ_AT_ONCE)
)


def standing_of(work: Arrival, policy: QuizPolicy, at: datetime, before: Standing) -> Standing:
    shown = policy.disclosure(before.released, at)
    return Standing(
        late=before.late,
        needs_acceptance=policy.needs_acceptance(
            late=before.late,
            arrived_late=work.arrived_late,
            after_keys_shown=work.after_keys_shown,
            attempt_number=work.attempt_number,
        ),
        released=shown.released,
        keys_shown=before.keys_shown or shown.keys,
        evidence_withheld=before.evidence_withheld and not shown.mastery,
    )


def update_standings(db: Db, policies: Policies, at: datetime) -> bool:
    """Apply the old policy and then the new one to all of a quiz's submissions.

    The course must be locked. Returns whether any evidence is no longer withheld.
    """
    last_id, frees_evidence = "", False
    retired = select(SchoolClass.id).filter_by(course_id=policies.after.course_id, retired=True)
    archived = set(db.scalars(retired))
    while rows := db.run(NEXT_OF_QUIZ, quiz=policies.after.id, after=last_id):
        frees_evidence |= _update(db, rows, policies, archived, at)
        last_id = rows[-1].id
    return frees_evidence


def _update(
    db: Db, rows: Sequence[Any], policies: Policies, archived: Set[str], at: datetime
) -> bool:
    announced, before, after = policies
    changed, frees_evidence = [], False
    # Showing or hiding the totals changes no column, but it changes what students read.
    totals_change = before.disclosure(False, at).total != after.disclosure(False, at).total
    for id, *values in rows:
        work = Arrival._make(values[: len(Arrival._fields)])
        stored = Standing._make(values[len(Arrival._fields) :])
        standing = standing_of(work, before, at, stored)
        if work.arrived_late:  # An earlier close never makes on-time work late.
            standing = standing._replace(late=_is_still_late(work, stored.late, before, after))
        standing = standing_of(work, after, at, standing)
        if work.class_id in archived:  # The new times and mode are for other classes.
            standing = standing._replace(late=stored.late, needs_acceptance=stored.needs_acceptance)
        if standing != stored or totals_change:
            changed.append({"id": id, **standing._asdict()})
            frees_evidence |= standing.evidence_withheld != stored.evidence_withheld
    read_anew = {row.id for row in rows if not reads_alike(row, announced, after)}
    watch_quiz(db, announced, read_anew.union(row["id"] for row in changed))
    db.update_many(Submission, changed)
    return frees_evidence


def _is_still_late(work: Arrival, was_late: bool, before: QuizPolicy, after: QuizPolicy) -> bool:
    """A later close makes late work on time. Taking the quiz away from the class does not."""
    who = work.class_id, work.student_id
    is_unchanged = before.is_set_for(work.class_id) and after.window(*who) == before.window(*who)
    if is_unchanged or not after.is_set_for(work.class_id):
        return was_late
    return after.window(*who).has_closed(work.submitted_at)
