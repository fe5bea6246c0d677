"""Finds who a login and a password belong to. An id is unique only within its organisation."""

from flask_babel import gettext
from sqlalchemy import func, select

from app.core.errors import Invalid
from app.core.session import Db
from app.identity.models import Organization, User
from app.identity.passwords import is_password

# Each costs a hash. Past this many schools with one login, the school's code has to be given.
MOST_NAMESAKES = 4


def count_schools(db: Db) -> int:
    return len(db.scalars(select(Organization.id).limit(MOST_NAMESAKES)).all())


def identify(db: Db, login: str, password: str, school: str, usual_school: str) -> User:
    """`school` was typed, and may be empty; `usual_school` is where this browser last signed in.

    The reply and the number of hashes are the same whether or not the login exists.
    """
    named = User.id == login
    if "@" in login:
        named |= func.lower(User.email) == login.lower()
    namesakes = db.scalars(
        select(User)
        .where(named, ~User.retired, User.password_hash.is_not(None))
        .where(*([User.organization_id == school] if school else []))
        .order_by((User.organization_id == usual_school).desc(), User.created_at)
        .limit(MOST_NAMESAKES)
    ).all()
    hashes = 1 if school else count_schools(db)
    db.close()  # Hashing is slow, and needs no connection.
    for _ in range(hashes - len(namesakes)):
        is_password(None, password)
    matches = [user for user in namesakes if is_password(user.password_hash, password)]
    matches = [user for user in matches if user.organization_id == usual_school] or matches
    if not matches:
        raise Invalid(gettext("That login and password do not match."))
    if len(matches) > 1:
        raise Invalid(gettext("That fits more than one account. Give your ID and school code."))
    return matches[0]
