"""The two kinds of task: a step of a workflow, and a job that beat starts."""

import logging
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from celery import shared_task
from sqlalchemy.exc import OperationalError

from app.base.workflows.chains import Ticket
from app.base.workflows.failures import RetryPolicy, StepFailed
from app.base.workflows.runner import run_step
from app.core.queues import Queue
from app.core.runtime import Runtime, process_runtime
from app.core.settings import Settings

log = logging.getLogger(__name__)

Job = Callable[[Runtime], None]
# Past its time limit a step is interrupted; this much later, its process is killed.
GRACE_SECONDS = 15


@dataclass(frozen=True)
class Periodic:
    task: str
    queue: Queue
    seconds: Callable[[Settings], float]


PERIODIC: list[Periodic] = []


def step_task(name: str, *, retries: int, backoff: int, timeout: int | None = None) -> Any:
    """Retries after `backoff` seconds, then twice that, and so on. Only prefork keeps `timeout`."""

    def run(task: Any, ticket: dict[str, Any] | None) -> dict[str, Any] | None:
        policy = RetryPolicy(retries, backoff, task.request.retries if ticket else None)
        held = Ticket(**ticket) if ticket else None
        if onward := run_step(process_runtime(), name, task.request.id, held, policy):
            return asdict(onward)
        task.request.chain = None
        return None

    return shared_task(
        run,
        name=name,
        bind=True,
        autoretry_for=(StepFailed,),
        max_retries=retries,
        retry_backoff=backoff,
        retry_jitter=False,
        soft_time_limit=timeout,
        time_limit=timeout and timeout + GRACE_SECONDS,
    )


def periodic(name: str, queue: Queue, seconds: Callable[[Settings], float], job: Job) -> Any:
    """Beat keeps no state and may run twice, so a job must find out in SQL what is due."""
    PERIODIC.append(Periodic(name, queue, seconds))

    def run() -> None:
        try:
            job(process_runtime())
        except OperationalError as error:
            log.warning("The database is unavailable, so %s waits for its turn: %s", name, error)

    # Without events, so that ticks do not push the workflows' tasks out of Flower.
    return shared_task(run, name=name, send_events=False)
