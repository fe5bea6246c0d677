import time

import pytest
from joserfc.jwk import OctKey, RSAKey

from app.base.outgoing.settings import OutgoingSettings
from app.base.signed_tokens import key_sets
from app.base.signed_tokens.key_sets import KeysUnavailable
from app.base.signed_tokens.verification import TokenRefused, verify
from tests.support.identity_provider import CLIENT_ID, new_key

LOOPBACK = OutgoingSettings(webhook_private_hosts=("127.0.0.1",))


@pytest.fixture(autouse=True)
def no_keys_kept():
    key_sets.key_set_at.cache_clear()


def check(provider, token, settings=LOOPBACK):
    keys = provider.keys_url
    return verify(token, settings, key_set_url=keys, issuers=[provider.url], client_id=CLIENT_ID)


def refusal(provider, token):
    with pytest.raises(TokenRefused) as refused:
        check(provider, token)
    return refused.value.message.code


@pytest.mark.parametrize(
    ("claims", "cause"),
    [
        ({"iss": "another"}, "jwt_issuer"),
        ({"aud": "another"}, "jwt_audience"),
        ({"aud": [CLIENT_ID, "another"]}, "jwt_audience"),
        ({"azp": "another"}, "jwt_audience"),
        ({"aud": "another", "azp": CLIENT_ID}, "jwt_audience"),
        ({"exp": 1}, "jwt_expired"),
        ({"nbf": 2**40}, "jwt_early"),
        ({"exp": None}, "jwt_claim"),
        ({"aud": [{}]}, "jwt_claim"),
        ({"sub": "a\0"}, "jwt_claim"),
        ({"key": OctKey.generate_key(), "header": {"alg": "HS256"}}, "jwt_algorithm"),
        ({"key": new_key(), "header": {"alg": "ES256"}}, "jwt_signature"),
    ],
)
def test_a_wrong_token_is_refused_with_its_cause(provider, claims, cause):
    assert refusal(provider, provider.sign(**claims)) == cause


def test_what_is_not_a_signed_token_is_refused_before_any_call(provider):
    for token in ("", "a.b.c", "é.\ud800.", "W10.e30.", "MQ.e30.", "WyJhbGciXQ.e30."):
        assert refusal(provider, token) == "jwt_malformed"
    assert refusal(provider, "eyJhbGciOiJub25lIn0.e30.") == "jwt_algorithm"  # "none"
    assert provider.key_fetches == 0


def test_the_ways_in_which_signers_differ_are_accepted(provider):
    rsa = RSAKey.generate_key(2048)
    provider.key_set = {"keys": [{"kty": "new"}, {"kty": "RSA"}, 7, rsa.as_dict(private=False)]}
    for header in ({"alg": "RS256"}, {"alg": "PS256", "kid": "any", "own": "x" * 2000}):
        token = provider.sign(
            rsa, header, aud=[CLIENT_ID, "another"], azp=CLIENT_ID, iat=time.time() + 30
        )
        assert check(provider, token)["sub"] == "someone"


def test_keys_are_read_as_keycloak_and_entra_publish_them(provider):
    rsa, other = RSAKey.generate_key(2048), RSAKey.generate_key(2048)
    more = {"x5c": ["MIIC"], "x5t": "a", "x5t#S256": "b", "issuer": provider.url}
    signing = rsa.as_dict(private=False, kid="sig", use="sig") | more
    encrypting = other.as_dict(private=False, kid="enc", use="enc", alg="RSA-OAEP") | more
    provider.key_set = {"keys": [encrypting, signing]}
    assert check(provider, provider.sign(rsa, {"alg": "RS256", "kid": "sig", "x5t": "a"}))
    assert refusal(provider, provider.sign(other, {"alg": "RS256"})) == "jwt_signature"


def test_keys_are_fetched_again_after_a_rotation_but_not_for_every_unknown_key(provider):
    for _ in range(2):
        check(provider, provider.sign())
    assert provider.key_fetches == 1
    old, provider.key = provider.key, new_key()
    check(provider, provider.sign())
    for key in (old, new_key()):
        assert refusal(provider, provider.sign(key)) == "jwt_signature"
    assert provider.key_fetches == 2


def test_a_broken_key_set_is_named_and_not_asked_for_again_at_once(provider):
    provider.key_set = "<html>"
    for _ in range(2):
        with pytest.raises(KeysUnavailable, match="not a JSON Web Key Set"):
            check(provider, provider.sign())
    assert provider.key_fetches == 1


def test_keys_are_not_fetched_from_a_private_address(provider):
    with pytest.raises(KeysUnavailable, match="private address"):
        check(provider, provider.sign(), OutgoingSettings())
    assert provider.key_fetches == 0
