"""Secrets that stand for a user: API tokens, console sessions and one-time login links."""

import hashlib
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from functools import partial
from typing import Any

from sqlalchemy import bindparam, delete, or_, select, update

from app.base.identity.actor import Actor, Role
from app.base.identity.models import Token, User
from app.core.batcher import READ_PATIENCE, Batcher
from app.core.clock import new_id, now
from app.core.errors import Invalid, Unauthenticated
from app.core.paging import Page, matching, paginate
from app.core.prepared import Prepared
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime, per_runtime
from app.core.sql import in_list
from engines.messages import Message

UNKNOWN_TOKEN = Message("token_unknown", "The token is unknown, expired or revoked.")


class Purpose(StrEnum):
    """A secret works only for the purpose that it was issued for."""

    API = "api"
    SESSION = "session"
    # Lets its holder choose a password.
    LOGIN_LINK = "login_link"
    # Only starts a session.
    CONSOLE_LINK = "console_link"


@dataclass(frozen=True)
class IssuedToken:
    id: str
    user_id: str
    token: str
    expires_at: datetime | None
    read_only: bool


ACTORS_BY_DIGEST = Prepared(
    select(Token.digest, User.organization_id, User.id, User.role, User.name, User.locale)
    .add_columns(Token.read_only)
    .join_from(Token, User)
    .where(in_list(Token.digest, "digests"), Token.purpose == bindparam("purpose"), ~User.retired)
    .where(or_(Token.expires_at.is_(None), Token.expires_at > bindparam("now")))
)


def issue(
    db: Db,
    user_ids: Sequence[str],
    seconds: float | None = None,
    purpose: Purpose = Purpose.API,
    *,
    read_only: bool = False,
) -> list[IssuedToken]:
    known = set(db.scalars(select(User.id).where(in_list(User.id, user_ids), ~User.retired)))
    for index, user_id in enumerate(user_ids):
        if user_id not in known:
            problem = Message("no_active_user", "There is no active user {id!r}.", id=user_id)
            raise Invalid.field(f"user_ids.{index}", problem)
    expires_at = None if seconds is None else now() + timedelta(seconds=seconds)
    issued = [
        IssuedToken(
            new_id("tok"), user_id, f"ql_{secrets.token_urlsafe(24)}", expires_at, read_only
        )
        for user_id in user_ids
    ]
    rows = [{"id": one.id, "digest": _digest(one.token), "user_id": one.user_id} for one in issued]
    db.insert_many(Token, rows, purpose=purpose.value, expires_at=expires_at, read_only=read_only)
    return issued


def start_session(db: Db, user_id: str, seconds: float) -> IssuedToken:
    """At a first sign-in without a password, revoke the login links that a teacher may hold."""
    first = update(User).where(User.id == user_id, User.first_signed_in_at.is_(None))
    user = db.execute(first.values(first_signed_in_at=now()).returning(User.password_hash)).first()
    if user and not user.password_hash:
        revoke_all(db, [user_id], Purpose.LOGIN_LINK)
    delete_expired(db, user_id, Purpose.SESSION)
    return issue(db, [user_id], seconds, Purpose.SESSION)[0]


def find_actors(
    runtime: Runtime, given: Sequence[str], purpose: Purpose = Purpose.API
) -> list[Actor | Exception]:
    """The user behind each secret. It is never cached, so revoking a token takes effect at once."""
    digests = [_digest(secret) for secret in given]
    with runtime.reading(EVERY_ORGANIZATION) as db:
        rows = db.run(ACTORS_BY_DIGEST, digests=digests, purpose=purpose.value, now=now())
        actors = {
            digest: Actor(organization_id, id, Role(role), name, locale, bool(read_only))
            for digest, organization_id, id, role, name, locale, read_only in rows
        }
    return [actors.get(digest) or Unauthenticated(UNKNOWN_TOKEN) for digest in digests]


@per_runtime
def authenticator(runtime: Runtime) -> Batcher[str, Actor]:
    """Finds the user of an API token. Requests that arrive together share one query."""
    return Batcher(partial(find_actors, runtime), patience=READ_PATIENCE)


@per_runtime
def session_authenticator(runtime: Runtime) -> Batcher[str, Actor]:
    """Like `authenticator`, for the token in a console's cookie."""
    return Batcher(partial(find_actors, runtime, purpose=Purpose.SESSION), patience=READ_PATIENCE)


def consume(db: Db, secret: str) -> bool:
    """Revoke a token by its secret. If two requests use one login link, only one gets True."""
    gone = db.scalar(delete(Token).where(Token.digest == _digest(secret)).returning(Token.id))
    return gone is not None


def revoke(db: Db, token_id: str) -> None:
    db.delete(db.need(Token, token_id, "token"))


def revoke_all(db: Db, user_ids: Sequence[str], *purposes: Purpose) -> None:
    kinds = [purpose.value for purpose in purposes or Purpose]
    db.execute(delete(Token).where(in_list(Token.user_id, user_ids), in_list(Token.purpose, kinds)))


def revoke_console_access(db: Db, user_ids: Sequence[str]) -> None:
    """End the users' sessions, and revoke the links that would start one."""
    revoke_all(db, user_ids, Purpose.SESSION, Purpose.LOGIN_LINK, Purpose.CONSOLE_LINK)


def delete_expired(db: Db, user_id: str, purpose: Purpose) -> None:
    own = delete(Token).filter_by(user_id=user_id, purpose=purpose)
    db.execute(own.where(Token.expires_at < now()))


def list_tokens(db: Db, query: Mapping[str, Any]) -> Page[Token]:
    rows = select(Token).where(Token.purpose == Purpose.API, *matching(Token, query, "user_id"))
    return paginate(db, rows, Token.id, query, newest_first=True)


def unused_links(db: Db, user_id: str) -> Sequence[Token]:
    """The user's sign-in links that still work."""
    links = select(Token).filter_by(user_id=user_id, purpose=Purpose.LOGIN_LINK)
    return db.scalars(links.where(Token.expires_at > now()).order_by(Token.id)).all()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
