"""Which of a class's students each row of a roster is, where ids do not tell.

A made id comes from the class, the name, and the date of birth or e-mail address, so namesakes in
two classes never share one. Where a row may or may not be a student of the class, it is left out:
a guess would merge two people or duplicate one.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from app.base.files.basics import Remark, quoted
from app.base.files.tables.layout import bare
from app.core.collections import grouped
from app.features.exchange.ids import same, stable_id, unique
from app.features.exchange.roster_sheet import ListedStudent, Roster
from engines.messages import Message

MADE_ID = re.compile(r"st_[0-9a-f]{12}(?P<birth>_b[0-9a-f]{4})?(?:_\d+)?")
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


class Known(NamedTuple):
    """A user whom the school already has."""

    id: str
    name: str
    email: str | None
    role: str


def identify(
    roster: Roster, class_id: str, members: Sequence[Known], others: Sequence[Known]
) -> Roster:
    """The roster with an id for every student. `others` are those with an address that it lists."""
    students = _with_ids(roster.students, class_id, others)
    result = Roster([], list(roster.skipped), roster.notes + _notes(roster.students))
    listed_ids, member_ids = {each.id for each in students}, {each.id for each in members}
    # A student whom the school gave an id cannot be a row that has another.
    has_ids = any(each.has_own_id for each in students)
    absent = (each for each in members if each.id not in listed_ids)
    candidates = (each for each in absent if not has_ids or MADE_ID.fullmatch(each.id))
    unlisted = grouped(candidates, lambda member: _likeness(member.name))
    matches = {
        student.id: _take_same_person(student, unlisted.get(_likeness(student.name), []))
        for student in students
        if student.id not in member_ids
    }
    for student in students:
        if member := matches.get(student.id):
            result.students.append(replace(student, id=member.id))
            result.notes += [_about(student, KEEPS_ID, member)] if has_ids else []
        elif student.id in matches and (alike := unlisted.get(_likeness(student.name))):
            result.skipped.append(_about(student, IN_DOUBT, alike[0]))
        else:
            result.students.append(student)
    return result


def _with_ids(
    students: Sequence[ListedStudent], class_id: str, others: Sequence[Known]
) -> list[ListedStudent]:
    """An address of their own finds a student anywhere in the school. A parent's does not."""
    listings = Counter(same(each.email or "") for each in students)
    owners = grouped(others, lambda other: same(other.email or ""))
    seen, identified = Counter[str](), []
    for student in students:
        address = same(student.email or "")
        is_own = listings[address] == len(owners.get(address, ())) == 1
        found = _take_same_person(student, owners[address]) if is_own else None
        id = student.id or (found.id if found else unique(_made_id(student, class_id), seen))
        identified.append(replace(student, id=id))
    return identified


def _made_id(student: ListedStudent, class_id: str) -> str:
    id = stable_id("st", class_id, same(student.name), same(student.email or ""), size=6)
    return id + _birth_mark(student)


def _birth_mark(student: ListedStudent) -> str:
    """Enough to tell two dates apart in later imports."""
    mark = stable_id("", _likeness(student.name), student.birth, size=2)
    return f"_b{mark[1:]}" if student.birth else ""


def _likeness(name: str) -> str:
    """The same for names that differ only in accents or in the order of their words."""
    return " ".join(sorted(map(bare, name.split())))


def _take_same_person(student: ListedStudent, alike: list[Known]) -> Known | None:
    """Removes from `alike` one with the same name, of whom nothing that is known differs."""
    for member in alike[:MOST_NAMESAKES]:
        made = MADE_ID.fullmatch(member.id)
        details = (
            (same(student.name), same(member.name)),
            (same(student.email or ""), same(member.email or "")),
            (_birth_mark(student), made and made["birth"]),
        )
        if all(listed == stored for listed, stored in details if listed and stored):
            alike.remove(member)
            return member
    return None


def _about(student: ListedStudent, message: Message, member: Known) -> Remark:
    return Remark(student.where, message.format(name=quoted(member.name), id=member.id))


def _notes(students: Sequence[ListedStudent]) -> list[Remark]:
    if not students or students[0].has_own_id:
        return []
    notes, firsts = [Remark(students[0].where, IDS_MADE)], dict[str, ListedStudent]()
    for student in students:
        if (first := firsts.setdefault(same(student.name), student)) is not student:
            note = NAMESAKE.format(name=quoted(first.name), where=first.where)
            notes.append(Remark(student.where, note))
    return notes
