"""Which students a teacher may put into a class, and the record of who has been in one.

A teacher may add a student whom they teach or once taught. They may add any other student of the
school by giving both the id and the full name. They can never list or search the school's users.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Select, select

from app.base.identity.actor import Actor, Role
from app.base.identity.models import User
from app.core.fields import DOT_SEGMENTS, DOTS_AS_ID
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.access import class_ids_of
from app.courses.classes.membership import join
from app.courses.classes.models import Admission, ClassMember
from app.courses.classes.names import plain_words
from engines.messages import Message

NOT_THIS_STUDENT = Message(
    "roster_id_taken",
    "The id belongs to another user. To add a student who has an account, give their full name.",
)
OTHER_NAME = Message(
    "roster_id_has_other_name", "The id belongs to “{name}”, and a roster renames nobody."
)


@dataclass
class Recognised:
    """The accounts that a list matches or conflicts with, by id. Any other id is unused."""

    names: dict[str, str] = field(default_factory=dict)
    refused: dict[str, Message] = field(default_factory=dict)


def recognise(db: Db, actor: Actor, listed: Mapping[str, str]) -> Recognised:
    """Compares a list of names by id with the school's accounts.

    The names must agree, or two lists that each count from 1 would put strangers into a class.
    """
    accounts = select(User.id, User.name, User.role, User.retired).where(in_list(User.id, listed))
    users = {user.id: user for user in db.execute(accounts)}
    known = set(users if actor.is_admin else db.scalars(ever_taught_by(actor)))
    found = Recognised(refused=dict.fromkeys((listed.keys() - users) & DOT_SEGMENTS, DOTS_AS_ID))
    for id, user in users.items():
        if user.role != Role.STUDENT or user.retired:
            found.refused[id] = NOT_THIS_STUDENT
        elif _names_agree(user.name, listed[id], in_full=id not in known):
            found.names[id] = user.name
        elif id in known:
            found.refused[id] = OTHER_NAME.format(name=user.name)
        else:
            found.refused[id] = NOT_THIS_STUDENT
    return found


def admit(
    db: Db, actor: Actor, class_id: str, student_ids: Collection[str], created: Collection[str] = ()
) -> None:
    """Adds students whom the actor may add. `created` holds those whose accounts they just made."""
    if actor.is_admin:
        own = set(student_ids)
    else:
        own = {*created, *db.scalars(ever_taught_by(actor).where(~Admission.by_name))}
    admissions = [{"student_id": id, "by_name": id not in own} for id in student_ids]
    join(db, class_id, Role.STUDENT, student_ids)
    db.insert_missing(Admission, admissions, class_id=class_id)


def ever_taught_by(teacher: Actor) -> Select[Any]:
    return select(Admission.student_id).where(Admission.class_id.in_(class_ids_of(teacher)))


def admitted_students(class_id: str) -> Select[Any]:
    """Those who are or were in the class, and are still students."""
    admitted = select(Admission.student_id).filter_by(class_id=class_id)
    return select(User).where(in_list(User.id, admitted), User.role == Role.STUDENT)


def former_students(class_id: str) -> Select[Any]:
    members = select(ClassMember.user_id).filter_by(class_id=class_id)
    return admitted_students(class_id).where(User.id.not_in(members))


def _names_agree(stored: str, listed: str, *, in_full: bool) -> bool:
    """Whether two names match. Unless `in_full`, one of them may leave out some words."""
    if stored == listed:
        return True
    fewer, more = sorted((plain_words(stored), plain_words(listed)), key=len)
    return bool(fewer) and (fewer == more if in_full else fewer <= more)
