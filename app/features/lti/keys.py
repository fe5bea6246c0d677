"""The keys with which an organisation signs what it sends to its platforms."""

import secrets
from collections.abc import Mapping, Sequence
from datetime import timedelta
from functools import lru_cache
from typing import Any

from joserfc import jwt
from joserfc.jwk import RSAKey
from sqlalchemy import select

from app.base.identity.directory import lock_organization
from app.core.clock import new_id, now
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime
from app.features.lti.models import SigningKey

ALGORITHM = "RS256"
KEY_BITS = 2048
MOST_OLD_KEYS = 3
TOKEN_SECONDS = 300
# Moodle refuses a token that was issued even a second ahead of its own clock.
BACKDATE_SECONDS = 30

IS_CURRENT = SigningKey.expires_at.is_(None)


def ensure_key(db: Db) -> None:
    lock_organization(db)
    if not db.scalar(select(SigningKey.id).where(IS_CURRENT)):
        _add_key(db)


def rotate(db: Db, overlap_seconds: int) -> None:
    """Sign with a new key from now on. Older ones stay published for at most `overlap_seconds`."""
    lock_organization(db)
    until = now() + timedelta(seconds=overlap_seconds)
    for number, key in enumerate(published_keys(db)):
        key.expires_at = min(key.expires_at or until, until) if number < MOST_OLD_KEYS else now()
    _add_key(db)


def published_keys(db: Db) -> Sequence[SigningKey]:
    """Newest first."""
    published = select(SigningKey).where(IS_CURRENT | (SigningKey.expires_at > now()))
    return db.scalars(published.order_by(SigningKey.id.desc())).all()


def public_key_set(runtime: Runtime) -> dict[str, Any]:
    with runtime.reading(EVERY_ORGANIZATION) as db:
        return {
            "keys": [
                _parsed(key.public_pem).as_dict(kid=key.id, alg=ALGORITHM, use="sig")
                for key in published_keys(db)
            ]
        }


def sign(db: Db, claims: Mapping[str, Any]) -> str:
    """A short-lived JSON Web Token with these claims."""
    key = db.scalars(select(SigningKey).where(IS_CURRENT)).one()
    at = int(now().timestamp())
    times = {"iat": at - BACKDATE_SECONDS, "exp": at + TOKEN_SECONDS}
    unique = {"jti": secrets.token_urlsafe(16)}
    header = {"alg": ALGORITHM, "kid": key.id}
    return jwt.encode(header, {**claims, **times, **unique}, _parsed(key.private_pem))


def _add_key(db: Db) -> None:
    key = RSAKey.generate_key(KEY_BITS)
    private, public = (key.as_pem(private=private).decode() for private in (True, False))
    db.add(SigningKey(id=new_id("key"), private_pem=private, public_pem=public))


@lru_cache(maxsize=1024)
def _parsed(pem: str) -> RSAKey:
    """Cached, because checking a private key takes tens of milliseconds."""
    return RSAKey.import_key(pem)
