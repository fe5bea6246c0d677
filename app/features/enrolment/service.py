from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import select

from app.attempts.models import Submission
from app.base.identity.actor import Actor, Role
from app.base.identity.models import User
from app.core.changes import paginate_changes
from app.core.clock import now
from app.core.errors import Conflict, Invalid, no_such
from app.core.fields import check_new_id
from app.core.paging import Page, matching
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes import store
from app.courses.classes.access import need_class, need_course, sees_class
from app.courses.classes.admissions import ever_taught_by
from app.courses.classes.models import SchoolClass
from app.courses.quizzes.archives import archive_of
from app.courses.syllabus import syllabus_of
from engines.messages import Message

COURSE_IS_FIXED = Message(
    "class_has_work",
    "Work has been handed in to this class, so its course cannot change. Make a new class instead.",
)


@dataclass(frozen=True)
class ClassDetail:
    id: str
    name: str
    course_id: str
    retired: bool
    updated_at: datetime
    student_ids: list[str]
    teacher_ids: list[str]


def save_class(db: Db, actor: Actor, class_id: str, given: Mapping[str, Any]) -> ClassDetail:
    """Create or change a class. A given list of members replaces the old one; work is kept."""
    is_new = db.find(SchoolClass, class_id, lock=True) is None
    if is_new:
        check_new_id(class_id)
    elif need_class(db, actor, class_id).course_id != given["course_id"]:
        _refuse_if_it_has_work(db, class_id)
    need_course(db, actor, given["course_id"])
    members = {role: given.get(f"{role}_ids") for role in (Role.STUDENT, Role.TEACHER)}
    if is_new and actor.role is Role.TEACHER:
        members[Role.TEACHER] = [*(members[Role.TEACHER] or ()), actor.id]
    for role, ids in members.items():
        _check_members(db, actor, role, ids or ())
    store.store_class(db, class_id, given, is_new=is_new)
    _update_archive(db, class_id)
    for role, ids in members.items():
        if ids is not None:
            store.remove_members(db, class_id, role)
            store.add_members(db, actor, class_id, role, ids)
    return _detail(db, db.need(SchoolClass, class_id, "class"))


def get_class(db: Db, actor: Actor, class_id: str) -> ClassDetail:
    return _detail(db, need_class(db, actor, class_id))


def list_classes(db: Db, actor: Actor, query: Mapping[str, Any]) -> Page[SchoolClass]:
    rows = select(SchoolClass).where(sees_class(actor), *matching(SchoolClass, query, "course_id"))
    return paginate_changes(db, rows, SchoolClass, query)


def all_classes(db: Db, actor: Actor) -> Sequence[SchoolClass]:
    return db.scalars(select(SchoolClass).where(sees_class(actor)).order_by(SchoolClass.id)).all()


def retire_class(db: Db, actor: Actor, class_id: str) -> None:
    need_class(db, actor, class_id)
    store.store_class(db, class_id, {"retired": True}, is_new=False)
    _update_archive(db, class_id)


def _update_archive(db: Db, class_id: str) -> None:
    room = db.need(SchoolClass, class_id, "class")
    if not room.retired:
        room.archive = None
    elif not room.archive:
        room.archive = archive_of(class_id, syllabus_of(db, room.course_id).quizzes.values(), now())


def _refuse_if_it_has_work(db: Db, class_id: str) -> None:
    """A class shows only its course's work, so another course would hide its marks."""
    if db.scalar(select(Submission.id).filter_by(class_id=class_id).limit(1)):
        raise Conflict(COURSE_IS_FIXED, code="class_has_work")


def _check_members(db: Db, actor: Actor, role: Role, ids: Sequence[str]) -> None:
    allowed = select(User.id).where(in_list(User.id, ids), User.role == role)
    if role is Role.STUDENT and not actor.is_admin:
        allowed = allowed.where(User.id.in_(ever_taught_by(actor)))
    known = set(db.scalars(allowed))
    for index, id in enumerate(ids):
        if id not in known:
            raise Invalid.field(f"{role}_ids.{index}", no_such(role.value, id))


def _detail(db: Db, row: SchoolClass) -> ClassDetail:
    ids = store.member_ids(db, row.id)
    students, teachers = ids[Role.STUDENT], ids[Role.TEACHER]
    return ClassDetail(
        row.id, row.name, row.course_id, row.retired, row.updated_at, students, teachers
    )
