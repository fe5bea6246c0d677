"""The transition table. `transition` is the only way that a workflow's status changes."""

from collections.abc import Sequence
from enum import Enum, StrEnum
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, bindparam, update

from app.base.workflows.models import Workflow
from app.core.clock import now
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.core.sql import constant, in_list
from engines.messages import Message


class Status(StrEnum):
    PENDING = "pending"
    RUNNING = "running"
    RETRYING = "retrying"
    WAITING_HUMAN = "waiting_human"
    WAITING_QUOTA = "waiting_quota"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELLED = "cancelled"


STATUS_WORDS: dict[str, Message] = {
    Status.PENDING: Message("workflow_pending", "pending"),
    Status.RUNNING: Message("workflow_running", "running"),
    Status.RETRYING: Message("workflow_retrying", "retrying"),
    Status.WAITING_HUMAN: Message("workflow_waiting_human", "waiting for a person"),
    Status.WAITING_QUOTA: Message("workflow_waiting_quota", "waiting for the daily limit"),
    Status.COMPLETED: Message("workflow_completed", "completed"),
    Status.FAILED: Message("workflow_failed", "failed"),
    Status.CANCELLED: Message("workflow_cancelled", "cancelled"),
}

LEASED = (Status.RUNNING, Status.RETRYING)
BACKLOG = (Status.PENDING, *LEASED)
UNFINISHED = (*BACKLOG, Status.WAITING_HUMAN, Status.WAITING_QUOTA, Status.FAILED)

BY_SUBMISSION = "submission"
# Lets a query use the small index of the workflows that no submission started.
NOT_BY_SUBMISSION = Workflow.trigger_type != constant(BY_SUBMISSION)


class Event(Enum):
    """Each has a name, the statuses that it applies to, and the status that it leads to."""

    START = "start", (Status.PENDING,), Status.RUNNING
    STEP_SUCCESS = "step_success", (Status.RUNNING,), Status.RUNNING
    STEP_FAIL = "step_fail", (Status.RUNNING,), Status.RETRYING
    RETRY_TIMEOUT = "retry_timeout", (Status.RETRYING,), Status.RUNNING
    GIVE_UP = "give_up", LEASED, Status.FAILED
    WAIT = "wait", (Status.RUNNING,), Status.WAITING_HUMAN
    DECISION = "decision", (Status.WAITING_HUMAN,), Status.RUNNING
    QUOTA_USED_UP = "quota_used_up", (Status.RUNNING,), Status.WAITING_QUOTA
    QUOTA_ALLOWS = "quota_allows", (Status.WAITING_QUOTA,), Status.RUNNING
    ALL_STEPS_COMPLETE = "all_steps_complete", (Status.RUNNING,), Status.COMPLETED
    MANUAL_RESUME = "manual_resume", (Status.FAILED,), Status.RUNNING
    CANCEL_SIGNAL = "cancel_signal", UNFINISHED, Status.CANCELLED
    MANUAL_RESTART = "manual_restart", (Status.CANCELLED,), Status.RUNNING

    def __init__(self, _: str, sources: tuple[Status, ...], target: Status) -> None:
        self.sources, self.target = sources, target


def has_status(*statuses: str) -> ColumnElement[bool]:
    """Written so that both databases can use the partial index of unfinished workflows."""
    wanted = Workflow.status.in_([constant(status) for status in statuses])
    if Status.COMPLETED in statuses:
        return wanted
    return wanted & (Workflow.status != constant(Status.COMPLETED))


def transition(
    db: Db, ids: Sequence[str], event: Event, checkpointed: bool = False, **columns: Any
) -> int:
    """Moves those of the workflows that the event applies to, and returns their number."""
    columns["updated_at"] = now()
    if event.target not in LEASED:
        columns |= {"lease_token": None, "lease_expires_at": None}
    if event.target in (Status.COMPLETED, Status.CANCELLED):
        columns["completed_at"] = columns["updated_at"]
    values = {f"new_{name}": value for name, value in columns.items()}
    return len(db.run(_move(event, tuple(columns)), ids=ids, ended=int(checkpointed), **values))


@cache
def _move(event: Event, columns: tuple[str, ...]) -> Prepared:
    return Prepared(
        update(Workflow)
        .where(in_list(Workflow.id, "ids"), in_list(Workflow.status, event.sources))
        .values(status=event.target.value, checkpoints=Workflow.checkpoints + bindparam("ended"))
        .values({name: bindparam(f"new_{name}") for name in columns})
        .returning(Workflow.id)
    )
