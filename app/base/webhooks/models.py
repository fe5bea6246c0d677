from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from app.core.clock import now
from app.core.sql import constant
from app.core.tables import TenantRow, partial_index

EVENTS = (
    "submission.processed",
    "submission.rescored",
    "submission.withdrawn",
    "grade.changed",
    "workflow.failed",
    "review.requested",
    "content.published",
    "content.trial_ended",
)


class DeliveryStatus(StrEnum):
    PENDING = "pending"
    DELIVERED = "delivered"
    FAILED = "failed"


class Receiver(TenantRow):
    """What one worker at a time calls. See `leases`."""

    __abstract__ = True
    # How many calls, one after another, a worker may make under one lease.
    CALLS_IN_A_LEASE = 1

    id: Mapped[str] = mapped_column(primary_key=True, sort_order=-1)
    lease_token: Mapped[str | None]
    # Until then it is leased, or paused.
    free_at: Mapped[datetime] = mapped_column(default=now)
    rounds_down: Mapped[int] = mapped_column(default=0)


class Endpoint(Receiver):
    __tablename__ = "ops_webhook_endpoints"
    __table_args__ = (Index(None, "organization_id"),)

    url: Mapped[str]
    description: Mapped[str] = mapped_column(default="")
    events: Mapped[list[str]]
    # Kept as it is, unlike a token: signing needs the secret itself.
    secret: Mapped[str]
    enabled: Mapped[bool] = mapped_column(default=True)
    created_at: Mapped[datetime] = mapped_column(default=now)


class Delivery(TenantRow):
    __tablename__ = "ops_webhook_deliveries"
    __table_args__ = (
        Index(None, "endpoint_id", "id"),
        partial_index(
            "ix_ops_webhook_deliveries_due", "endpoint_id", "due_at", where="status = 'pending'"
        ),
        partial_index(
            "ix_ops_webhook_deliveries_student_id", "student_id", where="student_id IS NOT NULL"
        ),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    # No foreign key, so that deleting an endpoint can never fail a step that emits an event.
    endpoint_id: Mapped[str]
    event: Mapped[str]
    data: Mapped[dict[str, Any]]
    # Whom `data` is about, so that it is exported and erased with them.
    student_id: Mapped[str | None]
    status: Mapped[str] = mapped_column(default=DeliveryStatus.PENDING.value)
    attempts: Mapped[int] = mapped_column(default=0)
    due_at: Mapped[datetime | None] = mapped_column(default=now)
    attempted_at: Mapped[datetime | None]
    response_status: Mapped[int | None]
    error: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=now)


IS_PENDING = Delivery.status == constant(DeliveryStatus.PENDING)
