"""Workers and beat have no port to probe, so they show that they are alive by touching a file."""

from pathlib import Path

from celery.utils.dispatch import Signal

from app.core.settings import Settings
from app.hosting.settings import HostingSettings


def touch_on(signal: Signal, settings: Settings) -> None:
    if file := settings.of(HostingSettings).heartbeat_file:
        signal.connect(lambda **_: Path(file).touch(), weak=False)
