"""Matches a roster's rows with a class's students when ids do not identify them.

A generated id depends on the class, the name, and the date of birth, e-mail address or external id.
So students with the same name in two classes get different ids. A row is left out if it is unclear
whether it is a student of the class, because a wrong guess would merge two people or duplicate one.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from app.base.files.basics import Remark, quoted
from app.base.files.tables.layout import slug
from app.core.collections import grouped
from app.features.exchange.ids import caseless, stable_id, unique
from app.features.exchange.roster_sheet import ListedStudent, Roster
from engines.messages import Message

# An id that a roster's import or an LMS has made, and not the school.
GENERATED_ID = re.compile(r"(?:st|lms)_[0-9a-f]{12}(?P<birth>_b[0-9a-f]{4})?(?:_\d+)?")
MOST_NAMESAKES = 20

IDS_MADE = Message(
    "roster_ids_made",
    "The list has no ids, so students are recognised by name, date of birth and e-mail address, "
    "and each new one gets an id.",
)
NAMESAKE = Message(
    "roster_namesake", "{name} is also in {where}. They are taken to be two students."
)
KEEPS_ID = Message(
    "roster_keeps_id",
    "{name} is already in the class, and keeps the id {id}. "
    "If this is another student, list both, each with their id.",
)
IN_DOUBT = Message(
    "roster_in_doubt",
    "This may be {name}, who is in the class with the id {id}, but the details differ. "
    "If this is another student, list both, each with their id.",
)


class ExistingUser(NamedTuple):
    """A user whom the school already has."""

    id: str
    name: str
    email: str | None
    external_id: str | None
    role: str


def identify(
    roster: Roster, class_id: str, members: Sequence[ExistingUser], others: Sequence[ExistingUser]
) -> Roster:
    """The roster with an id for every student. `others` are those with an address that it lists."""
    students = _with_ids(roster.students, class_id, others)
    result = Roster([], list(roster.skipped), roster.notes + _notes(roster.students))
    listed_ids, member_ids = {each.id for each in students}, {each.id for each in members}
    # A student whom the school gave an id cannot be a row that has another.
    has_ids = any(each.has_own_id for each in students)
    absent = (each for each in members if each.id not in listed_ids)
    candidates = (each for each in absent if not has_ids or GENERATED_ID.fullmatch(each.id))
    unlisted = grouped(candidates, lambda member: _name_key(member.name))
    matches = {
        student.id: _take_same_person(student, unlisted.get(_name_key(student.name), []))
        for student in students
        if student.id not in member_ids and not student.is_found_by_external_id
    }
    for student in students:
        if member := matches.get(student.id):
            result.students.append(replace(student, id=member.id))
            result.notes += [_remark(student, KEEPS_ID, member)] if has_ids else []
        elif student.id in matches and (alike := unlisted.get(_name_key(student.name))):
            result.skipped.append(_remark(student, IN_DOUBT, alike[0]))
        else:
            result.students.append(student)
    return result


def _with_ids(
    students: Sequence[ListedStudent], class_id: str, others: Sequence[ExistingUser]
) -> list[ListedStudent]:
    """Give each student an id. An address that nobody shares can identify an existing user."""
    listings = Counter(caseless(each.email or "") for each in students)
    owners = grouped(others, lambda other: caseless(other.email or ""))
    seen, identified = Counter(each.id for each in students), []
    for student in students:
        address = caseless(student.email or "")
        is_own = listings[address] == len(owners.get(address, ())) == 1
        found = _take_same_person(student, owners[address]) if is_own else None
        id = student.id or (found.id if found else unique(_generate_id(student, class_id), seen))
        identified.append(replace(student, id=id))
    return identified


def _generate_id(student: ListedStudent, class_id: str) -> str:
    detail = student.external_id or caseless(student.email or "")
    id = stable_id("st", class_id, caseless(student.name), detail, size=6)
    return id + _birth_suffix(student)


def _birth_suffix(student: ListedStudent) -> str:
    """A short digest of the date of birth, which lets later imports tell two dates apart."""
    digest = stable_id("", _name_key(student.name), student.birth, size=2)
    return f"_b{digest[1:]}" if student.birth else ""


def _name_key(name: str) -> str:
    """A key that is equal for names that differ only in accents or in the order of their words."""
    return " ".join(sorted(map(slug, name.split())))


def _take_same_person(student: ListedStudent, alike: list[ExistingUser]) -> ExistingUser | None:
    """Remove and return the user in `alike` with the same name and no conflicting detail."""
    for member in alike[:MOST_NAMESAKES]:
        generated = GENERATED_ID.fullmatch(member.id)
        details = (
            (caseless(student.name), caseless(member.name)),
            (caseless(student.email or ""), caseless(member.email or "")),
            (student.external_id, member.external_id),
            (_birth_suffix(student), generated and generated["birth"]),
        )
        if all(listed == stored for listed, stored in details if listed and stored):
            alike.remove(member)
            return member
    return None


def _remark(student: ListedStudent, message: Message, member: ExistingUser) -> Remark:
    return Remark(student.where, message.format(name=quoted(member.name), id=member.id))


def _notes(students: Sequence[ListedStudent]) -> list[Remark]:
    if not students or students[0].has_own_id:
        return []
    notes, firsts = [Remark(students[0].where, IDS_MADE)], dict[str, ListedStudent]()
    for student in students:
        if (first := firsts.setdefault(caseless(student.name), student)) is not student:
            note = NAMESAKE.format(name=quoted(first.name), where=first.where)
            notes.append(Remark(student.where, note))
    return notes
