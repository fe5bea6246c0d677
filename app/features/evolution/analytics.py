"""The sweep's first step: each live activity's figures, and those of trials and revisions."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import delete, select

from app.base.workflows.definition import Outcome, Run
from app.core.clock import now
from app.core.collections import grouped
from app.core.runtime import Db, Runtime
from app.courses.curriculum.models import Activity
from app.courses.materials.publishing import set_completion_rates
from app.features.evolution.counters import ActivityUsage, Period, usage_of_live_activities
from app.features.evolution.effects import measure_revisions
from app.features.evolution.judging import Look, look_at_trials, save_looks
from app.features.evolution.models import ContentAnalytics, RevisionEffect
from engines.content_health import HealthLimits, Verdict, assess


@dataclass(frozen=True)
class Measurements:
    at: datetime
    activities: list[dict[str, Any]]
    revisions: list[dict[str, Any]]
    trials: list[Look]


def measure(runtime: Runtime, run: Run) -> Measurements:
    """Compute the figures outside any transaction, so that a long count holds up no submission."""
    at, length = now(), timedelta(days=run.input["time_window_days"])
    limits = runtime.settings.of(HealthLimits)
    with runtime.reading(run.organization_id) as db:
        usages = usage_of_live_activities(db, Period(at - length, at))
        activities = [_row(usage, limits) for usage in usages]
        revisions = measure_revisions(db, at, length)
        return Measurements(at, activities, revisions, look_at_trials(db, at))


def save_figures(db: Db, run: Run) -> Outcome:
    found: Measurements = run.prepared
    db.execute(delete(ContentAnalytics))
    db.insert_many(ContentAnalytics, found.activities, analyzed_at=found.at, **run.input)
    db.upsert_many(RevisionEffect, found.revisions, analyzed_at=found.at)
    _save_completion_rates(db)
    ended = save_looks(db, found.trials, found.at)
    notes = [f"The trial of {trial.id} has ended. {trial.reason}" for trial in ended]
    return Outcome(" ".join([f"Measured {len(found.activities)} activities.", *notes]))


def _row(usage: ActivityUsage, limits: HealthLimits) -> dict[str, Any]:
    counts, health = usage.counts, assess(usage.counts, usage.expected_seconds, limits)
    return {
        "activity_id": usage.activity_id,
        "sample_size": counts.learners,
        "in_progress": usage.in_progress,
        "completion_rate": counts.completion_rate,
        "dropout_rate": counts.dropout_rate,
        "dropout_lower_bound": health.dropout_lower_bound,
        "avg_time_secs": counts.mean_seconds,
        "avg_hints_used": usage.hints_per_learner,
        "confusion_score": health.confusion_score,
        "verdict": health.verdict.value,
    }


def _save_completion_rates(db: Db) -> None:
    """Copy the rates that changed to their activities. Recommendations are ranked by them."""
    # Only changed rates are written, so that the other courses keep their caches.
    moved = (
        select(Activity.course_id, Activity.id, ContentAnalytics.completion_rate)
        .join_from(ContentAnalytics, Activity)
        .where(ContentAnalytics.verdict != Verdict.TOO_FEW.value)
        .where(Activity.completion_rate.is_distinct_from(ContentAnalytics.completion_rate))
        .order_by(Activity.course_id)
    )
    for course_id, rows in grouped(db.execute(moved), lambda row: row.course_id).items():
        set_completion_rates(db, course_id, {id: rate for _, id, rate in rows})
