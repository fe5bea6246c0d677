"""The students of a class, in the order of its register."""

from collections.abc import Sequence
from datetime import datetime
from operator import attrgetter

from sqlalchemy import Select, select

from app.base.identity.actor import Role
from app.base.identity.models import User
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.models import Admission, ClassMember
from app.courses.classes.names import distinct_labels, in_register_order


def select_student_ids(class_id: str) -> Select[str]:
    return select(ClassMember.user_id).filter_by(class_id=class_id, role=Role.STUDENT)


def students_in(db: Db, class_id: str) -> list[User]:
    students = db.scalars(select(User).where(in_list(User.id, select_student_ids(class_id))))
    return in_register_order(students, attrgetter("id", "name"))


def student_names(db: Db, class_id: str, only: Sequence[str] | None = None) -> dict[str, str]:
    """The students' names by id. With `only`, the other students are left out."""
    members = select(User.id, User.name).join_from(ClassMember, User)
    members = members.where(ClassMember.class_id == class_id, ClassMember.role == Role.STUDENT)
    if only is not None:
        members = members.where(in_list(User.id, only))
    return dict(in_register_order(db.execute(members), lambda student: student))


def joining_times(db: Db, class_id: str) -> dict[str, datetime | None]:
    """When each present or former student first joined, by id."""
    joined = select(Admission.student_id, Admission.joined_at).filter_by(class_id=class_id)
    return dict(db.execute(joined).all())


def student_labels(db: Db, *class_ids: str) -> dict[str, str]:
    """The name that pages show for each present or former student of these classes, by id."""
    admitted = select(Admission.student_id).where(in_list(Admission.class_id, class_ids))
    names = select(User.id, User.name).where(in_list(User.id, admitted))
    return distinct_labels(dict(db.execute(names).all()))
