"""Webhooks keep their attempts and due times in the database, so Celery does not retry them."""

from celery import shared_task

from app.base.webhooks import clock_step, delivery_worker
from app.base.webhooks.outbox import DELIVER
from app.core.runtime import Runtime, process_runtime


def _deliver(organization_id: str, endpoint_id: str) -> None:
    delivery_worker.deliver(process_runtime(), organization_id, endpoint_id)


def dispatch(runtime: Runtime) -> None:
    clock_step.move_times_back(runtime)
    delivery_worker.dispatch(runtime)


deliver = shared_task(_deliver, name=DELIVER)
