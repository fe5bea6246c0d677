"""Links accounts at the provider to users. Signing in never creates a user or changes a role."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, delete, func, select

from app.base.identity import tokens
from app.base.identity.models import User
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


def user_of(runtime: Runtime, provider: Provider, identity: Identity) -> User:
    """The user who is linked to this account. A first sign-in finds the user, and links them."""
    linked = select(User).join_from(User, LinkedAccount)
    linked = linked.filter_by(issuer=provider.issuer, subject=identity.subject)
    with runtime.reading(provider.organization_id) as db:
        user = db.scalar(linked)
    if not user:
        email = identity.verified_email() if provider.match_by == MatchBy.EMAIL else None
        with runtime.writing(provider.organization_id) as db:
            found = _match(db, provider, identity.subject, email)
            link = {"user_id": found.id, "issuer": provider.issuer, "subject": identity.subject}
            db.insert_missing(LinkedAccount, [link], email=email)
            if not (user := db.scalar(linked)):
                raise Forbidden(LINKED_TO_ANOTHER.format(account=email or identity.subject))
    if user.retired:
        raise Forbidden(DEACTIVATED)
    return user


def list_linked(db: Db, query: Mapping[str, Any]) -> Page[LinkedAccount]:
    rows = select(LinkedAccount).where(*matching(LinkedAccount, query, "user_id"))
    return paginate(db, rows, LinkedAccount.user_id, query)


def unlink(db: Db, user_id: str) -> None:
    """Also ends the user's sessions, since the wrong person may have been linked."""
    get_user(db, user_id)
    if db.scalar(delete(LinkedAccount).filter_by(user_id=user_id).returning(LinkedAccount.user_id)):
        tokens.revoke_all(db, [user_id], tokens.Purpose.SESSION)


def _match(db: Db, provider: Provider, subject: str, email: str | None) -> User:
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
