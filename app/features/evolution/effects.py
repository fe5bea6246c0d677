"""The dropout before and after each publication that had no trial. It gives no verdict."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from app.core.runtime import Db
from app.courses.materials.publishing import activities_with_ids
from app.features.content.models import Production, Trial
from app.features.content.production import drafts_of, published_since
from app.features.content.trials import by_kind
from app.features.evolution.counters import Period, count_together
from app.features.evolution.settings import EvolutionSettings
from engines.content_health import HealthLimits, LearnerCounts, dropout_change


def measure_revisions(db: Db, at: datetime, window_length: timedelta) -> list[dict[str, Any]]:
    follow_up = timedelta(days=db.settings.of(EvolutionSettings).revision_follow_up_days)
    recent = [one for one in published_since(db, at - follow_up) if not db.find(Trial, one.id)]
    return [row for production in recent for row in _measure(db, production, at, window_length)]


def _measure(
    db: Db, production: Production, at: datetime, window_length: timedelta
) -> Iterator[dict[str, Any]]:
    published_at = production.published_at or at
    since = published_at - window_length
    draft_ids = [draft.id for draft in drafts_of(db, production.id)]
    old = _by_kind(db, production.replaced_activity_ids or [])
    for kind, new in _by_kind(db, draft_ids).items():
        if kind in old:
            # Count up to the publication only, or learners who were interrupted would be dropouts.
            before = count_together(db, old[kind], Period(since, published_at))
            after = count_together(db, new, Period(since, at))
            named = {"id": f"{production.id}_{kind}", "production_id": production.id, "kind": kind}
            yield named | _figures(before, after, db.settings.of(HealthLimits))


def _by_kind(db: Db, activity_ids: list[str]) -> dict[str, list[str]]:
    kinds = by_kind(activities_with_ids(db, activity_ids))
    return {kind: [activity.id for activity in own] for kind, own in kinds.items()}


def _figures(before: LearnerCounts, after: LearnerCounts, limits: HealthLimits) -> dict[str, Any]:
    change, low, high = dropout_change(before, after, limits) or (None, None, None)
    return {
        "learners_before": before.learners,
        "dropout_before": before.dropout_rate if before.learners else None,
        "learners_after": after.learners,
        "dropout_after": after.dropout_rate if after.learners else None,
        "dropout_change": change,
        "change_low": low,
        "change_high": high,
    }
