"""Imports a roster into a class. It never changes an existing user, nor issues a login for one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import ColumnElement, func, select

from app.base.files.basics import File, ImportLimits, Remark
from app.base.identity import tokens
from app.base.identity.actor import Actor, Role
from app.base.identity.models import User
from app.base.identity.students import create_students
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.access import need_active_class
from app.courses.classes.admissions import admit, recognise
from app.courses.classes.models import SchoolClass
from app.courses.classes.register import select_student_ids
from app.features.exchange.roster_external_ids import external_ids_not_set, match_external_ids
from app.features.exchange.roster_matching import ExistingUser, identify
from app.features.exchange.roster_sheet import ListedStudent, Roster, read_roster
from app.features.exchange.settings import RosterSettings
from engines.messages import Message

SHARED_ADDRESS = Message(
    "roster_address_shared", "Someone else also has the e-mail address {address}."
)
WAS_HERE = Message(
    "roster_was_in_class",
    "A student of this name was in the class before, with the id {id}. "
    "List this student with that id, or with a new one if it is someone else.",
)


@dataclass
class Enrolled:
    id: str
    name: str
    status: str
    """created, enrolled (a student who exists joins the class) or unchanged."""
    login_url: str | None = None
    login_expires_at: datetime | None = None


@dataclass
class ImportedRoster:
    preview: bool
    skipped: list[Remark]
    notes: list[Remark]
    students: list[Enrolled] = field(default_factory=list)

    @property
    def created(self) -> int:
        return sum(student.status == "created" for student in self.students)


def import_roster(
    db: Db, actor: Actor, class_id: str, file: File, site_url: str, *, preview: bool = False
) -> ImportedRoster:
    """Login links start with `site_url`. Only their digests are kept, so they are shown once."""
    with db.runtime.reading(db.organization_id) as reader:
        need_active_class(reader, actor, class_id)
    roster = read_roster(file.data, db.settings.of(ImportLimits))
    db.need(SchoolClass, class_id, "class", lock=True)
    roster = match_external_ids(db, actor, roster)
    members, with_address = _members(db, class_id), _with_listed_address(db, roster)
    students = [user for user in with_address if user.role == Role.STUDENT]
    roster = identify(roster, class_id, members, students)
    result = ImportedRoster(preview, roster.skipped, roster.notes)
    _classify(db, actor, roster.students, members, result)
    new = {student.id: student for student in result.students if student.status == "created"}
    to_create = [listed for listed in roster.students if listed.id in new]
    result.notes += _shared_addresses(to_create, with_address)
    existing = {student.id for student in result.students} - new.keys()
    result.notes += external_ids_not_set(db, roster.students, existing)
    if not preview:
        create_students(db, (_account(actor, listed) for listed in to_create))
        admit(db, actor, class_id, [student.id for student in result.students], created=new)
        seconds = db.settings.of(RosterSettings).roster_link_seconds
        for link in tokens.issue(db, list(new), seconds, tokens.Purpose.LOGIN_LINK):
            new[link.user_id].login_url = f"{site_url.rstrip('/')}/login/link/{link.token}"
            new[link.user_id].login_expires_at = link.expires_at
    return result


def _account(actor: Actor, student: ListedStudent) -> dict[str, object]:
    names = ("id", "name", "email", "external_id", "locale")
    source = {"email_from_teacher": bool(student.email) and not actor.is_admin}
    return {name: getattr(student, name) for name in names} | source


def _members(db: Db, class_id: str) -> list[ExistingUser]:
    return _users(db, User.id.in_(select_student_ids(class_id)))


def _with_listed_address(db: Db, roster: Roster) -> list[ExistingUser]:
    addresses = [each.email.lower() for each in roster.students if each.email]
    return _users(db, in_list(func.lower(User.email), addresses)) if addresses else []


def _users(db: Db, condition: ColumnElement[bool]) -> list[ExistingUser]:
    rows = select(User.id, User.name, User.email, User.external_id, User.role)
    rows = rows.where(condition, ~User.retired)
    return [ExistingUser._make(row) for row in db.execute(rows.order_by(User.id))]


def _classify(
    db: Db,
    actor: Actor,
    students: Sequence[ListedStudent],
    members: Sequence[ExistingUser],
    result: ImportedRoster,
) -> None:
    found = recognise(db, actor, {student.id: student.name for student in students})
    in_class = {member.id: member.name for member in members}
    for listed in students:
        id = listed.id
        if id in in_class and (id in found.names or not listed.has_own_id):
            result.students.append(Enrolled(id, in_class[id], "unchanged"))
        elif id in found.refused:
            result.skipped.append(Remark(listed.where, found.refused[id]))
        elif id not in found.names:
            result.students.append(Enrolled(id, listed.name, "created"))
        elif listed.has_own_id or listed.birth or listed.email or listed.external_id:
            result.students.append(Enrolled(id, found.names[id], "enrolled"))
        else:
            result.skipped.append(Remark(listed.where, WAS_HERE.format(id=id)))


def _shared_addresses(new: Sequence[ListedStudent], users: Sequence[ExistingUser]) -> list[Remark]:
    """Note each shared address. It is not an error, since brothers and sisters often share one."""
    addresses = [each.email for each in new] + [each.email for each in users]
    uses = Counter(address.lower() for address in addresses if address)
    return [
        Remark(each.where, SHARED_ADDRESS.format(address=each.email))
        for each in new
        if each.email and uses[each.email.lower()] > 1
    ]
