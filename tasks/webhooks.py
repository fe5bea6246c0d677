"""Webhooks keep their attempts and due times in SQL, so these tasks have no retry policy."""

from celery import shared_task

from app.core.queues import Queue
from app.core.runtime import Runtime, process_runtime
from app.webhooks import clock_step, courier
from app.webhooks.outbox import DELIVER
from app.webhooks.settings import WebhookSettings
from tasks.declare import periodic


def _deliver(organization_id: str, endpoint_id: str) -> None:
    courier.deliver(process_runtime(), organization_id, endpoint_id)


def _dispatch(runtime: Runtime) -> None:
    clock_step.move_times_back(runtime)
    courier.dispatch(runtime)


deliver = shared_task(_deliver, name=DELIVER)
dispatch = periodic(
    "webhooks.dispatch",
    Queue.WEBHOOKS,
    lambda settings: settings.of(WebhookSettings).webhook_poll_seconds,
    _dispatch,
)
