"""Hashing and checking passwords."""

import secrets
import threading
from functools import cache
from unicodedata import normalize

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

# OWASP's recommended argon2id parameters. The library's own take 64 MB for each login.
_ARGON2 = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
# Each hash holds that memory while it runs, and a whole school may sign in at once.
_FEW_AT_ONCE = threading.Semaphore(2)


def composed(password: str) -> str:
    """Normalise to NFC: one keyboard sends "ậ" as one character, and another as several."""
    return normalize("NFC", password)


def hash_password(password: str) -> str:
    with _FEW_AT_ONCE:
        return _ARGON2.hash(composed(password))


def is_password(password_hash: str | None, password: str) -> bool:
    """Check a password. It is as slow without a hash, so timing does not reveal who has one."""
    stored = password_hash or _dummy_hash()
    try:
        with _FEW_AT_ONCE:
            return _ARGON2.verify(stored, composed(password))
    except VerificationError:
        return False


@cache
def _dummy_hash() -> str:
    return hash_password(secrets.token_hex())
