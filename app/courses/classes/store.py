"""Stores classes and their members. The caller checks that the actor may make the change."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import select

from app.base.identity.actor import Actor, Role
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes import membership
from app.courses.classes.admissions import admit
from app.courses.classes.models import ClassMember, SchoolClass


def store_class(db: Db, class_id: str, given: Mapping[str, Any], *, is_new: bool) -> None:
    row = {"id": class_id} | {k: given[k] for k in ("name", "course_id", "retired") if k in given}
    (db.insert_many if is_new else db.update_many)(SchoolClass, [row])


def member_ids(db: Db, class_id: str) -> dict[str, list[str]]:
    """The sorted ids of the students and of the teachers, by role."""
    members = select(ClassMember.role, ClassMember.user_id).filter_by(class_id=class_id)
    ids: dict[str, list[str]] = {Role.STUDENT: [], Role.TEACHER: []}
    for role, user_id in db.execute(members.order_by(ClassMember.user_id)):
        ids[role].append(user_id)
    return ids


def add_members(db: Db, actor: Actor, class_id: str, role: Role, ids: Sequence[str]) -> None:
    if role is Role.STUDENT:
        admit(db, actor, class_id, ids)
    else:
        membership.join(db, class_id, role, ids)


def remove_members(db: Db, class_id: str, role: Role, *, only: str | None = None) -> None:
    """Remove every member with this role, or `only` the one with that id."""
    who = [] if only is None else [ClassMember.user_id == only]
    membership.leave(db, ClassMember.class_id == class_id, ClassMember.role == role, *who)


def remove_from_all_classes(db: Db, user_ids: Sequence[str]) -> None:
    membership.leave(db, in_list(ClassMember.user_id, user_ids))
