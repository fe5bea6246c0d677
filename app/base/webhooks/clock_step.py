"""Keeps webhooks going when the clock is set back, by moving their stored times back with it."""

from datetime import timedelta

from sqlalchemy import ColumnElement, and_, or_, select, update

from app.base.webhooks.leases import lease_seconds
from app.base.webhooks.models import IS_PENDING, Delivery, Endpoint, Receiver
from app.base.webhooks.settings import WebhookSettings
from app.core.clock import latest_believable_time, now
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime
from app.core.settings import Settings
from app.core.tables import TenantRow


def move_times_back(runtime: Runtime) -> None:
    """Correct the times that are too far ahead. If there are none, nothing is written."""
    move_leases_back(runtime, Endpoint)
    for organization_id in _organizations(runtime, Delivery, _delivery_is_ahead()):
        with runtime.writing(organization_id) as db:
            _move_deliveries_back(db)


def move_leases_back(runtime: Runtime, kind: type[Receiver]) -> None:
    too_late = [
        (state & (kind.free_at > latest_believable_time() + longest), longest)
        for state, longest in _longest_waits(runtime.settings, kind)
    ]
    for organization_id in _organizations(runtime, kind, or_(*(ahead for ahead, _ in too_late))):
        with runtime.writing(organization_id) as db:
            for ahead, longest in too_late:
                db.execute(update(kind).where(ahead).values(free_at=now() + longest))


def _organizations(runtime: Runtime, model: type[TenantRow], has: ColumnElement[bool]) -> list[str]:
    with runtime.reading(EVERY_ORGANIZATION) as db:
        return list(db.scalars(select(model.organization_id).where(has).distinct()))


def _longest_waits(
    settings: Settings, kind: type[Receiver]
) -> list[tuple[ColumnElement[bool], timedelta]]:
    """How far ahead `free_at` can rightly be: for a leased, a paused and an idle receiver."""
    pause = settings.of(WebhookSettings).webhook_rest_seconds
    not_leased = kind.lease_token.is_(None)
    return [
        (~not_leased, timedelta(seconds=lease_seconds(settings, kind))),
        (not_leased & (kind.rounds_down > 0), timedelta(seconds=pause)),
        (not_leased & (kind.rounds_down == 0), timedelta(0)),
    ]


def _move_deliveries_back(db: Db) -> None:
    """A first attempt is due at once, and the wait for a later one begins again."""
    at = now()
    ahead = select(Delivery).where(_delivery_is_ahead())
    for delivery in db.scalars(ahead.with_for_update(key_share=True, skip_locked=True)).all():
        if delivery.attempts and delivery.due_at and delivery.attempted_at:
            delivery.due_at = at + (delivery.due_at - delivery.attempted_at)
            delivery.attempted_at = at
        else:
            delivery.due_at = at


def _delivery_is_ahead() -> ColumnElement[bool]:
    limit = latest_believable_time()
    set_in_the_future = or_(Delivery.attempts == 0, Delivery.attempted_at > limit)
    return and_(IS_PENDING, Delivery.due_at > limit, set_in_the_future)
