"""Who is asking."""

from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    ADMIN = "admin"
    TEACHER = "teacher"
    STUDENT = "student"
    VOLUNTEER = "volunteer"


ADMINS = (Role.ADMIN,)
STAFF = (Role.ADMIN, Role.TEACHER)
STUDENTS = (Role.STUDENT,)
CLASSROOM = (*STAFF, Role.STUDENT)
REVIEWERS = (*STAFF, Role.VOLUNTEER)
EVERYONE = tuple(Role)


@dataclass(frozen=True, slots=True)
class Actor:
    organization_id: str
    id: str
    role: Role
    name: str = ""
    locale: str | None = None
    # Whether they came with a token that may change nothing.
    read_only: bool = False

    @classmethod
    def operator(cls, organization_id: str) -> "Actor":
        """The command line or a workflow. No user can have this id, since it holds a slash."""
        return cls(organization_id, "/operator", Role.ADMIN, "Operator")

    @property
    def is_admin(self) -> bool:
        return self.role is Role.ADMIN
