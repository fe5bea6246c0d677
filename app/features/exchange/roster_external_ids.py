"""The external ids in a roster. They can sign someone in, so only an admin's roster has them."""

from collections.abc import Container, Sequence
from dataclasses import replace

from sqlalchemy import select

from app.base.files.basics import Remark, quoted
from app.base.identity.actor import Actor
from app.base.identity.models import User
from app.core.runtime import Db
from app.core.sql import in_list
from app.features.exchange.roster_sheet import ListedStudent, Roster
from engines.messages import Message

FOR_ADMINS = Message(
    "roster_external_ids_ignored", "The external ids were not read. Only an admin can set them."
)
LISTED_TWICE = Message("roster_external_id_twice", "{name} has the same external id, in {where}.")
TAKEN = Message("roster_external_id_taken", "The external id belongs to the user {id}.")
NOT_SET = Message(
    "roster_external_id_not_set",
    "{name} already has an account, so the external id was not set. Set it on the user's page.",
)


def match_external_ids(db: Db, actor: Actor, roster: Roster) -> Roster:
    """Give a row the id of the user who has its external id, or leave it out if it has another."""
    listed = [student for student in roster.students if student.external_id]
    if not listed:
        return roster
    if not actor.is_admin:
        students = [replace(student, external_id=None) for student in roster.students]
        notes = [*roster.notes, Remark(listed[0].where, FOR_ADMINS)]
        return Roster(students, roster.skipped, notes)
    holders, firsts = _holders(db, listed), {each.external_id: each for each in reversed(listed)}
    result = Roster([], list(roster.skipped), roster.notes)
    for student in roster.students:
        holder = holders.get(student.external_id)
        if (first := firsts.get(student.external_id, student)) is not student:
            problem = LISTED_TWICE.format(name=quoted(first.name), where=first.where)
            result.skipped.append(Remark(student.where, problem))
        elif not holder:
            result.students.append(student)
        elif student.id in ("", holder):
            result.students.append(replace(student, id=holder, is_found_by_external_id=True))
        else:
            result.skipped.append(Remark(student.where, TAKEN.format(id=holder)))
    return result


def external_ids_not_set(
    db: Db, students: Sequence[ListedStudent], existing_ids: Container[str]
) -> list[Remark]:
    """A roster changes no user who exists. Note each one for whom it lists a new external id."""
    listed = [each for each in students if each.external_id and each.id in existing_ids]
    holders = _holders(db, listed) if listed else {}
    return [
        Remark(each.where, NOT_SET.format(name=quoted(each.name)))
        for each in listed
        if each.external_id not in holders
    ]


def _holders(db: Db, students: Sequence[ListedStudent]) -> dict[str | None, str]:
    """The id of the user who has each of these students' external ids."""
    wanted = in_list(User.external_id, [each.external_id for each in students])
    return dict(db.execute(select(User.external_id, User.id).where(wanted)).all())
