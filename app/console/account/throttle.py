"""Limits the guessing of passwords. The count is in SQL, so every web process shares it.

An address has no limit of its own: a whole school may share one, and one pupil could use it up.
"""

import hmac
import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, delete, select

from app.base.identity.passwords import composed
from app.console.models import LoginTry
from app.console.settings import ConsoleSettings
from app.core.clock import new_id, now
from app.core.errors import Invalid, TooManyRequests
from app.core.runtime import EVERY_ORGANIZATION, Runtime
from engines.messages import Message

# Only this much of a password's digest is stored, too little to tell which password it was.
PASSWORD_DIGITS = 4

Limit = tuple[ColumnElement[bool], int]
"""Which tries count together, and how many there may be."""


class TooManyTries(TooManyRequests):
    code = "too_many_tries"

    def __init__(self, seconds: int, since: datetime) -> None:
        """`since` is the time of the first of the tries that used up the limit."""
        said = Message(
            "login_too_many_tries",
            "Too many wrong passwords. Try again in {minutes} min.",
            minutes=math.ceil(seconds / 60),
        )
        super().__init__(said, seconds)
        self.since = since


@contextmanager
def counted_try(runtime: Runtime, counter: str, password: str, address: str) -> Iterator[None]:
    """Count a try unless the block succeeds. `counter` names what is tried, such as a login.

    It is added to the counter before the password is checked, so parallel guesses gain nothing.
    Success removes only this try, or one school's "admin" could reset the count of another's.
    It is counted against the password only if it is wrong, since a class may share a password.
    """
    settings, key = runtime.settings.of(ConsoleSettings), runtime.settings.secret_key.encode()
    counter, password, address = (
        hmac.digest(key, text.encode(), "sha256").hex()
        for text in (counter, composed(password), address)
    )
    password, id, at = password[:PASSWORD_DIGITS], new_id("try"), now()
    since = at - timedelta(seconds=settings.login_window_seconds)
    on_counter = (LoginTry.typed == counter) & (LoginTry.id != id)
    here = LoginTry.address == address
    limits: list[Limit] = [
        (on_counter, settings.login_tries),
        (on_counter & here, settings.login_tries_per_address),
        ((LoginTry.typed == password) & here, settings.login_tries_per_password),
    ]

    _refuse_if_used_up(runtime, limits, since)
    with runtime.writing(EVERY_ORGANIZATION) as db:
        db.execute(delete(LoginTry).where(LoginTry.tried_at < since))
        db.add(LoginTry(id=id, typed=counter, address=address, tried_at=at))
    _refuse_if_used_up(runtime, limits, since)
    try:
        yield
    except Invalid:
        with runtime.writing(EVERY_ORGANIZATION) as db:
            db.add(LoginTry(id=new_id("try"), typed=password, address=address, tried_at=at))
        raise
    with runtime.writing(EVERY_ORGANIZATION) as db:
        db.execute(delete(LoginTry).where(LoginTry.id == id))


def _refuse_if_used_up(runtime: Runtime, limits: list[Limit], since: datetime) -> None:
    newest = select(LoginTry.tried_at).order_by(LoginTry.tried_at.desc()).limit(1)
    with runtime.reading(EVERY_ORGANIZATION) as db:
        last_allowed = [db.scalar(newest.where(which).offset(most - 1)) for which, most in limits]
    locked_since = max(filter(None, last_allowed), default=since)
    if locked_since > since:
        raise TooManyTries(math.ceil((locked_since - since).total_seconds()), locked_since)
