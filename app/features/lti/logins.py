"""The start of a launch: the browser is sent to the platform, and must come back with its state.

Nothing is stored, since anyone can start one. The state is signed, and the nonce is the digest of
a secret in the browser's cookie. So a launch works only in the browser that started it.
"""

import hashlib
import hmac
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from itsdangerous import BadData, URLSafeTimedSerializer
from sqlalchemy import select

from app.core.clock import now
from app.core.errors import Forbidden, RequestError, Unauthenticated
from app.core.runtime import EVERY_ORGANIZATION, Runtime
from app.features.lti.addresses import with_query
from app.features.lti.documents import LONGEST_URL, Document
from app.features.lti.models import Platform
from engines.messages import Message

LIFETIME = timedelta(minutes=10)
LONGEST_STATE = 1000
# `target_link_uri` is not among them: anyone can set it, so it never decides where a launch goes.
PARAMETERS = ("iss", "client_id", "lti_deployment_id", "login_hint", "lti_message_hint")

UNKNOWN_PLATFORM = Message(
    "lti_unknown_platform", "No LMS is registered with the issuer {issuer!r} and this client ID."
)
NEEDS_CLIENT_ID = Message(
    "lti_needs_client_id", "This issuer has several registrations, and the LMS sent no client ID."
)
DISABLED = Message("lti_disabled", "An admin has turned off the link to this LMS.")
BAD_STATE = Message("lti_bad_state", "This launch has expired. Open the activity again in the LMS.")


@dataclass(frozen=True)
class Login:
    platform: Platform
    nonce: str

    def has_secret(self, secret: str) -> bool:
        return hmac.compare_digest(_digest(secret).encode(), self.nonce.encode())


def find_platform(runtime: Runtime, parameters: Mapping[str, str]) -> Platform:
    asked = Document(dict(parameters))
    issuer, client_id = asked.required("iss", LONGEST_URL), asked.text("client_id")
    platforms = select(Platform).filter_by(issuer=issuer)
    with runtime.reading(EVERY_ORGANIZATION) as db:
        found = db.scalars(
            platforms.filter_by(client_id=client_id) if client_id else platforms
        ).all()
    if not found:
        raise RequestError(UNKNOWN_PLATFORM.format(issuer=issuer[:200]))
    if len(found) > 1:
        found = [one for one in found if asked.text("lti_deployment_id") in one.deployment_ids]
    if len(found) != 1:
        raise RequestError(NEEDS_CLIENT_ID)
    return found[0]


def start(platform: Platform) -> tuple[Login, str]:
    """Returns the login, and the secret for the browser's cookie."""
    require_enabled(platform)
    secret = secrets.token_urlsafe(18)
    return Login(platform, _digest(secret)), secret


def authorization_url(
    runtime: Runtime, login: Login, parameters: Mapping[str, str], launch_url: str
) -> str:
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": login.platform.client_id,
        "redirect_uri": launch_url,
        "login_hint": Document(dict(parameters)).required("login_hint", LONGEST_URL),
        "nonce": login.nonce,
        "state": _signer(runtime).dumps([login.platform.id, login.nonce]),
    }
    if "lti_message_hint" in parameters:
        query["lti_message_hint"] = parameters["lti_message_hint"]
    return with_query(login.platform.authorization_url, query)


def resume(runtime: Runtime, state: str) -> tuple[Login, datetime]:
    """The login, and when it started. Even an old one says which LMS may show the refusal."""
    try:
        (platform_id, nonce), started_at = _signer(runtime).loads(state, return_timestamp=True)
    except BadData:
        raise Unauthenticated(BAD_STATE) from None
    with runtime.reading(EVERY_ORGANIZATION) as db:
        if platform := db.find(Platform, platform_id):
            return Login(platform, nonce), started_at
    raise Unauthenticated(BAD_STATE)


def require_recent(started_at: datetime) -> None:
    if started_at + LIFETIME < now():
        raise Unauthenticated(BAD_STATE)


def require_enabled(platform: Platform) -> None:
    if not platform.enabled:
        raise Forbidden(DISABLED)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _signer(runtime: Runtime) -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(runtime.settings.secret_key, salt="lti state")
