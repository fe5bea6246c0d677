"""Did it help? Each publication against what it replaced, lessons and quizzes apart."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import select

from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.curriculum.models import Activity
from app.features.content.models import DraftActivity, Production, Stage
from app.features.evolution.counters import Window, tally_together
from app.features.evolution.settings import EvolutionSettings
from engines.content_health import HealthLimits, Tally, compare


def measure_revisions(db: Db, at: datetime, window_length: timedelta) -> list[dict[str, Any]]:
    follow_up = timedelta(days=db.settings.of(EvolutionSettings).revision_follow_up_days)
    recent = select(Production).where(
        Production.stage == Stage.PUBLISHED.value, Production.published_at > at - follow_up
    )
    return [
        row for each in db.scalars(recent).all() for row in _measure(db, each, at, window_length)
    ]


def _measure(
    db: Db, production: Production, at: datetime, window_length: timedelta
) -> Iterator[dict[str, Any]]:
    published_at = production.published_at or at
    drafts = select(DraftActivity.id).filter_by(workflow_id=production.id)
    old = _by_kind(db, production.replaced_activity_ids or [])
    for kind, new in _by_kind(db, list(db.scalars(drafts))).items():
        if kind in old:
            # As it stood at publication: whoever was in mid-lesson then did not give up.
            before = tally_together(
                db, old[kind], Window(published_at - window_length, published_at)
            )
            after = tally_together(db, new, Window(published_at - window_length, at))
            named = {"id": f"{production.id}_{kind}", "production_id": production.id, "kind": kind}
            yield named | _figures(before, after, db.settings.of(HealthLimits))


def _by_kind(db: Db, activity_ids: list[str]) -> dict[str, list[str]]:
    kinds: dict[str, list[str]] = {}
    activities = select(Activity.id, Activity.type).where(in_list(Activity.id, activity_ids))
    for id, type in db.execute(activities):
        kinds.setdefault("quizzes" if type == "quiz" else "lessons", []).append(id)
    return kinds


def _figures(before: Tally, after: Tally, limits: HealthLimits) -> dict[str, Any]:
    comparison = compare(before, after, limits)
    low, high = comparison.interval or (None, None)
    return {
        "learners_before": before.learners,
        "dropout_before": before.dropout_rate if before.learners else None,
        "learners_after": after.learners,
        "dropout_after": after.dropout_rate if after.learners else None,
        "dropout_change": comparison.dropout_change,
        "change_low": low,
        "change_high": high,
        "effect": comparison.effect.value,
    }
