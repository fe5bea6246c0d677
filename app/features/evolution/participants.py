"""Finds who counts in a trial, and what they did. Nothing here depends on a learner's half.

- A learner joins when they first open a lesson or a quiz of a kind that both versions have. So a
  lesson that drives weak learners away cannot make the quiz after it look better.
- One who had opened any of those before the count began is left out of both halves, since they know
  the old lesson.
- Everyone gets the same follow-up time, and counts only when it is over. Otherwise those who finish
  quickly would be counted sooner than those who give up.
"""

from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from sqlalchemy import func, select

from app.attempts.models import Submission
from app.core.collections import chunked
from app.core.runtime import Db
from app.core.sql import constant, in_list
from app.courses.curriculum.models import Activity
from app.courses.materials.halves import Half, half_of
from app.courses.materials.publishing import activities_with_ids
from app.courses.syllabus import syllabus_of
from app.features.content.models import Trial
from app.features.content.replacing import drafted_quizzes
from app.features.content.trials import by_kind, kind_of
from app.features.evolution.models import TelemetryEvent as Event
from app.learners.models import EvidenceRecord
from engines.trial import Participant

LEARNERS_PER_QUERY = 500
# How far before the trial a learner's work goes into their earlier score.
EARLIER = timedelta(days=60)


@dataclass
class _Learner:
    joined_at: datetime
    until: datetime
    opened: set[str] = field(default_factory=set)
    finished: set[str] = field(default_factory=set)
    answers: dict[str, float] = field(default_factory=dict)
    earlier_points: float = 0
    earlier_possible: float = 0

    def share_finished(self, compared: Set[str]) -> float:
        opened = self.opened & compared
        return len(self.finished & opened) / len(opened) if opened else 0.0

    @property
    def earlier_score(self) -> float | None:
        return self.earlier_points / self.earlier_possible if self.earlier_possible else None


def participants_of(db: Db, trial: Trial, at: datetime) -> tuple[list[Participant], int]:
    """Those whose follow-up time is over, and how many more have joined."""
    old = by_kind(activities_with_ids(db, trial.old_activity_ids))
    new = by_kind(activities_with_ids(db, trial.new_activity_ids))
    in_both = [one for kind in old.keys() & new.keys() for one in old[kind] + new[kind]]
    compared = {one.id for one in in_both if kind_of(one.type) in trial.kinds}
    joined = _joined(db, trial, in_both)
    counted = {id: one for id, one in joined.items() if one.until <= at}
    for ids in chunked(list(counted), LEARNERS_PER_QUERY):
        some = {id: counted[id] for id in ids}
        _add_submissions(db, trial, some, in_both)
        _add_answers(db, trial, some)
    participants = [
        Participant(
            has_new=half_of(trial.id, id) is Half.NEW,
            finished=one.share_finished(compared),
            answers=one.answers,
            earlier_score=one.earlier_score,
        )
        for id, one in counted.items()
    ]
    return participants, len(joined) - len(counted)


def _joined(db: Db, trial: Trial, activities: Sequence[Activity]) -> dict[str, _Learner]:
    opened_at = func.min(Event.occurred_at)
    visits = (
        select(Event.student_id, Event.activity_id, opened_at)
        .add_columns(opened_at.filter(Event.event_type == constant("complete")))
        .where(in_list(Event.activity_id, [one.id for one in activities]))
        .group_by(Event.student_id, Event.activity_id)
        .order_by(opened_at)
    )
    follow_up, found = trial.ends_at - trial.counted_until, dict[str, _Learner]()
    for student_id, activity_id, first_at, finished_at in db.execute(visits):
        learner = found.setdefault(student_id, _Learner(first_at, first_at + follow_up))
        if first_at <= learner.until:
            learner.opened.add(activity_id)
        if finished_at and finished_at <= learner.until:
            learner.finished.add(activity_id)
    since, until = trial.counted_from, trial.counted_until
    return {id: one for id, one in found.items() if since <= one.joined_at <= until}


def _add_submissions(
    db: Db, trial: Trial, learners: dict[str, _Learner], activities: Sequence[Activity]
) -> None:
    """Work from before they joined gives their earlier score.

    Afterwards, handing in a quiz finishes it, whether or not the client says so.
    """
    offering = defaultdict(set)
    for one in activities:
        if one.quiz_id:
            offering[one.quiz_id].add(one.id)
    rows = (
        select(Submission.student_id, Submission.quiz_id, Submission.submitted_at)
        .add_columns(Submission.score, Submission.max_score)
        .where(in_list(Submission.student_id, learners), Submission.course_id == trial.course_id)
        .where(Submission.submitted_at > trial.counted_from - EARLIER)
    )
    for student_id, quiz_id, at, score, max_score in db.execute(rows):
        learner = learners[student_id]
        if at < learner.joined_at and score is not None:
            learner.earlier_points += score
            learner.earlier_possible += max_score
        elif learner.joined_at <= at <= learner.until:
            learner.finished |= offering[quiz_id]


def _add_answers(db: Db, trial: Trial, learners: dict[str, _Learner]) -> None:
    """The halves' own quizzes are left out: one may simply be easier than the other."""
    bank = syllabus_of(db, trial.course_id).bank
    own_quizzes = drafted_quizzes(db, trial.activity_ids).values()
    left_out = {id for quiz_id in own_quizzes for id in bank.listed(quiz_id)}
    rows = (
        select(Submission.student_id, Submission.submitted_at)
        .add_columns(EvidenceRecord.question_id, EvidenceRecord.outcome)
        .join_from(Submission, EvidenceRecord)
        .where(in_list(Submission.student_id, learners))
        .where(Submission.submitted_at >= trial.counted_from)
        .where(EvidenceRecord.skill_id == trial.skill_id, ~EvidenceRecord.key_seen)
        .order_by(Submission.id)
    )
    for student_id, at, question_id, outcome in db.execute(rows):
        learner = learners[student_id]
        if learner.joined_at <= at <= learner.until and question_id not in left_out:
            learner.answers.setdefault(question_id, outcome)
