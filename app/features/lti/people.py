"""A person as an LMS describes them, and the role that they get here."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

import msgspec

from app.base.identity.actor import Role
from app.features.lti.documents import Document

VOCABULARY = "http://purl.imsglobal.org/vocab/lis/v2/"
TEACHING_ROLES = {"Instructor", "ContentDeveloper", "Administrator"}
LMS_ADMINISTRATORS = {
    f"{VOCABULARY}institution/person#Administrator",
    f"{VOCABULARY}system/person#Administrator",
    f"{VOCABULARY}system/person#SysAdmin",
}


@dataclass(frozen=True, slots=True)
class Person:
    subject: str
    role: Role
    # An LMS's privacy settings may leave these out.
    name: str | None = None
    id_number: str | None = None

    def link_id(self, organization_id: str, issuer: str) -> str:
        parts = msgspec.json.encode([organization_id, issuer, self.subject, self.role])
        return hashlib.sha256(parts).hexdigest()


def name_in(document: Document) -> str | None:
    return document.label("name") or document.label("given_name", "family_name")


def role_for(lms_roles: Iterable[str]) -> Role | None:
    """The role in this course decides. A role in the institution says nothing about the course.

    A learner who also assists, such as Open edX's community TA, stays a student. An administrator
    of the LMS with no role in the course is a teacher. Observers and parents get no role.
    """
    lms_roles = set(lms_roles)
    in_course = [
        # Moodle's roster gives bare names, such as "Learner".
        role.removeprefix(f"{VOCABULARY}membership").lstrip("#/").partition("#")
        for role in lms_roles
        if role.startswith(f"{VOCABULARY}membership") or role.isalpha()
    ]
    main_roles = {name for name, _, sub_role in in_course if not sub_role}
    with_sub_roles = {name for name, _, _ in in_course}
    if main_roles & TEACHING_ROLES:
        return Role.TEACHER
    if "Learner" in with_sub_roles:
        return Role.STUDENT
    if with_sub_roles & TEACHING_ROLES or (not in_course and lms_roles & LMS_ADMINISTRATORS):
        return Role.TEACHER
    return None
