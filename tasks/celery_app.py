"""The Celery app. Importing this module declares every task."""

from celery import Celery

import tasks.steps  # noqa: F401
from app.core.broker import celery_for
from app.core.features import load_models
from app.core.queues import Queue
from app.core.settings import Settings
from tasks.schedule import beat_schedule


def create_celery(settings: Settings) -> Celery:
    load_models()
    celery = celery_for(settings)
    celery.conf.update(
        # The database handles results and redelivery. If Redis did, its restart would stop the
        # worker, and a task with a long countdown would run several times.
        task_ignore_result=True,
        # Otherwise beat would add a job of Celery's own, timed by the wall clock.
        result_expires=None,
        broker_transport_options={"ack_emulation": False},
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        task_default_queue=Queue.JOBS.value,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        beat_scheduler="tasks.beat:Scheduler",
        beat_schedule=beat_schedule(settings),
    )
    # Threads that Celery starts look their app up here.
    celery.set_default()
    return celery
