"""Counts telemetry in SQL. A learner counts once, however many events they send."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Subquery, case, func, or_, select

from app.attempts.models import Submission
from app.core.collections import chunked
from app.core.runtime import Db
from app.core.sql import constant, in_list
from app.courses.curriculum.models import Activity
from app.courses.materials.publishing import active_activity_ids
from app.features.evolution.models import TelemetryEvent as Event
from app.features.evolution.settings import EvolutionSettings
from engines.content_health import HealthLimits, LearnerCounts

ACTIVITIES_PER_QUERY = 50
# In this order, so that the greatest is the worst.
PROGRESS = IN_PROGRESS, COMPLETED, DROPPED = 0, 1, 2


@dataclass(frozen=True)
class Period:
    since: datetime
    until: datetime


@dataclass(frozen=True)
class ActivityUsage:
    activity_id: str
    counts: LearnerCounts
    in_progress: int
    hints_per_learner: float
    expected_seconds: int | None


def usage_of_live_activities(db: Db, period: Period) -> Iterator[ActivityUsage]:
    for ids in chunked(active_activity_ids(db), ACTIVITIES_PER_QUERY):
        each = _progress(db, ids, period).c
        has_ended = each.progress != IN_PROGRESS
        by_progress = (func.count().filter(each.progress == one) for one in PROGRESS)
        totals: Any = (
            select(each.activity_id, each.expected_seconds, *by_progress)
            .add_columns(func.avg(each.seconds).filter(has_ended))
            .add_columns(func.avg(each.hints).filter(has_ended))
            .group_by(each.activity_id, each.expected_seconds)
        )
        for id, expected, in_progress, completed, dropped, seconds, hints in db.execute(totals):
            counts = LearnerCounts(completed, dropped, seconds)
            yield ActivityUsage(id, counts, in_progress, float(hints or 0), expected)


def count_together(db: Db, activity_ids: Sequence[str], period: Period) -> LearnerCounts:
    """Count several activities as one. A learner who gave up any of them is one dropout."""
    each = _progress(db, activity_ids, period).c
    worst = select(func.max(each.progress).label("progress")).group_by(each.student_id).subquery()
    counts = select(worst.c.progress, func.count()).group_by(worst.c.progress)
    learners = dict(db.execute(counts).all())
    return LearnerCounts(learners.get(COMPLETED, 0), learners.get(DROPPED, 0))


def _progress(db: Db, activity_ids: Sequence[str], period: Period) -> Subquery:
    """One row for each learner of each activity."""
    settings, seen = db.settings.of(EvolutionSettings), _by_learner(activity_ids, period)
    silent_since = period.until - timedelta(hours=settings.abandoned_after_hours)
    # Handing in a quiz completes it, whether or not the client says so.
    submitted = select(Submission.id).where(
        Submission.student_id == seen.c.student_id, Submission.quiz_id == Activity.quiz_id
    )
    has_submitted = submitted.limit(1).scalar_subquery().is_not(None)
    progress = case(
        (seen.c.completions > 0, COMPLETED),
        (Activity.quiz_id.is_not(None) & has_submitted, COMPLETED),
        (or_(seen.c.left_at == seen.c.last_at, seen.c.last_at < silent_since), DROPPED),
        else_=IN_PROGRESS,
    )
    default = db.settings.of(HealthLimits).default_expected_seconds
    expected = func.coalesce(Activity.expected_seconds, default)
    longest = expected * settings.max_times_expected_seconds
    return (
        select(seen.c.activity_id, seen.c.student_id, Activity.expected_seconds)
        .add_columns(
            progress.label("progress"),
            _at_most(seen.c.seconds, longest).label("seconds"),
            _at_most(seen.c.hints, settings.max_hints_per_learner).label("hints"),
        )
        .join_from(seen, Activity, Activity.id == seen.c.activity_id)
        .where(in_list(Activity.id, activity_ids))
        # OFFSET stops the database from inlining this, and computing it again for each total.
        .offset(0)
        .subquery()
    )


def _by_learner(activity_ids: Sequence[str], period: Period) -> Subquery:
    """Completions from before the period count too, so rereading a lesson is not a dropout."""
    complete, dropout, hint = (
        Event.event_type == constant(t) for t in ("complete", "dropout", "hint")
    )
    last_at = func.max(Event.occurred_at)
    return (
        select(Event.activity_id, Event.student_id, last_at.label("last_at"))
        .add_columns(
            func.count().filter(complete).label("completions"),
            func.max(Event.occurred_at).filter(dropout).label("left_at"),
            func.count().filter(hint).label("hints"),
            func.max(Event.time_spent_secs).filter(Event.time_spent_secs > 0).label("seconds"),
        )
        .where(in_list(Event.activity_id, activity_ids), Event.occurred_at <= period.until)
        .where(or_(Event.occurred_at >= period.since, complete))
        .group_by(Event.activity_id, Event.student_id)
        .having(last_at >= period.since)
        .subquery()
    )


def _at_most(value: Any, limit: Any) -> Any:
    return case((value > limit, limit), else_=value)
