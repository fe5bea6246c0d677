"""Which accounts have signed in from this browser, so that a guesser cannot lock their owners out.

The cookie holds a random id, then a mark for each account. Only the server can make a mark, and
a new password makes the old marks useless.
"""

import hmac
import secrets

from flask import Response, request

from app.base.identity.models import User
from app.base.web.api import runtime
from app.console.language import A_YEAR

COOKIE = "device"
MOST_ACCOUNTS = 50
MARK_DIGITS = 16


def remember(response: Response, user: User) -> None:
    device_id, marks = _read_cookie()
    mark = _mark(device_id, user)
    latest = [mark, *(other for other in marks if other != mark)][:MOST_ACCOUNTS]
    value = ".".join([device_id, *latest])
    response.set_cookie(
        COOKIE, value, A_YEAR, secure=request.is_secure, httponly=True, samesite="Lax"
    )


def mark_of(user: User) -> str | None:
    """This browser's mark for the user, if they have signed in here with their current password."""
    device_id, marks = _read_cookie()
    mark = _mark(device_id, user)
    return mark if any(hmac.compare_digest(mark.encode(), one.encode()) for one in marks) else None


def _read_cookie() -> tuple[str, list[str]]:
    device_id, *marks = request.cookies.get(COOKIE, "").split(".")
    return device_id or secrets.token_hex(8), marks


def _mark(device_id: str, user: User) -> str:
    text = f"device/{device_id}/{user.organization_id}/{user.id}/{user.password_hash}"
    key = runtime().settings.secret_key.encode()
    return hmac.digest(key, text.encode(), "sha256").hex()[:MARK_DIGITS]
