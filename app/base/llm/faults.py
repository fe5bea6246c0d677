"""What can go wrong with a call, sorted by whether trying again can help."""

import math
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from app.base.workflows.errors import PermanentError, RetryAfter

LONGEST_QUOTE = 300


class ModelFault(Exception):
    """A failed call. Unless it is one of the subclasses, the step retries it with backoff."""

    def __init__(self, kind: str, message: str) -> None:
        Exception.__init__(self, message)
        self.kind, self.message = kind, message


class PermanentFault(ModelFault, PermanentError):
    pass


class WaitAndRetry(ModelFault, RetryAfter):
    def __init__(self, kind: str, message: str, seconds: float) -> None:
        super().__init__(kind, message)
        self.seconds = seconds


def fault_for_status(status: int, body: Any, retry_after: str | None, api_key: str) -> ModelFault:
    error = _error_in(body)
    said = f"HTTP {status}: {quote(error.get('message') or 'no reason given', api_key)}"
    if status == 401:
        # Providers repeat part of a wrong key in their message, so it is not passed on.
        return PermanentFault("bad_key", "The endpoint refused the API key (HTTP 401).")
    if status == 402 or "insufficient_quota" in (error.get("code"), error.get("type")):
        return PermanentFault("no_quota", f"The account's quota is used up. {said}")
    if status == 403:
        return PermanentFault("forbidden", f"The key may not use this model. {said}")
    if status == 404:
        return PermanentFault("not_found", f"Check the model's name and the base URL. {said}")
    if status == 429:
        return _temporary("rate_limited", f"The endpoint is limiting calls. {said}", retry_after)
    if status >= 500 or status in (408, 409):
        return _temporary("server_error", f"The endpoint failed. {said}", retry_after)
    if "max_tokens" in said or "max_completion_tokens" in said:
        said += " See QUIZLOOP_LLM_TOKEN_LIMIT and QUIZLOOP_LLM_TOKEN_LIMIT_FIELD."
    return PermanentFault("bad_request", f"The endpoint refused the request. {said}")


def quote(words: object, api_key: str) -> str:
    """A provider's text, made safe to store and show: one short line without the API key."""
    line = without_key(str(words), api_key)[:LONGEST_QUOTE]
    return " ".join("".join(each if each.isprintable() else " " for each in line).split())


def without_key(text: str, api_key: str) -> str:
    """Hide the key, unless it is a short placeholder such as `none`, which is also a word."""
    return text.replace(api_key, "[key]") if len(api_key) >= 8 else text


def _error_in(body: Any) -> dict[str, Any]:
    if isinstance(body, list) and body:  # as Gemini sends it
        body = body[0]
    if isinstance(body, dict):
        body = body.get("error", body)
    return {"message": body} | body if isinstance(body, dict) else {"message": body}


def _temporary(kind: str, message: str, retry_after: str | None) -> ModelFault:
    seconds = _seconds_until(retry_after or "")
    if not 0 < seconds < math.inf:
        return ModelFault(kind, message)
    return WaitAndRetry(kind, message, seconds)


def _seconds_until(retry_after: str) -> float:
    """The header is a number of seconds or a date."""
    with suppress(ValueError):
        return float(retry_after)
    with suppress(TypeError, ValueError):
        return (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
    return 0
