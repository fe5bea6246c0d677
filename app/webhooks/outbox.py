import logging
from collections.abc import Iterable, Mapping
from typing import Any

from app.core.session import Db

log = logging.getLogger(__name__)


def announce(db: Db, event: str, payloads: Iterable[Mapping[str, Any]]) -> None:
    log.debug("%s in %s", event, db.organization_id)
