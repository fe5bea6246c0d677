"""Dynamic registration: the LMS opens a one-time address, and the two sides exchange details."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

import httpx2
from sqlalchemy import delete, select

from app.base.outgoing.addresses import check_url
from app.base.outgoing.calls import CallFailed, call
from app.base.outgoing.settings import OutgoingSettings
from app.core.clock import now
from app.core.errors import RequestError
from app.core.fields import load
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime
from app.features.lti import keys, roster_pages
from app.features.lti.addresses import ToolAddresses, origin_of
from app.features.lti.claims import DEEP_LINKING_REQUEST
from app.features.lti.documents import LONGEST_URL, Document, LmsFailed, bad_field
from app.features.lti.models import Invitation, Platform
from app.features.lti.platforms import CANVAS_ISSUERS, create_platform
from app.features.lti.schemas import NewPlatformSchema
from app.features.lti.settings import LtiSettings
from engines.messages import Message

TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
PLATFORM = "https://purl.imsglobal.org/spec/lti-platform-configuration"
SCOPES = ("https://purl.imsglobal.org/spec/lti-ags/scope/score", roster_pages.SCOPE)
CANVAS_PLACEMENTS = ["assignment_selection", "link_selection"]

SPENT = Message(
    "lti_invitation_spent",
    "This registration address has been used or has expired. Make a new one.",
)
OTHER_ISSUER = Message("lti_other_issuer", "The LMS at {url} names another site as its issuer.")


class InvitationSpent(RequestError):
    status = 410


@dataclass(frozen=True)
class IssuedInvitation:
    url: str
    expires_at: datetime


def invite(db: Db, site_url: str) -> IssuedInvitation:
    """Make a registration address. Older ones stop working."""
    keys.ensure_key(db)
    db.execute(delete(Invitation))
    secret = f"ql_{secrets.token_urlsafe(24)}"
    expires_at = now() + timedelta(seconds=db.settings.of(LtiSettings).lti_invitation_seconds)
    db.add(Invitation(id=_digest(secret), expires_at=expires_at))
    return IssuedInvitation(f"{site_url.rstrip('/')}/lti/register/{secret}", expires_at)


def need_invitation(runtime: Runtime, secret: str) -> Invitation:
    unused = select(Invitation).where(
        Invitation.id == _digest(secret), Invitation.expires_at > now()
    )
    with runtime.reading(EVERY_ORGANIZATION) as db:
        if invitation := db.scalar(unused):
            return invitation
    raise InvitationSpent(SPENT)


def register(
    runtime: Runtime, invitation: Invitation, asked: Document, tool: ToolAddresses
) -> Platform:
    """`asked` is the query that the LMS opened the address with. A failure leaves it usable."""
    settings = runtime.settings.of(OutgoingSettings)
    url, token = (
        asked.required_url("openid_configuration"),
        asked.text("registration_token", LONGEST_URL),
    )
    if token and not (token.isascii() and token.isprintable()):
        raise bad_field("registration_token")
    configuration = _exchange(settings, "openid_configuration", url, token)
    details = _platform_details(configuration, url)
    for name in ("token_url", "jwks_url"):  # Before the LMS has anything to undo.
        check_url(name, details[name], settings)
    endpoint = configuration.required_url("registration_endpoint")
    granted = _exchange(
        settings, "registration_endpoint", endpoint, token, _tool_details(tool, configuration)
    )
    details["client_id"] = granted.required("client_id")
    deployment_id = granted.part(TOOL).text("deployment_id") or granted.text("deployment_id")
    given = load(NewPlatformSchema(exclude=["deployment_ids"]), details)
    with runtime.writing(invitation.organization_id) as db:
        platform = create_platform(
            db, given | {"deployment_ids": [deployment_id] if deployment_id else []}
        )
        if not db.scalar(delete(Invitation).filter_by(id=invitation.id).returning(Invitation.id)):
            raise InvitationSpent(SPENT)
    return platform


def _platform_details(configuration: Document, url: str) -> dict[str, Any]:
    issuer = configuration.required_url("issuer")
    if origin_of(issuer) != origin_of(url) and issuer not in CANVAS_ISSUERS:
        raise LmsFailed(OTHER_ISSUER.format(url=origin_of(url)))
    return {
        "name": urlsplit(url).netloc,
        "issuer": issuer,
        "authorization_url": configuration.required_url("authorization_endpoint"),
        "token_url": configuration.required_url("token_endpoint"),
        "jwks_url": configuration.required_url("jwks_uri"),
        "token_audience": configuration.text("authorization_server"),
        "frame_origins": [origin_of(url)],
    }


def _tool_details(tool: ToolAddresses, configuration: Document) -> dict[str, Any]:
    choosing: dict[str, Any] = {
        "type": DEEP_LINKING_REQUEST,
        "target_link_uri": tool.launch_url,
        "label": "quizloop",
    }
    described = {
        "domain": tool.domain,
        "target_link_uri": tool.launch_url,
        "claims": ["iss", "sub", "name", "given_name", "family_name"],
        "messages": [choosing],
    }
    if configuration.part(PLATFORM).text("product_family_code") == "canvas":
        choosing["placements"] = CANVAS_PLACEMENTS
        described["https://canvas.instructure.com/lti/privacy_level"] = "name_only"
    return {
        "application_type": "web",
        "client_name": "quizloop",
        "grant_types": ["client_credentials", "implicit"],
        "response_types": ["id_token"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": tool.login_url,
        "redirect_uris": [tool.launch_url],
        "jwks_uri": tool.jwks_url,
        "scope": " ".join(SCOPES),
        TOOL: described,
    }


def _exchange(
    settings: OutgoingSettings, field: str, url: str, token: str | None, body: object = None
) -> Document:
    check_url(field, url, settings)
    headers = {"Accept": "application/json"} | (
        {"Authorization": f"Bearer {token}"} if token else {}
    )
    request = httpx2.Request("POST" if body else "GET", url, headers=headers, json=body)
    try:
        # Canvas puts the token in the query, which an error would show.
        return Document.of_reply(call(request, settings), url.partition("?")[0])
    except CallFailed as error:
        raise LmsFailed(error.message) from None


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
