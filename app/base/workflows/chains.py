"""Puts chains on the broker. They are built by task name, so `app` never imports `tasks`."""

import secrets
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any

from app.base.workflows.definition import WorkflowType
from app.base.workflows.settings import WorkflowSettings
from app.core.clock import now
from app.core.collections import grouped
from app.core.runtime import Db, Runtime

# If the message that the flag stands for is lost, the next ring after this long sends another.
WAITING_FLAG_SECONDS = 5


@dataclass(frozen=True)
class Ticket:
    """What one task hands the next. It is worth nothing once the rows hold another token."""

    token: str
    # Workflow ids, by organisation.
    members: dict[str, list[str]]
    suspect: bool = False

    @classmethod
    def new(cls, members: Iterable[tuple[str, str]], suspect: bool = False) -> "Ticket":
        groups = grouped(members, lambda member: member[0])
        ids = {organization: [id for _, id in group] for organization, group in groups.items()}
        return cls(secrets.token_hex(8), ids, suspect)

    @property
    def ids(self) -> list[str]:
        return [id for ids in self.members.values() for id in ids]

    def lease(self, db: Db, due_at: datetime | None = None) -> dict[str, Any]:
        """The columns that give this ticket the lease. One that is not yet due starts then."""
        return {
            "lease_token": self.token,
            "lease_expires_at": lease_end(db, due_at),
            "step_started_at": None,
        }


def lease_end(db: Db, due_at: datetime | None = None) -> datetime:
    start = max(now(), due_at) if due_at else now()
    return start + timedelta(seconds=db.settings.of(WorkflowSettings).lease_seconds)


def notify(runtime: Runtime, kind: WorkflowType) -> None:
    """Ask for pending workflows to be claimed, unless a chain is already waiting to do so."""

    def send() -> None:
        if runtime.broker.flags.set(f"waiting:{kind.name}", WAITING_FLAG_SECONDS):
            _send(runtime, kind, 0, None)

    # On a busy system the ring lingers, and all that are asked for meanwhile become one.
    runtime.broker.later(f"ring:{kind.name}", send, f"busy:{kind.name}")


def reopen(runtime: Runtime, kind: WorkflowType) -> None:
    """The chain that was waiting has had its turn, so the next ring sends another."""
    runtime.broker.flags.clear(f"waiting:{kind.name}")


def linger(runtime: Runtime, kind: WorkflowType, seconds: float) -> None:
    """Hold rings back for this long, so that the next cohort has time to fill."""
    if seconds >= 0.001:
        runtime.broker.flags.set(f"busy:{kind.name}", seconds)


def enqueue_claim(runtime: Runtime, kind: WorkflowType) -> None:
    """Ring whatever the flag says, since the message that it stands for may be lost."""
    runtime.broker.later(f"insist:{kind.name}", lambda: _send(runtime, kind, 0, None))


def launch(
    db: Db,
    kind: WorkflowType,
    place: int,
    ticket: Ticket,
    retries: int = 0,
    due_at: datetime | None = None,
) -> None:
    """Once `db` commits, start a chain at this step for the workflows that the ticket leases."""
    db.on_commit.append(lambda: relaunch(db.runtime, kind, place, ticket, retries, due_at))


def relaunch(
    runtime: Runtime,
    kind: WorkflowType,
    place: int,
    ticket: Ticket,
    retries: int,
    due_at: datetime | None,
) -> None:
    def send() -> None:
        wait = (due_at - now()).total_seconds() if due_at else 0
        _send(runtime, kind, place, ticket, retries=retries, countdown=wait if wait > 0 else None)

    runtime.broker.later(ticket.token, send)


def _send(
    runtime: Runtime, kind: WorkflowType, place: int, ticket: Ticket | None, **options: Any
) -> None:
    tasks = [(step.task, step.queue.value) for step in kind.steps[place:]]
    runtime.broker.send_chain(tasks, ticket and asdict(ticket), **options)
