"""Finds or makes the accounts of an LMS's people. An e-mail address is never used, or stored."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select

from app.base.identity.models import User
from app.core.runtime import Db
from app.core.sql import in_list
from app.features.lti.models import UserLink
from app.features.lti.people import Person
from app.features.users.service import save_users

# People by the id that their `UserLink` has, or would have.
People = Mapping[str, Person]


@dataclass(frozen=True, slots=True)
class Account:
    id: str
    role: str
    name: str
    retired: bool
    given_name: str | None

    def takes_name(self, name: str) -> bool:
        """An account that the LMS made follows its names, until someone renames it here."""
        # A launch and a roster may put the family name in different places.
        return self.name == self.given_name and sorted(name.split()) != sorted(self.name.split())


def by_link_id(db: Db, issuer: str, people: Iterable[Person]) -> dict[str, Person]:
    return {person.link_id(db.organization_id, issuer): person for person in people}


def linked_accounts(db: Db, link_ids: Iterable[str]) -> dict[str, Account]:
    """By link id. An account whose role was changed here is left out, so none is an admin's."""
    rows = select(UserLink.id, User.id, User.role, User.name, User.retired, UserLink.given_name)
    rows = rows.join_from(UserLink, User).where(in_list(UserLink.id, link_ids))
    usable = rows.where((User.role == UserLink.role) | User.retired)
    return {row[0]: Account(*row[1:]) for row in db.execute(usable)}


def follow_names(db: Db, people: People, accounts: Mapping[str, Account]) -> None:
    changed = {
        link_id: name
        for link_id, account in accounts.items()
        if (name := people[link_id].name) and account.takes_name(name)
    }
    if changed:
        save_users(db, [{"id": accounts[id].id, "name": name} for id, name in changed.items()])
        db.update_many(UserLink, [{"id": id, "given_name": name} for id, name in changed.items()])


def link_by_id_number(db: Db, issuer: str, people: People) -> set[str]:
    """Link each person whose ID number is the id or the external id of a user in their role."""
    numbers = {person.id_number for person in people.values() if person.id_number}
    taken = select(UserLink.user_id).filter_by(issuer=issuer)
    named = in_list(User.id, numbers) | in_list(User.external_id, numbers)
    users = db.scalars(select(User).where(named, User.id.not_in(taken))).all()
    by_number = {user.id: user for user in users}
    by_number |= {user.external_id: user for user in users if user.external_id}
    link_ids: dict[str, str] = {}
    for link_id, person in people.items():
        if (user := by_number.get(person.id_number or "")) and user.role == person.role:
            link_ids.setdefault(user.id, link_id)
    store_links(db, issuer, {user_id: people[id] for user_id, id in link_ids.items()})
    return set(link_ids.values())


def make_accounts(db: Db, issuer: str, people: Iterable[Person]) -> None:
    users, links = [], []
    for person in people:
        digits = secrets.token_hex(6)
        id, name = f"lms_{digits}", person.name or f"{person.role.title()} {digits[:6]}"
        users.append({"id": id, "name": name, "role": person.role.value})
        links.append(_link_row(db, issuer, person, id) | {"given_name": name})
    db.insert_many(User, users)
    db.upsert_many(UserLink, links)


def store_links(db: Db, issuer: str, people_by_user: Mapping[str, Person]) -> None:
    """Link people to accounts that the LMS did not make."""
    rows = [_link_row(db, issuer, person, id) for id, person in people_by_user.items()]
    db.upsert_many(UserLink, rows, given_name=None)


def _link_row(db: Db, issuer: str, person: Person, user_id: str) -> dict[str, Any]:
    return {
        "id": person.link_id(db.organization_id, issuer),
        "issuer": issuer,
        "subject": person.subject,
        "role": person.role.value,
        "user_id": user_id,
    }
