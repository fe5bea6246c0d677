"""Keeps webhooks going when the clock is set back, by moving their stored times back with it."""

from datetime import timedelta

from sqlalchemy import ColumnElement, and_, or_, select, update

from app.base.webhooks.delivery_worker import lease_seconds
from app.base.webhooks.models import IS_PENDING, Delivery, Endpoint
from app.base.webhooks.settings import WebhookSettings
from app.core.clock import latest_believable_time, now
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime


def move_times_back(runtime: Runtime) -> None:
    """Correct the times that are too far ahead. If there are none, nothing is written."""
    with runtime.reading(EVERY_ORGANIZATION) as db:
        organizations = {
            *db.scalars(select(Endpoint.organization_id).where(_endpoint_is_ahead(db))),
            *db.scalars(select(Delivery.organization_id).where(_delivery_is_ahead()).distinct()),
        }
    for organization_id in organizations:
        with runtime.writing(organization_id) as db:
            _move_endpoints_back(db)
            _move_deliveries_back(db)


def _move_endpoints_back(db: Db) -> None:
    for condition, longest in _longest_waits(db):
        ahead = Endpoint.free_at > latest_believable_time() + longest
        db.execute(update(Endpoint).where(condition, ahead).values(free_at=now() + longest))


def _endpoint_is_ahead(db: Db) -> ColumnElement[bool]:
    limit = latest_believable_time()
    return or_(
        *(kind & (Endpoint.free_at > limit + longest) for kind, longest in _longest_waits(db))
    )


def _longest_waits(db: Db) -> list[tuple[ColumnElement[bool], timedelta]]:
    """How far ahead `free_at` can rightly be: for a leased, a paused and an idle endpoint."""
    settings = db.settings.of(WebhookSettings)
    lease = lease_seconds(db)
    not_leased = Endpoint.lease_token.is_(None)
    return [
        (~not_leased, timedelta(seconds=lease)),
        (not_leased & (Endpoint.rounds_down > 0), timedelta(seconds=settings.webhook_rest_seconds)),
        (not_leased & (Endpoint.rounds_down == 0), timedelta(0)),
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
