"""Calls a platform's services, such as its roster. Do so outside a transaction."""

import time
from collections.abc import Collection

import httpx2
import msgspec

from app.base.outgoing.calls import CallFailed, call
from app.base.outgoing.settings import OutgoingSettings
from app.core.runtime import Runtime, per_runtime
from app.features.lti import keys
from app.features.lti.models import Platform
from engines.messages import Message

# A token is replaced when this share of its lifetime has passed.
USABLE_SHARE = 0.8

TOKEN_REFUSED = Message("lti_token_refused", "The LMS gave no access token (status {status}).")


class NoAccessToken(CallFailed):
    def __init__(self, status: int) -> None:
        super().__init__(TOKEN_REFUSED.format(status=status))
        self.status = status


class _Grant(msgspec.Struct):
    access_token: str
    expires_in: float = 3600


def call_service(
    runtime: Runtime, platform: Platform, scopes: Collection[str], request: httpx2.Request
) -> httpx2.Response:
    """Send the request with an access token, and once more with a new one if that is refused."""
    for renew in (False, True):
        token = access_token(runtime, platform, scopes, renew=renew)
        request.headers["Authorization"] = f"Bearer {token}"
        reply = call(request, runtime.settings.of(OutgoingSettings))
        if reply.status_code != httpx2.codes.UNAUTHORIZED:
            break
    return reply


def access_token(
    runtime: Runtime, platform: Platform, scopes: Collection[str], *, renew: bool = False
) -> str:
    """A token for these scopes, kept until it is nearly expired. Raises `CallFailed`."""
    scope = " ".join(sorted(scopes))
    kept, key = _tokens(runtime), (platform.id, platform.token_url, scope)
    token, usable_until = kept.get(key, ("", 0))
    if renew or usable_until <= time.monotonic():
        grant = _request_token(runtime, platform, scope)
        token = grant.access_token
        kept[key] = token, time.monotonic() + grant.expires_in * USABLE_SHARE
    return token


@per_runtime
def _tokens(runtime: Runtime) -> dict[tuple[str, str, str], tuple[str, float]]:
    return {}


def _request_token(runtime: Runtime, platform: Platform, scope: str) -> _Grant:
    audience = platform.token_audience or platform.token_url
    with runtime.reading(platform.organization_id) as db:
        proof = keys.sign(
            db, {"iss": platform.client_id, "sub": platform.client_id, "aud": audience}
        )
    form = {
        "grant_type": "client_credentials",
        "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
        "client_assertion": proof,
        "scope": scope,
    }
    request = httpx2.Request("POST", platform.token_url, data=form)
    reply = call(request, runtime.settings.of(OutgoingSettings))
    try:
        grant = msgspec.json.decode(reply.content, type=_Grant, strict=False)
    except msgspec.DecodeError:
        raise NoAccessToken(reply.status_code) from None
    if not (reply.is_success and grant.access_token.isascii() and grant.access_token.isprintable()):
        raise NoAccessToken(reply.status_code)
    return grant
