from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from app.core.clock import now
from app.core.tables import Document, TenantKeyedRow, Tracked, refers


@dataclass(frozen=True, slots=True)
class ArchivedQuiz:
    mode: str
    opens_at: datetime | None
    closes_at: datetime | None
    was_set: bool
    # It was set for this class in particular, and not just for the whole course.
    was_assigned: bool
    was_released: bool
    counts: str


@dataclass(frozen=True, slots=True)
class Archive:
    """When a class was archived, and how each quiz was set for it then."""

    at: datetime
    quizzes: dict[str, ArchivedQuiz]


class SchoolClass(Tracked, TenantKeyedRow):
    __tablename__ = "lrn_classes"
    __table_args__ = (refers("course_id", "cur_courses"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    course_id: Mapped[str] = mapped_column(index=True)
    retired: Mapped[bool] = mapped_column(default=False)
    # The ids of the skills that it is working on now.
    topics: Mapped[tuple[str, ...] | None] = mapped_column(Document(tuple[str, ...]))
    # Null while it is active, and if release 0.1.0 archived it.
    archive: Mapped[Archive | None] = mapped_column(Document(Archive), deferred=True)


class ClassMember(TenantKeyedRow):
    __tablename__ = "lrn_class_members"
    __table_args__ = (
        refers("class_id", "lrn_classes"),
        refers("user_id", "iam_users", cascade=True),
        Index(None, "class_id"),
    )

    user_id: Mapped[str] = mapped_column(primary_key=True)
    class_id: Mapped[str] = mapped_column(primary_key=True)
    # "student" or "teacher": the user's role. A change of role ends the membership.
    role: Mapped[str]


class Admission(TenantKeyedRow):
    """A student is in this class, or once was. The row stays when they leave."""

    __tablename__ = "lrn_class_admissions"
    __table_args__ = (
        refers("class_id", "lrn_classes"),
        refers("student_id", "iam_users", cascade=True),
        Index(None, "class_id"),
    )

    student_id: Mapped[str] = mapped_column(primary_key=True)
    class_id: Mapped[str] = mapped_column(primary_key=True)
    # A teacher enrolled somebody else's student by giving their id and name. Anyone at the school
    # may know those, so the class's teachers cannot issue a login link for this student.
    by_name: Mapped[bool] = mapped_column(default=False)
    # When they first joined. Release 0.1.0 did not record it.
    joined_at: Mapped[datetime | None] = mapped_column(default=now)
