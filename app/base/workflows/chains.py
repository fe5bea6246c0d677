"""Sends Celery chains to the broker. They are built by task name: `app` never imports `tasks`."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from app.base.workflows.definition import WorkflowType
from app.base.workflows.leases import Lease
from app.core.clock import now
from app.core.runtime import Db, Runtime

# The waiting flag expires, because the message that it stands for may be lost.
WAITING_FLAG_SECONDS = 5


def notify(runtime: Runtime, kind: WorkflowType) -> None:
    """Send a chain that will claim pending workflows, unless one is already waiting."""

    def send() -> None:
        if runtime.broker.flags.set(f"waiting:{kind.name}", WAITING_FLAG_SECONDS):
            _send(runtime, kind, kind.steps[0].name, None)

    runtime.broker.later(f"notify:{kind.name}", send, f"busy:{kind.name}")


def clear_waiting_flag(runtime: Runtime, kind: WorkflowType) -> None:
    """Record that no chain is waiting any more, so that the next `notify` sends one."""
    runtime.broker.flags.clear(f"waiting:{kind.name}")


def delay_notifications(runtime: Runtime, kind: WorkflowType, seconds: float) -> None:
    """Give the next cohort time to fill. All calls of `notify` in that time become one."""
    if seconds >= 0.001:
        runtime.broker.flags.set(f"busy:{kind.name}", seconds)


def enqueue_claim(runtime: Runtime, kind: WorkflowType) -> None:
    """Like `notify`, but it ignores the waiting flag."""
    first = kind.steps[0].name
    runtime.broker.later(f"claim:{kind.name}", lambda: _send(runtime, kind, first, None))


@dataclass(frozen=True)
class Chain:
    """The tasks from one step to the last, for workflows that are already leased."""

    kind: WorkflowType
    first_step: str | None
    lease: Lease
    retries: int = 0
    due_at: datetime | None = None

    def send_on_commit(self, db: Db) -> None:
        db.on_commit.append(lambda: self.send(db.runtime))

    def send(self, runtime: Runtime) -> None:
        def send() -> None:
            wait = (self.due_at - now()).total_seconds() if self.due_at else 0
            options = {"retries": self.retries, "countdown": wait if wait > 0 else None}
            _send(runtime, self.kind, self.first_step, self.lease, **options)

        runtime.broker.later(self.lease.token, send)


def _send(
    runtime: Runtime, kind: WorkflowType, first: str | None, lease: Lease | None, **options: Any
) -> None:
    tasks = [(step.task, step.queue.value) for step in kind.steps_from(first)]
    runtime.broker.send_chain(tasks, lease and asdict(lease), **options)
