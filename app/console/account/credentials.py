"""Finds who a login and a password belong to. An id is unique only within its organisation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import func, select

from app.base.identity.models import Organization, User
from app.base.identity.passwords import is_password
from app.base.web.api import runtime
from app.console.account import devices
from app.console.account.throttle import TooManyTries, counted_try
from app.core.errors import Invalid
from app.core.runtime import EVERY_ORGANIZATION, Db
from engines.messages import Message

# Each costs a hash. Past this many schools with one login, the school's code has to be given.
MOST_NAMESAKES = 4

NO_MATCH = Message("login_wrong", "That login and password do not match.")
SEVERAL_MATCHES = Message(
    "login_fits_several", "That fits more than one account. Give your ID and school code."
)


@dataclass(frozen=True)
class Credentials:
    login: str
    password: str = field(repr=False)
    # As it was typed, and may be empty.
    school: str
    # Where this browser last signed in.
    usual_school: str
    address: str


def count_schools(db: Db) -> int:
    return len(db.scalars(select(Organization.id).limit(MOST_NAMESAKES)).all())


def identify(given: Credentials) -> User:
    """The reply and the number of hashes are the same whether or not the login exists."""
    with runtime().reading(EVERY_ORGANIZATION) as db:
        namesakes = _namesakes(db, given)
        hashes = 1 if given.school else count_schools(db)
    try:
        return _check(given, f"login/{given.login.lower()}", namesakes, hashes)
    except TooManyTries as locked:
        for user in namesakes:
            if counter := _own_counter(user, locked.since):
                return _check(given, counter, [user], hashes=1)
        raise


def _namesakes(db: Db, given: Credentials) -> Sequence[User]:
    login = given.login
    # Both databases fold the case of ASCII only, so "đ01" is also tried as "Đ01".
    named = (func.lower(User.id) == login.lower()) | User.id.in_([login, login.upper()])
    if "@" in login:
        named |= func.lower(User.email) == login.lower()
    return db.scalars(
        select(User)
        .where(named, ~User.retired, User.password_hash.is_not(None))
        .where(*([User.organization_id == given.school] if given.school else []))
        .order_by((User.organization_id == given.usual_school).desc(), (User.id == login).desc())
        .order_by(User.created_at)
        .limit(MOST_NAMESAKES)
    ).all()


def _own_counter(user: User, locked_since: datetime) -> str | None:
    """While a login is locked, its owner's devices and a new password have tries of their own.

    Such a try is checked against that one account, so it is of no use against a namesake.
    """
    if mark := devices.mark_of(user):
        return f"device/{mark}"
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
