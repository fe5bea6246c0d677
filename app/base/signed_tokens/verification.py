"""Verifies a signed token. The caller checks its nonce, and what its other claims allow."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any

from joserfc import jws, jwt
from joserfc.errors import ClaimError, ExpiredTokenError, JoseError
from joserfc.jwk import Key

from app.base.outgoing.settings import OutgoingSettings
from app.base.signed_tokens.key_sets import key_set_at
from app.core.errors import Unauthenticated
from app.core.fields import UNSTORABLE
from engines.messages import Message

# Only those with a public key. With a shared secret or "none", others could sign too.
ALGORITHMS = ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512")
# How far the signer's clock may be from ours.
LEEWAY_SECONDS = 60

MALFORMED = Message("jwt_malformed", "The token is not a signed JSON Web Token.")
WRONG_ALGORITHM = Message("jwt_algorithm", "The token's algorithm {found} is not allowed.")
WRONG_SIGNATURE = Message("jwt_signature", "The token is not signed by any of the keys at {url}.")
WRONG_ISSUER = Message("jwt_issuer", "The token's issuer is {found}, and not {expected}.")
WRONG_AUDIENCE = Message("jwt_audience", "The token's audience is not the client {expected}.")
EXPIRED = Message("jwt_expired", "The token has expired. Try again, or check the servers' clocks.")
EARLY = Message("jwt_early", "The token is not valid yet. Check the servers' clocks.")
BAD_CLAIM = Message("jwt_claim", "The token's claim {claim} is missing or not valid.")

_SIGNATURES = jws.JWSRegistry(algorithms=ALGORITHMS, strict_check_header=False)
_SIGNATURES.max_header_length = 16_000  # A header may hold a chain of certificates.
_UNREADABLE = (JoseError, ValueError, TypeError, RecursionError)


class TokenRefused(Unauthenticated):
    code = "token_refused"


def verify(
    token: str,
    settings: OutgoingSettings,
    *,
    key_set_url: str,
    issuers: Collection[str],
    client_id: str,
) -> dict[str, Any]:
    """Return the token's claims, or raise `TokenRefused` or `KeysUnavailable`.

    It may fetch the keys, so call it outside a transaction.
    """
    key_id, key_set = _read_header(token).get("kid"), key_set_at(key_set_url, settings)
    claims = _signed_claims(token, key_id, key_set.current())
    if claims is None:
        claims = _signed_claims(token, key_id, key_set.refreshed())
    if claims is None:
        raise TokenRefused(WRONG_SIGNATURE.format(url=key_set_url))
    _check_form_and_times(claims)
    if claims["iss"] not in issuers:
        found, expected = _quoted(claims["iss"]), _quoted(next(iter(issuers)))
        raise TokenRefused(WRONG_ISSUER.format(found=found, expected=expected))
    _check_audience(claims, client_id)
    return claims


def _read_header(token: str) -> dict[str, Any]:
    try:
        header = dict(jws.extract_compact(token.encode(), registry=_SIGNATURES).headers())
    except _UNREADABLE:
        raise TokenRefused(MALFORMED) from None
    if header.get("alg") not in ALGORITHMS:
        raise TokenRefused(WRONG_ALGORITHM.format(found=_quoted(header.get("alg"))))
    return header


def _signed_claims(token: str, key_id: object, keys: Iterable[Key]) -> dict[str, Any] | None:
    """The claims, if one of the keys signed them. A token or a key may lack a key id."""
    for key in keys:
        if key_id is None or key.kid in (key_id, None):
            with suppress(*_UNREADABLE):
                return jwt.decode(token, key, registry=_SIGNATURES).claims
    return None


def _check_form_and_times(claims: dict[str, Any]) -> None:
    required: jwt.ClaimsOption = {"essential": True}
    rules = jwt.JWTClaimsRegistry(
        leeway=LEEWAY_SECONDS, iss=required, aud=required, exp=required, iat=required
    )
    try:
        rules.validate(claims)
    except ExpiredTokenError:
        raise TokenRefused(EXPIRED) from None
    except ClaimError as error:
        is_early = error.claim in ("iat", "nbf") and type(claims.get(error.claim)) in (int, float)
        raise TokenRefused(EARLY if is_early else BAD_CLAIM.format(claim=error.claim)) from None
    if UNSTORABLE.search(claims.get("sub", "")):
        raise TokenRefused(BAD_CLAIM.format(claim="sub"))


def _check_audience(claims: dict[str, Any], client_id: str) -> None:
    """With several audiences, `azp` must say that the token was issued to this client."""
    audiences = {claims["aud"]} if isinstance(claims["aud"], str) else set(claims["aud"])
    issued_to = claims.get("azp") or (client_id if len(audiences) == 1 else None)
    if client_id not in audiences or issued_to != client_id:
        raise TokenRefused(WRONG_AUDIENCE.format(expected=_quoted(client_id)))


def _quoted(value: object) -> str:
    return repr(value)[:200]
