"""What can go wrong with a call, sorted by whether trying again can help."""

import math
import re
from collections.abc import Mapping, Set
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from app.base.workflows.errors import PermanentError, RetryAfter
from engines.messages import Message

LONGEST_QUOTE = 300
LONGEST_COMPLAINT = 5000
FILTERED = re.compile(
    r"content[ _](filter|policy|management|exists risk)|prohibited_content|flagged|invalid_prompt"
)
WAIT_IN_WORDS = re.compile(r"(?:retrydelay': '|(?:retry|try again) (?:in|after) )(\d+\.?\d*) ?s")
# Two kinds of 429 that a short wait does not end, even if the reply asks for one.
DAILY_QUOTA = re.compile(r"quotaid': '\w*perday")
NEVER_FITS = re.compile(r"request too large")

REFUSED = Message("model_refused", "The model refused: {reason}")
NOT_JSON = Message("model_reply_not_json", "The model's reply is not JSON.")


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


class Rejected(PermanentFault):
    """The server did not take the request. It may take the same question in another form."""

    def __init__(self, kind: str, summary: str, said: str, complaint: str) -> None:
        super().__init__(kind, f"{summary} {said}")
        self.said = said
        # The whole error, in lower case. Servers put the reason in many different fields.
        self.complaint = complaint


def fault_for_status(
    status: int, body: Any, headers: Mapping[str, str], secrets: Set[str]
) -> ModelFault:
    error = _error_in(body)
    reason = error.get("message") or "no reason given"
    said = f"HTTP {status}: {quote(reason, secrets)}"
    complaint = without_secrets(str(error), secrets)[:LONGEST_COMPLAINT].lower()
    if status == 401:
        # Providers repeat part of a wrong key in their message, so it is not passed on.
        return PermanentFault("bad_key", "The endpoint refused the API key (HTTP 401).")
    if status == 402 or "insufficient_quota" in (error.get("code"), error.get("type")):
        return PermanentFault("no_quota", f"The account's quota is used up. {said}")
    if status == 404:
        return PermanentFault("not_found", f"Check the model's name and the base URL. {said}")
    if status == 429 and DAILY_QUOTA.search(complaint):
        return PermanentFault("no_quota", f"The account's quota for today is used up. {said}")
    if status == 429 and not NEVER_FITS.search(complaint):
        wait = _seconds_to_wait(headers, complaint)
        return _temporary("rate_limited", f"The endpoint is limiting calls. {said}", wait)
    if status >= 500 or status in (408, 409):
        wait = _seconds_to_wait(headers, complaint)
        return _temporary("server_error", f"The endpoint failed. {said}", wait)
    if error.get("code") == "json_validate_failed":
        # The model did answer, and the server found the answer unusable.
        return ModelFault("invalid_json", NOT_JSON)
    if FILTERED.search(complaint):
        return refusal(reason, secrets)
    if status == 403:
        return Rejected("forbidden", "The key may not use this model.", said, complaint)
    return Rejected("bad_request", "The endpoint refused the request.", said, complaint)


def refusal(reason: object, secrets: Set[str]) -> ModelFault:
    return PermanentFault("refusal", REFUSED.format(reason=quote(reason, secrets)))


def quote(words: object, secrets: Set[str]) -> str:
    """A provider's text, made safe to store and show: one short line without the API key."""
    line = without_secrets(str(words), secrets)[:LONGEST_QUOTE]
    return " ".join("".join(each if each.isprintable() else " " for each in line).split())


def without_secrets(text: str, secrets: Set[str]) -> str:
    """Hide each, unless it is a short placeholder such as `none`, which is also a word."""
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, "[key]") if len(secret) >= 8 else text
    return text


def _error_in(body: Any) -> dict[str, Any]:
    if isinstance(body, list) and body:  # as Gemini sends it
        body = body[0]
    if isinstance(body, dict):
        body = body.get("error", body)
    return {"message": body} | body if isinstance(body, dict) else {"message": body}


def _temporary(kind: str, message: str, seconds: float) -> ModelFault:
    if not 0 < seconds < math.inf:
        return ModelFault(kind, message)
    return WaitAndRetry(kind, message, seconds)


def _seconds_to_wait(headers: Mapping[str, str], complaint: str) -> float:
    """The longest wait that is asked for: in a header, in Google's `RetryInfo`, or in words."""
    return max(
        _seconds_until(headers.get("retry-after", "")),
        _seconds_until(headers.get("retry-after-ms", "")) / 1000,
        *map(float, WAIT_IN_WORDS.findall(complaint)),
    )


def _seconds_until(retry_after: str) -> float:
    """The header is a number of seconds or a date."""
    with suppress(ValueError):
        return float(retry_after)
    with suppress(TypeError, ValueError):
        return (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
    return 0
