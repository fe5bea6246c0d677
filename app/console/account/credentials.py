"""Finds who a login and a password belong to. An id is unique only within its organisation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from app.base.identity.directory import list_organizations, users_with_login
from app.base.identity.models import User
from app.base.identity.passwords import is_password
from app.base.web.api import runtime
from app.console.account import devices
from app.console.account.throttle import TooManyTries, counted_try
from app.core.errors import Invalid
from app.core.runtime import EVERY_ORGANIZATION, Db
from engines.messages import Message

# Each account that is tried costs a hash. If more schools have a login, the school code is needed.
MOST_CANDIDATES = 4

NO_MATCH = Message("login_wrong", "That login and password do not match.")
SEVERAL_MATCHES = Message(
    "login_fits_several", "That fits more than one account. Give your ID and school code."
)


@dataclass(frozen=True)
class Credentials:
    login: str
    password: str = field(repr=False)
    # The school code that was typed, which may be empty.
    school: str
    # The school that this browser last signed in to.
    usual_school: str
    address: str


def count_schools(db: Db) -> int:
    return len(list_organizations(db, MOST_CANDIDATES))


def identify(given: Credentials) -> User:
    """Find the user. The reply and the work done do not reveal whether the login exists."""
    with runtime().reading(EVERY_ORGANIZATION) as db:
        candidates = users_with_login(
            db,
            given.login,
            only_in=given.school,
            first_in=given.usual_school,
            limit=MOST_CANDIDATES,
        )
        hashes = 1 if given.school else count_schools(db)
    try:
        return _check(given, f"login/{given.login.lower()}", candidates, hashes)
    except TooManyTries as locked:
        for user in candidates:
            if counter := _own_counter(user, locked.since):
                return _check(given, counter, [user], hashes=1)
        raise


def _own_counter(user: User, locked_since: datetime) -> str | None:
    """While a login is locked, its owner's devices and a new password have tries of their own.

    Such a try is checked against that one account, so it cannot test another with that login.
    """
    if signature := devices.signature_of(user):
        return f"device/{signature}"
    if user.password_set_at and user.password_set_at > locked_since:
        return f"reset/{user.password_hash}"
    return None


def _check(given: Credentials, counter: str, users: Sequence[User], hashes: int) -> User:
    with counted_try(runtime(), counter, given.password, given.address):
        for _ in range(hashes - len(users)):
            is_password(None, given.password)
        matches = [user for user in users if is_password(user.password_hash, given.password)]
        matches = [one for one in matches if one.organization_id == given.usual_school] or matches
        if len({user.organization_id for user in matches}) == 1:
            matches = [user for user in matches if user.id == given.login] or matches
        if len(matches) != 1:
            raise Invalid(SEVERAL_MATCHES if matches else NO_MATCH)
        return matches[0]
