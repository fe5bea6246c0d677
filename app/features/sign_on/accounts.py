"""Links accounts at the provider to users. Signing in never creates a user or changes a role."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, delete, func, select

from app.base.identity import tokens
from app.base.identity.actor import Role
from app.base.identity.models import User
from app.core.clock import now
from app.core.errors import Forbidden
from app.core.paging import Page, matching, paginate
from app.core.runtime import Db, Runtime
from app.features.sign_on.models import LinkedAccount, MatchBy, Provider
from app.features.users.service import DEACTIVATED, get_user
from engines.messages import Message

UNVERIFIED = Message(
    "sign_on_email_unverified",
    "The provider has not verified an e-mail address for this account. Ask your school's admin.",
)
NOT_ON_ROSTER = Message(
    "sign_on_not_on_roster",
    "{account} is not on your school's roster. Try another account, or ask your school's admin.",
)
SHARED_ADDRESS = Message(
    "sign_on_address_shared",
    "Several users have the address {account}. Ask your school's admin to give each their own.",
)
STUDENTS_ONLY = Message(
    "sign_on_address_from_teacher",
    "{account} came from a teacher's roster, so a member of staff needs a password too. "
    "Ask your school's admin for a sign-in link.",
)
LINKED_TO_ANOTHER = Message(
    "sign_on_linked_to_another",
    "The user with {account} signs in with another account. Your school's admin can unlink it.",
)


@dataclass(frozen=True)
class Identity:
    """Someone whom the provider has signed in."""

    subject: str
    # It may call the provider, and only a first sign-in needs it.
    verified_email: Callable[[], str | None]


@dataclass(frozen=True)
class Match:
    """An account at the provider, and the user whom it fits."""

    user_id: str
    issuer: str
    subject: str
    email: str | None
    email_from_teacher: bool


def user_of(runtime: Runtime, provider: Provider, identity: Identity) -> User | Match:
    """The user who is linked to this account. A first sign-in finds the user, and links them.

    Returns only a `Match` if the user's password is needed too. Pass that to `confirm`.
    """
    linked = select(User, LinkedAccount).join_from(User, LinkedAccount)
    linked = linked.filter_by(issuer=provider.issuer, subject=identity.subject)
    with runtime.reading(provider.organization_id) as db:
        found = db.execute(linked).first()
    if not found:
        return _first_sign_in(runtime, provider, identity)
    user, link = found
    if user.retired:
        raise Forbidden(DEACTIVATED)
    match = Match(user.id, link.issuer, link.subject, link.email, link.email_from_teacher)
    return match if _needs_password(user, match, link.confirmed_at) else user


def confirm(db: Db, match: Match) -> None:
    """Link the account. The caller has checked the user's password."""
    link = _link(db, match)
    if _needs_password(get_user(db, match.user_id), match, link.confirmed_at):
        link.confirmed_at = now()


def list_linked(db: Db, query: Mapping[str, Any]) -> Page[LinkedAccount]:
    rows = select(LinkedAccount).where(*matching(LinkedAccount, query, "user_id"))
    return paginate(db, rows, LinkedAccount.user_id, query)


def unlink(db: Db, user_id: str) -> None:
    """Also ends the user's sessions, since the wrong person may have been linked."""
    get_user(db, user_id)
    if db.scalar(delete(LinkedAccount).filter_by(user_id=user_id).returning(LinkedAccount.user_id)):
        tokens.revoke_all(db, [user_id], tokens.Purpose.SESSION)


def _first_sign_in(runtime: Runtime, provider: Provider, identity: Identity) -> User | Match:
    email = identity.verified_email() if provider.match_by == MatchBy.EMAIL else None
    with runtime.writing(provider.organization_id) as db:
        user = _find_user(db, provider, identity.subject, email)
        from_teacher = bool(email) and user.email_from_teacher
        match = Match(user.id, provider.issuer, identity.subject, email, from_teacher)
        if _needs_password(user, match, confirmed_at=None):
            return match
        _link(db, match)
    return user


def _needs_password(user: User, match: Match, confirmed_at: datetime | None) -> bool:
    """An address that a teacher gave may be their own, so it is no proof.

    Like their login link, it opens only the account of a student who has no password. A password
    that was reset may mean that the wrong person had the old one, so it is asked for again.
    """
    if not match.email_from_teacher:
        return False
    if user.password_hash:
        return not confirmed_at or confirmed_at < (user.password_set_at or confirmed_at)
    if user.role != Role.STUDENT:
        raise Forbidden(STUDENTS_ONLY.format(account=match.email))
    return False


def _link(db: Db, match: Match) -> LinkedAccount:
    db.insert_missing(LinkedAccount, [asdict(match)])
    own = select(LinkedAccount).filter_by(user_id=match.user_id)
    if link := db.scalar(own.filter_by(issuer=match.issuer, subject=match.subject)):
        return link
    raise Forbidden(LINKED_TO_ANOTHER.format(account=match.email or match.subject))


def _find_user(db: Db, provider: Provider, subject: str, email: str | None) -> User:
    fits: ColumnElement[bool]
    if provider.match_by == MatchBy.EXTERNAL_ID:
        fits = User.external_id == subject
    elif email:
        # Only ASCII letters: `str.lower` would turn the Kelvin sign into someone else's "k".
        fits = func.lower(User.email) == email.encode().lower().decode()
    else:
        raise Forbidden(UNVERIFIED)
    users = db.scalars(select(User).where(fits).order_by(User.retired).limit(2)).all()
    if not users:
        raise Forbidden(NOT_ON_ROSTER.format(account=email or subject))
    if users[0].retired:
        raise Forbidden(DEACTIVATED)
    if len(users) > 1 and not users[1].retired:
        raise Forbidden(SHARED_ADDRESS.format(account=email))
    return users[0]
