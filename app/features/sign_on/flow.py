"""The authorization code flow, with PKCE: a browser goes to the provider, and comes back."""

import secrets
from collections.abc import Mapping
from datetime import timedelta

from authlib.oauth2.rfc6749.parameters import prepare_grant_uri
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from sqlalchemy import delete

from app.base.outgoing.settings import OutgoingSettings
from app.base.signed_tokens.verification import BAD_CLAIM, TokenRefused, verify
from app.core.clock import now
from app.core.errors import Forbidden, RequestError
from app.core.runtime import Runtime
from app.features.sign_on import claims, provider_calls
from app.features.sign_on.accounts import Identity
from app.features.sign_on.models import PendingSignIn, Provider
from engines.messages import Message

# Long enough to reset a forgotten password at the provider.
TIME_TO_SIGN_IN = timedelta(minutes=20)

NOT_PENDING = Message(
    "sign_on_not_pending",
    "This sign-in has been used, has expired, or began in another browser. Please start again.",
)
DECLINED = Message("sign_on_declined", "The provider did not sign you in ({error}).")
OTHER_PROVIDER = Message("sign_on_other_provider", "The answer came from another provider.")
WRONG_NONCE = Message("sign_on_wrong_nonce", "The token was issued for another sign-in.")


class NotPending(RequestError):
    status = 410


def begin(
    runtime: Runtime, provider: Provider, browser: str, redirect_uri: str, *, afresh: bool
) -> str:
    """The address to send the browser to. `afresh` makes the provider ask who is signing in."""
    pending = PendingSignIn(
        state=secrets.token_urlsafe(),
        browser=browser,
        nonce=secrets.token_urlsafe(),
        code_verifier=secrets.token_urlsafe(48),
        expires_at=now() + TIME_TO_SIGN_IN,
    )
    with runtime.writing(provider.organization_id) as db:
        db.execute(delete(PendingSignIn).where(PendingSignIn.expires_at < now()))
        db.add(pending)
    url: str = prepare_grant_uri(
        provider.discovery.authorization_endpoint,
        provider.client_id,
        "code",
        redirect_uri,
        "openid email profile",  # Entra sends `oid` only with `profile`.
        pending.state,
        nonce=pending.nonce,
        code_challenge=create_s256_code_challenge(pending.code_verifier),
        code_challenge_method="S256",
        prompt=claims.fresh_sign_in_prompt(provider.issuer) if afresh else None,
        hd=claims.hosted_domain_hint(provider),
    )
    return url


def finish(
    runtime: Runtime, provider: Provider, browser: str, redirect_uri: str, answer: Mapping[str, str]
) -> Identity:
    """Find out who signed in. `answer` is the query that the browser came back with."""
    pending = _take_pending(runtime, provider, browser, answer.get("state", ""))
    issuers = claims.issuer_spellings(provider.issuer)
    if answer.get("iss", provider.issuer) not in issuers:
        raise TokenRefused(OTHER_PROVIDER)
    if not (code := answer.get("code")):
        raise Forbidden(DECLINED.format(error=answer.get("error", "?")[:60]))
    settings = runtime.settings.of(OutgoingSettings)
    grant = {"code": code, "redirect_uri": redirect_uri, "code_verifier": pending.code_verifier}
    tokens = provider_calls.redeem_code(provider, grant, settings)
    signed = verify(
        tokens.id_token,
        settings,
        key_set_url=provider.discovery.jwks_uri,
        issuers=issuers,
        client_id=provider.client_id,
    )
    if signed.get("nonce") != pending.nonce:
        raise TokenRefused(WRONG_NONCE)
    if not (subject := claims.subject(provider.issuer, signed)):
        raise TokenRefused(BAD_CLAIM.format(claim="sub"))
    claims.check_hosted_domain(provider, signed)
    return Identity(subject, lambda: _email(provider, signed, tokens.access_token, settings))


def _take_pending(runtime: Runtime, provider: Provider, browser: str, state: str) -> PendingSignIn:
    own = delete(PendingSignIn).filter_by(state=state, browser=browser)
    with runtime.writing(provider.organization_id) as db:
        pending: PendingSignIn | None = db.scalars(own.returning(PendingSignIn)).first()
    if not pending or pending.expires_at < now():
        raise NotPending(NOT_PENDING)
    return pending


def _email(
    provider: Provider, signed: claims.Claims, access_token: str, settings: OutgoingSettings
) -> str | None:
    """The verified address. It and its flag come from one source: the token, or else userinfo."""
    issuer, url = provider.issuer, provider.discovery.userinfo_endpoint
    if not url or {"email", claims.verified_flag(issuer)} <= signed.keys():
        return claims.verified_email(issuer, signed)
    userinfo = provider_calls.fetch_userinfo(url, access_token, settings)
    if userinfo.get("sub") != signed.get("sub"):
        raise TokenRefused(BAD_CLAIM.format(claim="sub"))
    return claims.verified_email(issuer, userinfo)
