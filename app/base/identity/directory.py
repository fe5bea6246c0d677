"""Looking up organisations and users."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import func, select

from app.base.identity.models import Organization, User
from app.core.ordering import natural_key
from app.core.paging import Page, matching, paginate_list
from app.core.runtime import Db
from app.core.sql import in_list


def list_organizations(db: Db, limit: int | None = None) -> Sequence[Organization]:
    return db.scalars(select(Organization).order_by(Organization.id).limit(limit)).all()


def lock_organization(db: Db) -> None:
    own = select(Organization.id).filter_by(id=db.organization_id)
    db.execute(own.with_for_update(key_share=True))


def users_by_id(db: Db, ids: Iterable[str]) -> dict[str, User]:
    return {user.id: user for user in db.scalars(select(User).where(in_list(User.id, ids)))}


def search_users(db: Db, text: str, query: Mapping[str, Any]) -> Page[User]:
    """List the users with `text` in an id, their name or their address, in natural order of id."""
    rows = select(User.id).where(*matching(User, query, "role"))
    if text:
        # Both databases ignore case only in ASCII letters, so "đức" is also tried as "Đức".
        found = User.name.contains(text.title(), autoescape=True)
        for column in (User.id, User.name, User.email, User.external_id):
            found |= column.icontains(text, autoescape=True)
        rows = rows.where(found)
    ids = paginate_list(sorted(db.scalars(rows), key=natural_key), str, query)
    return ids.map(users_by_id(db, ids.items).__getitem__)


def users_with_login(
    db: Db, login: str, *, only_in: str, first_in: str, limit: int
) -> Sequence[User]:
    """Find who could sign in with this id or e-mail address, the likeliest first.

    `only_in` and `first_in` are organisations' ids, and either may be empty.
    """
    # Both databases ignore case only in ASCII letters, so "đ01" is also tried as "Đ01".
    named = (func.lower(User.id) == login.lower()) | User.id.in_([login, login.upper()])
    if "@" in login:
        named |= func.lower(User.email) == login.lower()
    users = select(User).where(named, ~User.retired, User.password_hash.is_not(None))
    if only_in:
        users = users.where(User.organization_id == only_in)
    likeliest = (User.organization_id == first_in).desc(), (User.id == login).desc()
    return db.scalars(users.order_by(*likeliest, User.created_at).limit(limit)).all()
