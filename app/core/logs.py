"""Where log lines go, for every role."""

import logging

from app.core.settings import Settings


def configure_logging(settings: Settings) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
