from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import delete, select

from app.classes.access import need_class, need_course, sees_class, student_ids_of
from app.classes.models import ClassMember, SchoolClass
from app.core.errors import Invalid
from app.core.paging import Page, matching, paginate
from app.core.session import Db
from app.core.sql import among
from app.identity.actor import Actor, Role
from app.identity.models import User


@dataclass(frozen=True)
class ClassDetail:
    id: str
    name: str
    course_id: str
    retired: bool
    student_ids: list[str]
    teacher_ids: list[str]


def save_class(db: Db, actor: Actor, class_id: str, given: Mapping[str, Any]) -> ClassDetail:
    """A list of members that is given replaces the one before. Those who leave keep their work."""
    is_new = db.find(SchoolClass, class_id, lock=True) is None
    if not is_new:
        need_class(db, actor, class_id)
    need_course(db, actor, given["course_id"])
    members = {role: given.get(f"{role}_ids") for role in (Role.STUDENT, Role.TEACHER)}
    if is_new and actor.role is Role.TEACHER:
        members[Role.TEACHER] = [*(members[Role.TEACHER] or ()), actor.id]
    for role, ids in members.items():
        _check_members(db, actor, role, ids or ())
    row = {"id": class_id} | {k: given[k] for k in ("name", "course_id", "retired") if k in given}
    (db.insert_many if is_new else db.update_many)(SchoolClass, [row])
    for role, ids in members.items():
        if ids is not None:
            db.execute(delete(ClassMember).filter_by(class_id=class_id, role=role))
            add_members(db, class_id, role, ids)
    return _detail(db, db.need(SchoolClass, class_id, "class"))


def add_members(db: Db, class_id: str, role: Role, user_ids: Sequence[str]) -> None:
    rows = [{"user_id": user_id} for user_id in user_ids]
    db.insert_missing(ClassMember, rows, class_id=class_id, role=role.value)


def remove_student(db: Db, actor: Actor, class_id: str, student_id: str) -> None:
    """They keep their work."""
    need_class(db, actor, class_id)
    member = {"class_id": class_id, "user_id": student_id, "role": Role.STUDENT}
    db.execute(delete(ClassMember).filter_by(**member))


def get_class(db: Db, actor: Actor, class_id: str) -> ClassDetail:
    return _detail(db, need_class(db, actor, class_id))


def list_classes(db: Db, actor: Actor, query: Mapping[str, Any]) -> Page[SchoolClass]:
    rows = select(SchoolClass).where(sees_class(actor), *matching(SchoolClass, query, "course_id"))
    return paginate(db, rows, SchoolClass.id, query)


def retire_class(db: Db, actor: Actor, class_id: str) -> None:
    need_class(db, actor, class_id).retired = True


def students_in(db: Db, class_id: str) -> list[User]:
    members = select(ClassMember.user_id).filter_by(class_id=class_id, role=Role.STUDENT)
    return list(db.scalars(select(User).where(among(User.id, members)).order_by(User.id)))


def student_names(db: Db, class_id: str, only: Sequence[str] | None = None) -> dict[str, str]:
    """By id, in its order."""
    members = select(User.id, User.name).join_from(ClassMember, User).order_by(User.id)
    members = members.where(ClassMember.class_id == class_id, ClassMember.role == Role.STUDENT)
    if only is not None:
        members = members.where(among(User.id, only))
    return dict(db.execute(members).all())


def _check_members(db: Db, actor: Actor, role: Role, ids: Sequence[str]) -> None:
    allowed = select(User.id).where(among(User.id, ids), User.role == role)
    if role is Role.STUDENT and not actor.is_admin:
        allowed = allowed.where(User.id.in_(student_ids_of(actor)))
    known = set(db.scalars(allowed))
    for place, id in enumerate(ids):
        if id not in known:
            raise Invalid.field(f"{role}_ids.{place}", f"There is no {role} {id!r}.")


def _detail(db: Db, room: SchoolClass) -> ClassDetail:
    members = select(ClassMember.role, ClassMember.user_id).filter_by(class_id=room.id)
    ids: dict[str, list[str]] = {Role.STUDENT: [], Role.TEACHER: []}
    for role, user_id in db.execute(members.order_by(ClassMember.user_id)):
        ids[role].append(user_id)
    return ClassDetail(
        room.id, room.name, room.course_id, room.retired, ids[Role.STUDENT], ids[Role.TEACHER]
    )
