"""Grades keep their refusals and due times in the database, so Celery does not retry them."""

from celery import shared_task

from app.core.runtime import process_runtime
from app.features.lms_grades import worker
from app.features.lms_grades.outbox import SEND


def _send(organization_id: str, gradebook_id: str) -> None:
    worker.send(process_runtime(), organization_id, gradebook_id)


dispatch = worker.dispatch
send = shared_task(_send, name=SEND)
