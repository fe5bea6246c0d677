"""Webhooks keep their attempts and due times in SQL, so these tasks have no retry policy."""

from celery import shared_task

from app.base.webhooks import clock_step, delivery_worker
from app.base.webhooks.outbox import DELIVER
from app.base.webhooks.settings import WebhookSettings
from app.core.queues import Queue
from app.core.runtime import Runtime, process_runtime
from tasks.declare import periodic


def _deliver(organization_id: str, endpoint_id: str) -> None:
    delivery_worker.deliver(process_runtime(), organization_id, endpoint_id)


def _dispatch(runtime: Runtime) -> None:
    clock_step.move_times_back(runtime)
    delivery_worker.dispatch(runtime)


deliver = shared_task(_deliver, name=DELIVER)
dispatch = periodic(
    "webhooks.dispatch",
    Queue.WEBHOOKS,
    lambda settings: settings.of(WebhookSettings).webhook_poll_seconds,
    _dispatch,
)
