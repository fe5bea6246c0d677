"""Gives each request an id, which its reply and its log lines carry."""

import logging
import re
import time
from collections.abc import Iterable
from random import getrandbits
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from app.core.logs import LOG_CONTEXT

log = logging.getLogger(__name__)

# A proxy's or a client's own id is kept, if it is safe to repeat in a header and in the log.
SAFE_ID = re.compile(r"[A-Za-z0-9_.:=-]{1,128}")


def with_request_ids(application: WSGIApplication) -> WSGIApplication:
    def identified(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        id, began = environ.get("HTTP_X_REQUEST_ID"), time.perf_counter()
        if not (id and SAFE_ID.fullmatch(id)):
            id = f"req_{getrandbits(64):016x}"

        def start(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            if log.isEnabledFor(logging.DEBUG):
                took = round((time.perf_counter() - began) * 1000, 1)
                asked = environ["REQUEST_METHOD"], environ["PATH_INFO"]
                log.debug("%s %r", *asked, extra={"status": int(status[:3]), "milliseconds": took})
            return start_response(status, [*headers, ("X-Request-Id", id)], *error)

        token = LOG_CONTEXT.set({"request_id": id})
        try:
            return application(environ, start)
        finally:
            LOG_CONTEXT.reset(token)

    return identified
