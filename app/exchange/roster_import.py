"""A roster into a class. It never changes a user who exists, nor issues a login for one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import ColumnElement, func, select

from app.classes.access import need_class, student_ids_of
from app.classes.models import ClassMember, SchoolClass
from app.classes.service import add_members
from app.core.errors import Conflict
from app.core.session import Db
from app.core.sql import among
from app.exchange.files import File, ImportLimits, Remark, quoted
from app.exchange.roster_matching import Known, identify
from app.exchange.roster_sheet import ListedStudent, Roster, read_roster
from app.exchange.settings import RosterSettings
from app.exchange.tables.layout import bare
from app.identity import tokens
from app.identity.actor import Actor, Role
from app.identity.models import User
from engines.messages import Message

NOT_YOURS = Message(
    "roster_user_not_yours",
    "The id belongs to a user whom you cannot add to a class. Ask an admin.",
)
ANOTHER_NAME = Message(
    "roster_id_of_another", "The id belongs to {name}, and a roster renames nobody."
)
HAS_ACCOUNT = Message(
    "roster_has_account",
    "The school already has a student with this name and these details, "
    "whom you cannot add to a class. Ask an admin.",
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
        if need_class(reader, actor, class_id).retired:
            raise Conflict(
                Message("roster_class_retired", "The class {id!r} is retired.", id=class_id)
            )
    roster = read_roster(file.data, db.settings.of(ImportLimits))
    db.need(SchoolClass, class_id, "class", lock=True)
    roster = identify(roster, class_id, _members(db, class_id), _with_listed_address(db, roster))
    result = ImportedRoster(preview, roster.skipped, roster.notes)
    _sort_out(db, actor, class_id, roster.students, result)
    if not preview:
        new = {student.id: student for student in result.students if student.status == "created"}
        _create(db, [listed for listed in roster.students if listed.id in new])
        add_members(db, class_id, Role.STUDENT, [student.id for student in result.students])
        seconds = db.settings.of(RosterSettings).roster_link_seconds
        for link in tokens.issue(db, list(new), seconds, tokens.Purpose.LOGIN_LINK):
            new[link.user_id].login_url = f"{site_url.rstrip('/')}/login/link/{link.token}"
            new[link.user_id].login_expires_at = link.expires_at
    return result


def _members(db: Db, class_id: str) -> list[Known]:
    in_class = select(ClassMember.user_id).filter_by(class_id=class_id)
    return _students(db, User.id.in_(in_class))


def _with_listed_address(db: Db, roster: Roster) -> list[Known]:
    addresses = [each.email.lower() for each in roster.students if each.email and not each.id]
    return _students(db, among(func.lower(User.email), addresses)) if addresses else []


def _students(db: Db, condition: ColumnElement[bool]) -> list[Known]:
    rows = select(User.id, User.name, User.email).where(condition, User.role == Role.STUDENT)
    return [Known._make(row) for row in db.execute(rows.order_by(User.id))]


def _sort_out(
    db: Db, actor: Actor, class_id: str, students: Sequence[ListedStudent], result: ImportedRoster
) -> None:
    is_listed = among(User.id, [student.id for student in students])
    taken = set(db.scalars(select(User.id).where(is_listed)))
    free = select(User.id, User.name).where(is_listed, User.role == Role.STUDENT, ~User.retired)
    if not actor.is_admin:
        free = free.where(User.id.in_(student_ids_of(actor)))
    names = dict(db.execute(free).all())
    members = set(db.scalars(select(ClassMember.user_id).filter_by(class_id=class_id)))
    for listed in students:
        name = names.get(listed.id)
        if listed.id not in taken:
            result.students.append(Enrolled(listed.id, listed.name, "created"))
        elif listed.id in members and name and not listed.has_own_id:
            result.students.append(Enrolled(listed.id, name, "unchanged"))
        elif reason := _why_not(listed, name):
            result.skipped.append(Remark(listed.where, reason))
        else:
            status = "unchanged" if listed.id in members else "enrolled"
            result.students.append(Enrolled(listed.id, names[listed.id], status))


def _why_not(listed: ListedStudent, name: str | None) -> str | None:
    """`name` is that of the user with the id, if the importer may add them to a class."""
    if not (listed.has_own_id or listed.birth or listed.email):
        return WAS_HERE.format(id=listed.id)
    if name is None:
        return NOT_YOURS if listed.has_own_id else HAS_ACCOUNT
    if not _may_be_one_person(name, listed.name):
        # Lists that each count from 1 would otherwise put strangers into the class.
        return ANOTHER_NAME.format(name=quoted(name))
    return None


def _may_be_one_person(name: str, other: str) -> bool:
    """Lists differ in accents, in the order of a name's words, and in how many they give."""
    if name == other:
        return True
    words, others = (set(map(bare, each.split())) for each in (name, other))
    return words <= others or others <= words


def _create(db: Db, students: Sequence[ListedStudent]) -> None:
    # A plain insert: if someone takes an id meanwhile, this fails, and no login is issued for them.
    rows = [
        {"id": student.id, "name": student.name, "email": student.email, "locale": student.locale}
        for student in sorted(students, key=lambda student: student.id)
    ]
    db.insert_many(User, rows, role=Role.STUDENT.value)
