"""The Celery app and its beat schedule."""

import pkgutil
import time
from datetime import UTC, datetime
from importlib import import_module
from typing import Any

from celery import Celery
from celery.beat import BeatLazyFunc
from celery.schedules import schedule as interval

import tasks
from app.base.workflows.definition import workflow_types
from app.base.workflows.settings import WorkflowSettings
from app.core.broker import broker_url
from app.core.queues import Queue
from app.core.settings import Settings
from tasks.declare import PERIODIC
from tasks.reconcile import reconcile


def create_celery(settings: Settings) -> Celery:
    for module in pkgutil.iter_modules(tasks.__path__, "tasks."):
        import_module(module.name)
    celery = Celery("quizloop", broker=broker_url(settings))
    celery.conf.update(
        # Results and redelivery are the database's business. Left to Redis, a restart stops the
        # worker, and a long countdown runs a task several times.
        task_ignore_result=True,
        # Or beat would add a job of Celery's own, timed by the wall clock.
        result_expires=None,
        broker_transport_options={"ack_emulation": False},
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        task_default_queue=Queue.JOBS.value,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        beat_scheduler="celery.beat:Scheduler",
        beat_schedule=beat_schedule(settings),
    )
    # Threads that Celery starts look their app up here.
    celery.set_default()
    return celery


def beat_schedule(settings: Settings) -> dict[str, Any]:
    every = settings.of(WorkflowSettings).reconcile_seconds
    watched = {step.queue for kind in workflow_types().values() for step in kind.steps}
    schedule = {
        f"reconcile {queue}": _entry(reconcile.name, queue, every)
        | {"args": (queue.value, BeatLazyFunc(time.time))}
        for queue in watched
    }
    return schedule | {j.task: _entry(j.task, j.queue, j.seconds(settings)) for j in PERIODIC}


def _entry(task: str, queue: Queue, seconds: float) -> dict[str, Any]:
    # What piles up while the workers are down is dropped, not worked through.
    options = {"queue": queue.value, "expires": max(60, seconds)}
    return {"task": task, "schedule": interval(seconds, nowfun=_monotonic_now), "options": options}


def _monotonic_now() -> datetime:
    """Beat only measures intervals. By the wall clock it would stop whenever that is set back."""
    return datetime.fromtimestamp(time.monotonic(), UTC)
