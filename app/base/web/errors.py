"""The one place where an error becomes an HTTP reply."""

import logging
from typing import Any

from flask import Response, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from app.base.web.api import json_response
from app.core.database import is_unavailable, state_of
from app.core.errors import Conflict, RequestError, TooLarge, Unavailable
from engines.messages import Message

log = logging.getLogger(__name__)

UNIQUE_VIOLATION = "23505"

BODY_TOO_LARGE = Message("body_too_large", "What was sent is over the limit of {most:,} bytes.")
SERVER_BUSY = Message("database_unavailable", "The server is busy. Try again in a moment.")
MADE_TWICE = Message(
    "made_at_same_moment", "Another request made the same thing at the same moment. Try again."
)
INTERNAL_ERROR = Message("internal_error", "Something went wrong on our side.")
UNREADABLE_REQUEST = Message("request_unreadable", "The request is incomplete or cannot be read.")
HTTP_ERRORS = {
    404: Message("address_unknown", "There is nothing at this address."),
    405: Message("method_not_allowed", "This address does not take that method."),
}


def as_request_error(error: Exception) -> RequestError:
    if isinstance(error, RequestError):
        return error
    if isinstance(error, RequestEntityTooLarge):
        return TooLarge(BODY_TOO_LARGE.format(most=request.max_content_length))
    if isinstance(error, HTTPException):
        status = error.code or 400
        message = HTTP_ERRORS.get(status, UNREADABLE_REQUEST)
        failure = RequestError(message, code=error.name.lower().replace(" ", "_"))
        failure.status = status
        return failure
    if is_unavailable(error):
        log.warning("The database is unavailable: %s", error)
        return Unavailable(SERVER_BUSY)
    if state_of(error) == UNIQUE_VIOLATION:
        return Conflict(MADE_TWICE)
    log.error("%s %r failed", request.method, request.path, exc_info=error)
    failure = RequestError(INTERNAL_ERROR, code="internal_error")
    failure.status = 500
    return failure


def json_error(error: Exception) -> Response:
    failure = as_request_error(error)
    body = {
        "code": failure.code,
        **_described(failure.message),
        "details": failure.details,
        "problems": [{"path": path, **_described(one)} for path, one in failure.problems()],
    }
    response = json_response({"error": body}, failure.status)
    if failure.retry_after is not None:
        response.headers["Retry-After"] = str(failure.retry_after)
    if failure.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if methods := getattr(error, "valid_methods", None):
        response.headers["Allow"] = ", ".join(methods)
    return response


def _described(message: Message) -> dict[str, Any]:
    """The English, and what a program needs to say the same in its own words."""
    parameters = {name: _parameter(value) for name, value in message.parameters.items()}
    return {"message": message, "message_code": message.code, "parameters": parameters}


def _parameter(value: object) -> object:
    if isinstance(value, Message):
        return _described(value)
    # Refused text may hold an unpaired surrogate, which JSON cannot.
    return value.encode(errors="replace").decode() if isinstance(value, str) else value
