"""Who is signed in. The cookie holds a token's secret, so revoking the token ends the session."""

from contextlib import suppress
from dataclasses import dataclass

from flask import Flask, request, session
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from flask.wrappers import Request

from app.base.identity import tokens
from app.base.identity.actor import Actor
from app.base.identity.tokens import Purpose
from app.base.web.api import runtime
from app.console import frames
from app.console.language import LMS_LANGUAGE
from app.console.settings import ConsoleSettings
from app.core.errors import Unauthenticated
from app.core.runtime import Db


@dataclass(frozen=True)
class LmsVisit:
    frame_origins: list[str]
    is_partitioned: bool
    language: str | None


class ConsoleCookie(SecureCookieSessionInterface):
    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        return None if request.path.startswith("/api/") else super().open_session(app, request)

    def get_cookie_secure(self, app: Flask) -> bool:
        """Secure only over HTTPS, because a school's own network often has no certificate."""
        return request.is_secure or frames.is_partitioned()

    def get_cookie_samesite(self, app: Flask) -> str:
        return str(frames.cookie_options()["samesite"])

    def get_cookie_partitioned(self, app: Flask) -> bool:
        return frames.is_partitioned()


def holder(secret: str | None, purpose: Purpose) -> Actor | None:
    found = tokens.find_actors(runtime(), [secret], purpose)[0] if secret else None
    return found if isinstance(found, Actor) else None


def viewer() -> Actor | None:
    with suppress(Unauthenticated):
        if secret := session.get("token"):
            return tokens.session_authenticator(runtime())(secret)
    return None


def sign_in(db: Db, user_id: str) -> None:
    _clear()
    renew(db, user_id)


def sign_in_from_lms(db: Db, user_id: str | None, visit: LmsVisit) -> None:
    """With no user, whoever was signed in is signed out. One user's other tabs keep working."""
    before = viewer()
    if not before or (before.organization_id, before.id) != (db.organization_id, user_id):
        _clear()
    session[frames.ORIGINS] = visit.frame_origins
    session[frames.IS_PARTITIONED] = visit.is_partitioned
    session[LMS_LANGUAGE] = visit.language
    if user_id:
        renew(db, user_id)


def renew(db: Db, user_id: str) -> None:
    """Put a new token into the cookie, and keep the rest."""
    seconds = db.settings.of(ConsoleSettings).session_seconds
    session["token"] = tokens.start_session(db, user_id, seconds).token


def sign_out() -> None:
    if signed_in := viewer():
        with runtime().writing(signed_in.organization_id) as db:
            tokens.consume(db, session["token"])
    _clear(frames.ORIGINS, LMS_LANGUAGE)


def _clear(*kept: str) -> None:
    """The browser keeps its id, so that a sign-in form in another tab still works."""
    for key in set(session) - {"browser", frames.IS_PARTITIONED, *kept}:
        del session[key]
