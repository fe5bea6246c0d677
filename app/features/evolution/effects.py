"""Did it help? Each publication against what it replaced, lessons and quizzes apart."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from app.core.collections import grouped
from app.core.runtime import Db
from app.courses.materials.publishing import activities_with_ids
from app.features.content.models import Production
from app.features.content.production import drafts_of, published_since
from app.features.evolution.counters import Window, tally_together
from app.features.evolution.settings import EvolutionSettings
from engines.content_health import HealthLimits, Tally, compare


def measure_revisions(db: Db, at: datetime, window_length: timedelta) -> list[dict[str, Any]]:
    follow_up = timedelta(days=db.settings.of(EvolutionSettings).revision_follow_up_days)
    recent = published_since(db, at - follow_up)
    return [row for production in recent for row in _measure(db, production, at, window_length)]


def _measure(
    db: Db, production: Production, at: datetime, window_length: timedelta
) -> Iterator[dict[str, Any]]:
    published_at = production.published_at or at
    draft_ids = [draft.id for draft in drafts_of(db, production.id)]
    old = _by_kind(db, production.replaced_activity_ids or [])
    for kind, new in _by_kind(db, draft_ids).items():
        if kind in old:
            # As it stood at publication: whoever was in mid-lesson then did not give up.
            before = tally_together(
                db, old[kind], Window(published_at - window_length, published_at)
            )
            after = tally_together(db, new, Window(published_at - window_length, at))
            named = {"id": f"{production.id}_{kind}", "production_id": production.id, "kind": kind}
            yield named | _figures(before, after, db.settings.of(HealthLimits))


def _by_kind(db: Db, activity_ids: list[str]) -> dict[str, list[str]]:
    types = {activity.id: activity.type for activity in activities_with_ids(db, activity_ids)}
    return grouped(types, lambda id: "quizzes" if types[id] == "quiz" else "lessons")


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
