"""The calls to a provider: for its discovery document, for tokens, and for a user's details."""

from base64 import b64encode
from typing import Annotated, Any
from urllib.parse import quote

import httpx2
import msgspec

from app.base.outgoing.addresses import check_url, is_allowed_private
from app.base.outgoing.calls import CallFailed, call
from app.base.outgoing.settings import OutgoingSettings
from app.core.errors import Invalid, RequestError
from app.features.sign_on.claims import OPEN_TENANTS
from app.features.sign_on.models import Discovery, Provider
from engines.messages import Message

DISCOVERY_PATH = "/.well-known/openid-configuration"

FAILED = Message("sign_on_call_failed", "The provider's address {url} did not work. {cause}")
REFUSED = Message("sign_on_call_refused", "It answered with the status {status}: {error}")
UNREADABLE = Message("sign_on_reply_unreadable", "Its reply cannot be read: {cause}")
NOT_HTTPS = Message("sign_on_not_https", "{url} must start with https://.")
OTHER_ISSUER = Message("sign_on_other_issuer", "The provider says that its issuer is {issuer}.")
MANY_TENANTS = Message(
    "sign_on_many_tenants", "This issuer is for every tenant. Put your own tenant's ID in it."
)


class ProviderFailed(RequestError):
    status = 502
    code = "provider_failed"


class Tokens(msgspec.Struct):
    id_token: str
    access_token: Annotated[str, msgspec.Meta(pattern=r"^[ -~]*\Z")] = ""


def plain_issuer(typed: str) -> str:
    """Without the endings that people paste along with an issuer."""
    return typed.strip().removesuffix(DISCOVERY_PATH).rstrip("/")


def discover(issuer: str, settings: OutgoingSettings) -> Discovery:
    """Read and check the discovery document. What is wrong is a problem of the field `issuer`."""
    _check_address(issuer, settings)
    try:
        request = httpx2.Request("GET", issuer + DISCOVERY_PATH)
        found: Discovery = _ask(request, Discovery, settings)
    except ProviderFailed as error:
        raise Invalid.field("issuer", error.message) from None
    if any(tenant in found.issuer for tenant in OPEN_TENANTS):
        raise Invalid.field("issuer", MANY_TENANTS)
    if found.issuer.rstrip("/") != issuer:
        raise Invalid.field("issuer", OTHER_ISSUER.format(issuer=found.issuer[:200]))
    optional = filter(None, (found.userinfo_endpoint, found.end_session_endpoint))
    for url in (found.authorization_endpoint, found.token_endpoint, found.jwks_uri, *optional):
        _check_address(url, settings)
    return found


def redeem_code(provider: Provider, grant: dict[str, str], settings: OutgoingSettings) -> Tokens:
    form, headers = {"grant_type": "authorization_code", **grant}, {}
    if "client_secret_basic" in provider.discovery.token_endpoint_auth_methods_supported:
        # OAuth escapes both parts first, unlike plain Basic authentication.
        login = f"{quote(provider.client_id, safe='')}:{quote(provider.client_secret, safe='')}"
        headers["Authorization"] = f"Basic {b64encode(login.encode()).decode()}"
    else:
        form |= {"client_id": provider.client_id, "client_secret": provider.client_secret}
    request = httpx2.Request("POST", provider.discovery.token_endpoint, data=form, headers=headers)
    tokens: Tokens = _ask(request, Tokens, settings)
    return tokens


def fetch_userinfo(url: str, access_token: str, settings: OutgoingSettings) -> dict[str, Any]:
    request = httpx2.Request("GET", url, headers={"Authorization": f"Bearer {access_token}"})
    return dict(_ask(request, dict, settings))


def _check_address(url: str, settings: OutgoingSettings) -> None:
    """Plain HTTP would expose the secret and the keys, so it is only for the operator's network."""
    check_url("issuer", url, settings)
    parts = httpx2.URL(url)
    if parts.scheme != "https" and not is_allowed_private(parts.raw_host.decode(), settings):
        raise Invalid.field("issuer", NOT_HTTPS.format(url=url[:200]))


def _ask(request: httpx2.Request, shape: type, settings: OutgoingSettings) -> Any:
    request.headers["Accept"] = "application/json"
    try:
        reply = call(request, settings)
        if reply.status_code == 200:
            return msgspec.json.decode(reply.content, type=shape)
        cause = REFUSED.format(status=reply.status_code, error=_error_code(reply))
    except CallFailed as error:
        cause = error.message
    except (ValueError, RecursionError) as error:
        cause = UNREADABLE.format(cause=str(error))
    raise ProviderFailed(FAILED.format(url=str(request.url), cause=cause))


def _error_code(reply: httpx2.Response) -> str:
    """OAuth's code, such as `invalid_client`. The rest of the reply might quote the secret."""
    try:
        return str(msgspec.json.decode(reply.content)["error"])[:60]
    except (ValueError, TypeError, KeyError):
        return reply.reason_phrase
