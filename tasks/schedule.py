"""The jobs that beat starts. Beat keeps no state and may run twice, so each job asks the database
what is due.
"""

import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from celery import shared_task
from celery.beat import BeatLazyFunc
from celery.schedules import schedule as interval
from sqlalchemy.exc import OperationalError

from app.attempts.settings import DeadlineSettings, ReleaseSettings
from app.base.llm import quota
from app.base.webhooks.settings import WebhookSettings
from app.base.workflows import reconciler
from app.base.workflows.definition import workflow_types
from app.base.workflows.settings import WorkflowSettings
from app.core.queues import Queue
from app.core.runtime import Runtime, process_runtime
from app.core.settings import Settings
from app.features.content import waiting
from app.features.content.settings import ProductionSettings
from app.features.evolution import sweeps
from app.features.evolution.settings import EvolutionSettings
from app.features.lti import roster_schedule, rosters
from app.learners.settings import CalibrationSettings
from app.learners.updates import calibrate_what_is_due, renew_what_is_due, replay_what_is_outdated
from app.operations import counters, retention
from app.operations.settings import RetentionSettings
from app.pipeline.finishing import hand_in_overdue
from app.pipeline.release_workflow import release_what_is_due
from tasks import lms_grades, webhooks

log = logging.getLogger(__name__)

LONGEST_CALIBRATION_CHECK_SECONDS = 300
RENEWAL_CHECK_SECONDS = 60


def job_task(name: str, job: Callable[..., None]) -> Any:
    def run(*arguments: Any) -> None:
        try:
            job(process_runtime(), *arguments)
        except OperationalError as error:
            log.warning("The database is unavailable, so %s is skipped this time: %s", name, error)

    # Without events, so that these frequent tasks do not push the workflows' tasks out of Flower.
    return shared_task(run, name=name, send_events=False)


def _reconcile(runtime: Runtime, queue: str, sent_at: float) -> None:
    reconciler.reconcile(runtime, Queue(queue), datetime.fromtimestamp(sent_at, UTC))


reconcile = job_task("workflows.reconcile", _reconcile)
end_attempts = job_task("attempts.hand_in_overdue", hand_in_overdue)
release = job_task("release.start_due", release_what_is_due)
calibrate = job_task("calibration.start_due", calibrate_what_is_due)
replay = job_task("calibration.replay_outdated", replay_what_is_outdated)
renew = job_task("recommendations.start_due", renew_what_is_due)
poll_reviews = job_task("content.poll_reviews", waiting.poll)
start_sweeps = job_task("evolution.start_due_sweeps", sweeps.start_due_sweeps)
resume_model_work = job_task("models.resume_waiting", quota.resume_waiting)
count = job_task("operations.tally", counters.advance)
delete_expired = job_task("operations.retention", retention.sweep)
read_rosters = job_task(roster_schedule.READ_DUE_ROSTERS, rosters.read_due_rosters)
dispatch_webhooks = job_task("webhooks.dispatch", webhooks.dispatch)
dispatch_grades = job_task("lms_grades.dispatch", lms_grades.dispatch)


def beat_schedule(settings: Settings) -> dict[str, Any]:
    reconcile_seconds = settings.of(WorkflowSettings).reconcile_seconds
    calibration_seconds = settings.of(CalibrationSettings).calibration_interval_seconds
    outbox_seconds = settings.of(WebhookSettings).webhook_poll_seconds
    entries = [
        # On the grading queue, where no long job can delay it.
        _every(settings.of(DeadlineSettings).deadline_check_seconds, end_attempts, Queue.GRADING),
        _every(settings.of(ReleaseSettings).release_check_seconds, release),
        _every(min(calibration_seconds, LONGEST_CALIBRATION_CHECK_SECONDS), calibrate),
        _every(reconcile_seconds, replay),
        _every(RENEWAL_CHECK_SECONDS, renew),
        _every(settings.of(ProductionSettings).review_poll_seconds, poll_reviews),
        _every(settings.of(EvolutionSettings).sweep_check_seconds, start_sweeps),
        _every(quota.CHECK_SECONDS, resume_model_work),
        _every(roster_schedule.CHECK_SECONDS, read_rosters, Queue.WEBHOOKS),
        _every(counters.EVERY_SECONDS, count),
        _every(settings.of(RetentionSettings).retention_sweep_seconds, delete_expired),
        _every(outbox_seconds, dispatch_webhooks, Queue.WEBHOOKS),
        _every(outbox_seconds, dispatch_grades, Queue.WEBHOOKS),
    ]
    schedule = {entry["task"]: entry for entry in entries}
    # Each queue that carries steps has its own reconciler.
    for queue in {step.queue for kind in workflow_types().values() for step in kind.steps}:
        arguments = {"args": (queue.value, BeatLazyFunc(time.time))}
        schedule[f"reconcile {queue}"] = _every(reconcile_seconds, reconcile, queue) | arguments
    return schedule


def _every(seconds: float, task: Any, queue: Queue = Queue.JOBS) -> dict[str, Any]:
    # Jobs that pile up while the workers are down expire, and are not run later.
    options = {"queue": queue.value, "expires": max(60, seconds)}
    return {"task": task.name, "schedule": interval(seconds, nowfun=_now), "options": options}


def _now() -> datetime:
    """The monotonic clock. With the wall clock, beat would stop whenever that is set back."""
    return datetime.fromtimestamp(time.monotonic(), UTC)
