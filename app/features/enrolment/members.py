"""Adding and removing one student or one teacher of a class."""

from collections.abc import Sequence

from sqlalchemy import select

from app.base.identity.actor import Actor, Role
from app.base.identity.models import User
from app.core.errors import Conflict, Invalid, NotFound
from app.core.runtime import Db
from app.courses.classes import admissions, store
from app.courses.classes.access import need_active_class, need_class
from app.courses.classes.models import ClassMember, SchoolClass
from engines.messages import Message

NO_SUCH_STUDENT = Message(
    "student_not_recognised",
    "No student has this ID and this full name. To make a new account, import a roster.",
)
NO_SUCH_TEACHER = Message("teacher_not_listed", "Choose one of the school's teachers.")
LAST_TEACHER = Message(
    "class_needs_a_teacher", "Add another teacher before you remove the class's only one."
)


def enrol_student(db: Db, actor: Actor, class_id: str, student_id: str, name: str) -> None:
    """Add a student by id and full name. The error does not reveal whether the id exists."""
    need_active_class(db, actor, class_id)
    if student_id not in admissions.recognise(db, actor, {student_id: name}).names:
        raise Invalid(NO_SUCH_STUDENT)
    admissions.admit(db, actor, class_id, [student_id])


def remove_student(db: Db, actor: Actor, class_id: str, student_id: str) -> None:
    """Remove a student from the class. Their work is kept."""
    need_class(db, actor, class_id)
    store.remove_members(db, class_id, Role.STUDENT, only=student_id)


def former_students(db: Db, class_id: str) -> Sequence[User]:
    """The students who have left the class, and whose accounts are still in use."""
    return db.scalars(admissions.former_students(class_id).filter_by(retired=False)).all()


def has_left(db: Db, class_id: str, student_id: str) -> bool:
    return db.scalar(admissions.former_students(class_id).filter_by(id=student_id)) is not None


def need_past_or_present_student(db: Db, actor: Actor, class_id: str, student_id: str) -> User:
    need_class(db, actor, class_id)
    admitted = admissions.admitted_students(class_id)
    student: User | None = db.scalar(admitted.filter_by(id=student_id))
    if student:
        return student
    raise NotFound("learner", student_id)


def add_back(db: Db, actor: Actor, class_id: str, student_id: str) -> None:
    student = need_past_or_present_student(db, actor, class_id, student_id)
    enrol_student(db, actor, class_id, student.id, student.name)


def teacher_names(db: Db) -> dict[str, str]:
    """By id, the school's teachers who can be given a class."""
    teachers = select(User.id, User.name).where(User.role == Role.TEACHER, ~User.retired)
    return dict(db.execute(teachers).all())


def teachers_of(db: Db, class_id: str) -> dict[str, str]:
    """The names of the class's teachers, by id."""
    teachers = select(User.id, User.name).join_from(ClassMember, User)
    own = teachers.where(ClassMember.class_id == class_id, ClassMember.role == Role.TEACHER)
    return dict(db.execute(own).all())


def add_teacher(db: Db, actor: Actor, class_id: str, teacher_id: str) -> None:
    need_class(db, actor, class_id)
    if teacher_id not in teacher_names(db):
        raise Invalid.field("teacher_id", NO_SUCH_TEACHER)
    store.add_members(db, actor, class_id, Role.TEACHER, [teacher_id])


def remove_teacher(db: Db, actor: Actor, class_id: str, teacher_id: str) -> None:
    """Only an admin can leave a class with no teacher, since only an admin could find it again."""
    db.find(SchoolClass, class_id, lock=True)
    need_class(db, actor, class_id)
    store.remove_members(db, class_id, Role.TEACHER, only=teacher_id)
    if not actor.is_admin and not teachers_of(db, class_id):
        raise Conflict(LAST_TEACHER)
