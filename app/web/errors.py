"""The one place where an error becomes an HTTP reply."""

import logging

from flask import Response, request
from sqlalchemy import exc
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from app.core.database import is_outage
from app.core.errors import Conflict, Refusal, TooLarge, Unavailable
from app.web.api import json_response

log = logging.getLogger(__name__)

UNIQUE_VIOLATION = "23505"


def as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, RequestEntityTooLarge):
        return TooLarge(f"The body is over the limit of {request.max_content_length:,} bytes.")
    if isinstance(error, HTTPException):
        refusal = Refusal(error.description or "", code=error.name.lower().replace(" ", "_"))
        refusal.status = error.code or 400
        return refusal
    if is_outage(error) or isinstance(error, exc.OperationalError):
        log.warning("The database is unavailable: %s", error)
        return Unavailable("The database is unavailable or busy. Try again.")
    if getattr(getattr(error, "orig", None), "sqlstate", None) == UNIQUE_VIOLATION:
        return Conflict("Another request made the same thing at the same moment. Try again.")
    log.error("%s %r failed", request.method, request.path, exc_info=error)
    refusal = Refusal("Something went wrong on our side.", code="internal_error")
    refusal.status = 500
    return refusal


def json_error(error: Exception) -> Response:
    refusal = as_refusal(error)
    body = {"code": refusal.code, "message": refusal.message, "details": refusal.details}
    response = json_response({"error": body}, refusal.status)
    if refusal.retry_after is not None:
        response.headers["Retry-After"] = str(refusal.retry_after)
    if refusal.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if methods := getattr(error, "valid_methods", None):
        response.headers["Allow"] = ", ".join(methods)
    return response
