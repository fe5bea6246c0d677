"""Telemetry counted in SQL, by learner: however many events one sends, they are one learner."""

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
from engines.content_health import HealthLimits, Tally

ACTIVITIES_PER_QUERY = 50
# In this order, so that the greatest is the worst.
AT_WORK, COMPLETED, DROPPED = 0, 1, 2


@dataclass(frozen=True)
class Window:
    since: datetime
    until: datetime


@dataclass(frozen=True)
class Usage:
    activity_id: str
    tally: Tally
    at_work: int
    hints_per_learner: float
    expected_seconds: int | None


def usage_of_live_activities(db: Db, window: Window) -> Iterator[Usage]:
    for ids in chunked(active_activity_ids(db), ACTIVITIES_PER_QUERY):
        each = _standings(db, ids, window).c
        settled = each.standing != AT_WORK
        totals: Any = select(
            *(each.activity_id, each.expected_seconds),
            *(func.count().filter(each.standing == one) for one in (AT_WORK, COMPLETED, DROPPED)),
            *(func.avg(each.seconds).filter(settled), func.avg(each.hints).filter(settled)),
        ).group_by(each.activity_id, each.expected_seconds)
        for id, expected, at_work, completed, dropped, seconds, hints in db.execute(totals):
            yield Usage(
                id, Tally(completed, dropped, seconds), at_work, float(hints or 0), expected
            )


def tally_together(db: Db, activity_ids: Sequence[str], window: Window) -> Tally:
    """Several activities as one: a learner who gave up any of them is one dropout."""
    each = _standings(db, activity_ids, window).c
    worst = select(func.max(each.standing).label("standing")).group_by(each.student_id).subquery()
    counts = select(worst.c.standing, func.count()).group_by(worst.c.standing)
    learners = dict(db.execute(counts).all())
    return Tally(learners.get(COMPLETED, 0), learners.get(DROPPED, 0))


def _standings(db: Db, activity_ids: Sequence[str], window: Window) -> Subquery:
    """One row for each learner of each activity."""
    settings, seen = db.settings.of(EvolutionSettings), _by_learner(activity_ids, window)
    silent_since = window.until - timedelta(hours=settings.abandoned_after_hours)
    # Handing in a quiz completes it, whether or not the client says so.
    handed_in = select(Submission.id).where(
        Submission.student_id == seen.c.student_id, Submission.quiz_id == Activity.quiz_id
    )
    standing = case(
        (seen.c.completions > 0, COMPLETED),
        (
            Activity.quiz_id.is_not(None) & handed_in.limit(1).scalar_subquery().is_not(None),
            COMPLETED,
        ),
        (or_(seen.c.left_at == seen.c.last_at, seen.c.last_at < silent_since), DROPPED),
        else_=AT_WORK,
    )
    default = db.settings.of(HealthLimits).default_expected_seconds
    longest = (
        func.coalesce(Activity.expected_seconds, default) * settings.max_times_expected_seconds
    )
    return (
        select(
            *(seen.c.activity_id, seen.c.student_id, Activity.expected_seconds),
            standing.label("standing"),
            _at_most(seen.c.seconds, longest).label("seconds"),
            _at_most(seen.c.hints, settings.max_hints_per_learner).label("hints"),
        )
        .join_from(seen, Activity, Activity.id == seen.c.activity_id)
        .where(in_list(Activity.id, activity_ids))
        # Or the database merges this into the totals, each of which then works it out anew.
        .offset(0)
        .subquery()
    )


def _by_learner(activity_ids: Sequence[str], window: Window) -> Subquery:
    """A completion counts from before the window too: to look at a lesson again is no dropout."""
    complete, dropout, hint = (
        Event.event_type == constant(t) for t in ("complete", "dropout", "hint")
    )
    last_at = func.max(Event.occurred_at)
    return (
        select(
            *(Event.activity_id, Event.student_id, last_at.label("last_at")),
            func.count().filter(complete).label("completions"),
            func.max(Event.occurred_at).filter(dropout).label("left_at"),
            func.count().filter(hint).label("hints"),
            func.max(Event.time_spent_secs).filter(Event.time_spent_secs > 0).label("seconds"),
        )
        .where(in_list(Event.activity_id, activity_ids), Event.occurred_at <= window.until)
        .where(or_(Event.occurred_at >= window.since, complete))
        .group_by(Event.activity_id, Event.student_id)
        .having(last_at >= window.since)
        .subquery()
    )


def _at_most(value: Any, limit: Any) -> Any:
    return case((value > limit, limit), else_=value)
