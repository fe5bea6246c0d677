"""Who is signed in. The cookie holds a token's secret, so revoking the token ends the session."""

from flask import Flask, request, session
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from flask.wrappers import Request

from app.base.identity import tokens
from app.base.identity.actor import Actor
from app.base.identity.tokens import Purpose
from app.base.web.api import runtime
from app.console.settings import ConsoleSettings
from app.core.runtime import Db


class ConsoleCookie(SecureCookieSessionInterface):
    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        return None if request.path.startswith("/api/") else super().open_session(app, request)

    def get_cookie_secure(self, app: Flask) -> bool:
        """Secure only over HTTPS, because a school's own network often has no certificate."""
        return request.is_secure


def holder(secret: str | None, purpose: Purpose) -> Actor | None:
    found = tokens.find_actors(runtime(), [secret], purpose)[0] if secret else None
    return found if isinstance(found, Actor) else None


def viewer() -> Actor | None:
    return holder(session.get("token"), Purpose.SESSION)


def sign_in(db: Db, user_id: str) -> None:
    seconds = db.settings.of(ConsoleSettings).session_seconds
    issued = tokens.start_session(db, user_id, seconds)
    _clear()
    session["token"] = issued.token


def sign_out() -> None:
    if signed_in := viewer():
        with runtime().writing(signed_in.organization_id) as db:
            tokens.consume(db, session["token"])
    _clear()


def _clear() -> None:
    """The browser keeps its id, so that a sign-in form in another tab still works."""
    for key in set(session) - {"browser"}:
        del session[key]
