"""Loads the Celery app by name, as the `celery` command does, so `app` never imports `tasks`."""

from pkgutil import resolve_name

from celery import Celery
from celery.signals import setup_logging

from app.core.settings import Settings

QUIET = {"without_mingle": True, "without_gossip": True, "quiet": True}


@setup_logging.connect  # type: ignore[untyped-decorator]
def _leave_logging_alone(**_: object) -> None:
    """While this signal has a receiver, Celery installs no handlers or formats of its own."""


def load_celery(settings: Settings) -> Celery:
    return resolve_name("tasks.celery_app:create_celery")(settings)
