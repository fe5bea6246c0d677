"""Organisations and their users."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import func, select, update

from app.base.identity import directory, tokens
from app.base.identity.actor import Role
from app.base.identity.models import Organization, User
from app.base.identity.passwords import hash_password
from app.core.changes import paginate_changes
from app.core.clock import new_id, now
from app.core.collections import first_repeat
from app.core.errors import Conflict, Invalid
from app.core.fields import check_new_id
from app.core.paging import Page, matching
from app.core.runtime import Db, Runtime
from app.core.sql import in_list
from app.courses.classes.store import remove_from_all_classes
from engines.messages import Message

FIRST_ADMIN = "admin"
MOST_OTHERS_LISTED = 10
DEACTIVATED = Message("user_retired", "This account is deactivated.")
DEFAULTS = {
    "email": None,
    "email_from_teacher": False,
    "external_id": None,
    "locale": None,
    "password_hash": None,
    "password_set_at": None,
    "retired": False,
}


@dataclass(frozen=True)
class NewOrganization:
    id: str
    name: str
    admin_id: str
    admin_token: str


@dataclass(frozen=True)
class SavedUsers:
    created: int
    updated: int


def create_organization(runtime: Runtime, name: str) -> NewOrganization:
    with runtime.writing(new_id("org")) as db:
        db.add(Organization(id=db.organization_id, name=name))
        save_users(db, [{"id": FIRST_ADMIN, "name": "Administrator", "role": Role.ADMIN}])
        [issued] = tokens.issue(db, [FIRST_ADMIN])
    return NewOrganization(db.organization_id, name, FIRST_ADMIN, issued.token)


def save_users(db: Db, users: Sequence[Mapping[str, Any]]) -> SavedUsers:
    """Creates or updates. A field that is left out keeps its value."""
    if twice := first_repeat(user["id"] for user in users):
        problem = Message("user_id_given_twice", "The id {id!r} is given twice.", id=twice)
        raise Invalid.field("users", problem)
    # Hashing is slow, so it comes before the first statement takes any lock.
    given = sorted((_with_password_hashed(user) for user in users), key=lambda user: user["id"])
    if any(user.keys() & {"role", "retired"} for user in given):
        # So that two admins cannot remove each other at once. This lock comes before the users'.
        directory.lock_organization(db)
    columns = [getattr(User, name) for name in ("id", "name", "role", *DEFAULTS)]
    stored = select(*columns).where(in_list(User.id, (user["id"] for user in given)))
    # Locked, since whole rows are written back: a stale one would undo another's change.
    found = db.execute(stored.order_by(User.id).with_for_update(key_share=True))
    before = {row.id: row._asdict() for row in found}
    for user in given:
        if user["id"] not in before:
            check_new_id(user["id"])
    rows = [DEFAULTS | before.get(user["id"], {}) | user for user in given]
    for row in rows:  # A form sends the old address back, which says nothing about it.
        if row["email_from_teacher"] and row["email"] != before[row["id"]]["email"]:
            row["email_from_teacher"] = False
    _make_room_for_external_ids(db, rows, before)
    db.upsert_many(User, [row for row in rows if row != before.get(row["id"])])
    _revoke_outdated_access(db, [(before[row["id"]], row) for row in rows if row["id"] in before])
    return SavedUsers(created=len(rows) - len(before), updated=len(before))


def change_user(db: Db, user_id: str, changes: Mapping[str, Any]) -> User:
    get_user(db, user_id)
    save_users(db, [{**changes, "id": user_id}])
    return get_user(db, user_id)


def get_user(db: Db, user_id: str) -> User:
    return db.need(User, user_id, "user")


def list_users(db: Db, query: Mapping[str, Any]) -> Page[User]:
    users = select(User).where(*matching(User, query, "role", "external_id"))
    if email := query.get("email"):
        users = users.where(func.lower(User.email) == func.lower(email))
    return paginate_changes(db, users, User, query)


def issue_console_link(db: Db, user_id: str, seconds: int) -> tokens.IssuedToken:
    if get_user(db, user_id).retired:
        raise Conflict(DEACTIVATED, code="user_retired")
    tokens.delete_expired(db, user_id, tokens.Purpose.CONSOLE_LINK)
    return tokens.issue(db, [user_id], seconds, tokens.Purpose.CONSOLE_LINK)[0]


def others_with_email(db: Db, user: User) -> Sequence[User]:
    """Other users with this e-mail address. Brothers and sisters may share a parent's."""
    if not user.email:
        return []
    same = func.lower(User.email) == user.email.lower()
    others = select(User).where(same, User.id != user.id, ~User.retired)
    return db.scalars(others.order_by(User.id).limit(MOST_OTHERS_LISTED)).all()


def _with_password_hashed(user: Mapping[str, Any]) -> dict[str, Any]:
    row = dict(user)
    if password := row.pop("password", None):
        row["password_hash"] = hash_password(password)
        row["password_set_at"] = now()
    return row


def _make_room_for_external_ids(
    db: Db, rows: Sequence[Mapping[str, Any]], before: Mapping[str, Mapping[str, Any]]
) -> None:
    """Refuse an external id that someone else keeps. One request may move it between users."""
    if twice := first_repeat(row["external_id"] for row in rows if row["external_id"]):
        problem = Message("external_id_twice", "Two users have the external id {id!r}.", id=twice)
        raise Conflict(problem, {"external_id": [problem]}, code="external_id_taken")
    held = {id: old["external_id"] for id, old in before.items() if old["external_id"]}
    changed = {
        row["id"]: row["external_id"] for row in rows if row["external_id"] != held.get(row["id"])
    }
    if not changed:
        return
    db.execute(update(User).where(in_list(User.id, changed.keys() & held)).values(external_id=None))
    wanted = in_list(User.external_id, filter(None, changed.values()))
    if holder := db.execute(select(User.id, User.external_id).where(wanted).limit(1)).first():
        problem = Message(
            "external_id_taken",
            "The user {user!r} already has the external id {id!r}.",
            user=holder.id,
            id=holder.external_id,
        )
        raise Conflict(problem, {"external_id": [problem]}, code="external_id_taken")


def _revoke_outdated_access(db: Db, changes: list[tuple[dict[str, Any], dict[str, Any]]]) -> None:
    def whose(field: str) -> list[str]:
        return [new["id"] for old, new in changes if old[field] != new[field]]

    if new_role := whose("role"):
        remove_from_all_classes(db, new_role)
        # A teacher may hold a student's link or session, which must not open an admin's account.
        tokens.revoke_all(db, new_role, tokens.Purpose.LOGIN_LINK, tokens.Purpose.CONSOLE_LINK)
        promoted = [new["id"] for old, new in changes if old["role"] == Role.STUDENT != new["role"]]
        tokens.revoke_all(db, promoted, tokens.Purpose.SESSION)
    if retired := whose("retired"):
        tokens.revoke_all(db, retired)
    if new_password := whose("password_hash"):
        tokens.revoke_console_access(db, new_password)
    if new_role or retired:
        _keep_an_admin(db)


def _keep_an_admin(db: Db) -> None:
    """Refuse to remove the last admin."""
    if db.scalar(select(User.id).where(User.role == Role.ADMIN, ~User.retired).limit(1)) is None:
        raise Conflict(Message("last_admin", "That would leave the organisation without an admin."))
