"""Limits the guessing of passwords. The count is in SQL, so every web process shares it."""

import hmac
import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from flask_babel import gettext
from sqlalchemy import delete, select

from app.console.models import LoginTry
from app.console.settings import ConsoleSettings
from app.core.clock import new_id, now
from app.core.errors import TooManyRequests
from app.core.runtime import Runtime
from app.core.session import EVERY_ORGANIZATION


@contextmanager
def counted_try(runtime: Runtime, login: str, address: str) -> Iterator[None]:
    """A try counts unless the block succeeds.

    It is stored before the password is checked, so guesses sent all at once gain nothing. Success
    takes back only its own: another school's "admin" must not wipe the count of this one's.
    """
    key = runtime.settings.secret_key.encode()
    login, address = (hmac.digest(key, it.encode(), "sha256").hex() for it in (login, address))
    this = LoginTry(id=new_id("try"), login=login, address=address, tried_at=now())
    window = timedelta(seconds=runtime.settings.of(ConsoleSettings).login_window_seconds)

    _refuse_if_used_up(runtime, this, window)
    with runtime.writing(EVERY_ORGANIZATION) as db:
        db.execute(delete(LoginTry).where(LoginTry.tried_at < this.tried_at - window))
        db.add(this)
    _refuse_if_used_up(runtime, this, window)
    yield
    with runtime.writing(EVERY_ORGANIZATION) as db:
        db.execute(delete(LoginTry).where(LoginTry.id == this.id))


def _refuse_if_used_up(runtime: Runtime, this: LoginTry, window: timedelta) -> None:
    limits = runtime.settings.of(ConsoleSettings)
    recent = (
        select(LoginTry)
        .where(LoginTry.login == this.login, LoginTry.id != this.id)
        .where(LoginTry.tried_at > this.tried_at - window)
        .order_by(LoginTry.tried_at.desc())
    )
    with runtime.reading(EVERY_ORGANIZATION) as db:
        anywhere = db.scalars(recent).all()
    here = [one for one in anywhere if one.address == this.address]
    blocking = [*here[limits.login_tries_per_address - 1 :], *anywhere[limits.login_tries - 1 :]]
    if blocking:
        free_at = max(one.tried_at for one in blocking) + window
        seconds = math.ceil((free_at - this.tried_at).total_seconds())
        message = gettext(
            "Too many wrong passwords. Try again in %(minutes)s min.",
            minutes=math.ceil(seconds / 60),
        )
        raise TooManyRequests(message, seconds)
