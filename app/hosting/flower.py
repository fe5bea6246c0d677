"""Flower, behind a login and read-only: workflows are resumed and cancelled through the API."""

import logging

from flower import urls
from flower.app import Flower
from flower.events import Events
from flower.inspector import Inspector
from flower.options import default_options as options

from app.core.broker import Broker
from app.core.settings import Settings
from app.hosting.celery_app import load_celery
from app.hosting.ports import listening_on
from app.hosting.settings import FlowerSettings
from app.hosting.signals import exit_within
from app.hosting.task_events import asking_for_task_events

log = logging.getLogger(__name__)

PASSWORD_FILE = "flower_password"
# Workers are named by their process id, so each restart leaves names that never come back.
FORGET_WORKERS_SECONDS = 600


def run_flower(settings: Settings, host: str, port: int) -> None:
    chosen = settings.of(FlowerSettings)
    options.address, options.port = host, port
    options.basic_auth = [f"{chosen.flower_user}:{_password(settings)}"]
    options.read_only = True
    options.max_tasks = chosen.flower_max_tasks
    options.purge_offline_workers = FORGET_WORKERS_SECONDS
    Events.events_enable_interval = 1000
    # Each question to the workers that is under way holds a connection to Redis.
    Inspector.max_concurrency = 1
    # Flower would serve its own metrics without the login.
    urls.handlers[:] = [h for h in urls.handlers if not (type(h) is tuple and h[0] == "/metrics")]
    flower = Flower(capp=load_celery(settings), options=options, **urls.settings)
    with asking_for_task_events(Broker(settings)):
        with listening_on(host, port):
            port = flower.start_http_server()
        log.info("Flower is at http://%s:%d, for the user %s.", host, port, chosen.flower_user)
        try:
            flower.start()
        finally:
            exit_within(1)
            flower.stop()


def _password(settings: Settings) -> str:
    if given := settings.of(FlowerSettings).flower_password:
        return given
    log.info("Flower's password is in %s", settings.data_dir / PASSWORD_FILE)
    return settings.kept_secret(PASSWORD_FILE)
