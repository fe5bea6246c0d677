"""Remembers which accounts have signed in from this browser, so a guesser cannot lock them out.

The cookie holds a random id, then a signature for each account. Only the server can make a
signature, and a new password makes the old ones invalid.
"""

import hmac
import secrets

from flask import Response, request

from app.base.identity.models import User
from app.base.web.api import runtime
from app.console.language import A_YEAR

COOKIE = "device"
MOST_ACCOUNTS = 50
SIGNATURE_DIGITS = 16


def remember(response: Response, user: User) -> None:
    device_id, signatures = _read_cookie()
    signature = _sign(device_id, user)
    latest = [signature, *(other for other in signatures if other != signature)][:MOST_ACCOUNTS]
    set_cookie(response, COOKIE, ".".join([device_id, *latest]))


def set_cookie(response: Response, name: str, value: str) -> None:
    is_https = request.is_secure
    response.set_cookie(name, value, A_YEAR, secure=is_https, httponly=True, samesite="Lax")


def signature_of(user: User) -> str | None:
    """The user's signature, if they have signed in on this browser with their current password."""
    device_id, signatures = _read_cookie()
    signature = _sign(device_id, user)
    is_known = any(hmac.compare_digest(signature.encode(), one.encode()) for one in signatures)
    return signature if is_known else None


def _read_cookie() -> tuple[str, list[str]]:
    device_id, *signatures = request.cookies.get(COOKIE, "").split(".")
    return device_id or secrets.token_hex(8), signatures


def _sign(device_id: str, user: User) -> str:
    text = f"device/{device_id}/{user.organization_id}/{user.id}/{user.password_hash}"
    key = runtime().settings.secret_key.encode()
    return hmac.digest(key, text.encode(), "sha256").hex()[:SIGNATURE_DIGITS]
