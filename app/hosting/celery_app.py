"""Reaches the Celery app by name, as the `celery` command does: `app` never imports `tasks`."""

from pkgutil import resolve_name

from celery import Celery

from app.core.settings import Settings

QUIET = {"without_mingle": True, "without_gossip": True, "quiet": True}


def load_celery(settings: Settings) -> Celery:
    return resolve_name("tasks.celery_app:create_celery")(settings)
