"""Hashing and checking passwords."""

import secrets
from functools import cache
from unicodedata import normalize

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

# OWASP's recommended argon2id parameters. The library's own take 64 MB for each login.
_ARGON2 = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


def composed(password: str) -> str:
    """Normalise to NFC: one keyboard sends "ậ" as one character, and another as several."""
    return normalize("NFC", password)


def hash_password(password: str) -> str:
    return _ARGON2.hash(composed(password))


def is_password(password_hash: str | None, password: str) -> bool:
    """Check a password. It is as slow without a hash, so timing does not reveal who has one."""
    try:
        return _ARGON2.verify(password_hash or _dummy_hash(), composed(password))
    except VerificationError:
        return False


@cache
def _dummy_hash() -> str:
    return hash_password(secrets.token_hex())
