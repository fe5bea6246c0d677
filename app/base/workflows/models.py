from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from app.core.clock import now
from app.core.tables import TenantRow, partial_index

OF_WORKFLOW = "ops_workflows.id"


class Workflow(TenantRow):
    __tablename__ = "ops_workflows"
    __table_args__ = (
        # No index holds a column that a checkpoint changes, so PostgreSQL updates rows in place.
        partial_index(
            "ix_ops_workflows_open",
            *("status", "workflow_type", "organization_id", "priority", "id"),
            where="status <> 'completed'",
        ),
        partial_index(
            "ix_ops_workflows_rare",
            *("workflow_type", "organization_id", "id"),
            where="trigger_type <> 'submission'",
        ),
        partial_index(
            "uq_ops_workflows_exclusive_key",
            *("exclusive_key", "workflow_type", "organization_id"),
            where="exclusive_key IS NOT NULL AND completed_at IS NULL",
            unique=True,
        ),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    workflow_type: Mapped[str]
    trigger_type: Mapped[str]
    trigger_id: Mapped[str | None]
    # The course whose teachers may follow it.
    course_id: Mapped[str | None]
    # At most one unfinished workflow of a type holds a given key.
    exclusive_key: Mapped[str | None]
    status: Mapped[str] = mapped_column(default="pending")
    # Lower goes first.
    priority: Mapped[int] = mapped_column(default=5)
    input_data: Mapped[dict[str, Any] | None]
    output_data: Mapped[dict[str, Any] | None]
    error_message: Mapped[str | None]

    # The name of the step that runs next. None after the last step.
    next_step: Mapped[str | None]
    # How many steps have ended. A step that is repeated in rounds counts each time.
    checkpoints: Mapped[int] = mapped_column(default=0)
    retry_count: Mapped[int] = mapped_column(default=0)
    due_at: Mapped[datetime | None]

    lease_token: Mapped[str | None]
    lease_expires_at: Mapped[datetime | None]
    lost_leases: Mapped[int] = mapped_column(default=0)
    # The started flag. It is committed before a quarantined step or a `prepare` begins.
    step_started_at: Mapped[datetime | None]
    crashes: Mapped[int] = mapped_column(default=0)

    started_at: Mapped[datetime | None]
    completed_at: Mapped[datetime | None]
    created_at: Mapped[datetime] = mapped_column(default=now)
    updated_at: Mapped[datetime] = mapped_column(default=now)


class WorkflowStep(TenantRow):
    """A checkpoint, written once, with the step's own writes. Other states are derived."""

    __tablename__ = "ops_workflow_steps"

    workflow_id: Mapped[str] = mapped_column(
        ForeignKey(OF_WORKFLOW, ondelete="CASCADE"), primary_key=True
    )
    sequence: Mapped[int] = mapped_column(primary_key=True)
    step_name: Mapped[str]
    status: Mapped[str] = mapped_column(default="completed")
    retry_count: Mapped[int]
    summary: Mapped[str | None]
    warnings: Mapped[list[str] | None]
    task_id: Mapped[str | None]
    cohort_size: Mapped[int]
    started_at: Mapped[datetime]
    completed_at: Mapped[datetime]


class WorkflowContext(TenantRow):
    __tablename__ = "ops_workflow_context"

    workflow_id: Mapped[str] = mapped_column(
        ForeignKey(OF_WORKFLOW, ondelete="CASCADE"), primary_key=True
    )
    context_json: Mapped[dict[str, Any]]
    updated_at: Mapped[datetime] = mapped_column(default=now)


class WorkflowLog(TenantRow):
    """An unusual event. Routine lines are derived from the checkpoints."""

    __tablename__ = "ops_workflow_logs"

    id: Mapped[str] = mapped_column(primary_key=True)
    workflow_id: Mapped[str] = mapped_column(
        ForeignKey(OF_WORKFLOW, ondelete="CASCADE"), index=True
    )
    level: Mapped[str]
    message: Mapped[str]
    trace: Mapped[str | None]
    task_id: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=now)
