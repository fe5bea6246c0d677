"""Reads a class list in the form that a school office keeps it."""

import re
from dataclasses import dataclass, field

from marshmallow import ValidationError, validate

from app.base.files.basics import ImportLimits, Remark, Unreadable, quoted, tidy
from app.base.files.tables.cells import Row, Table
from app.base.files.tables.layout import ROW_NUMBER, Layout, slug
from app.base.files.tables.number_formats import number_cell
from app.base.files.tables.reading import only_table, read_tables, sheet_place
from app.base.files.tables.shown_numbers import stored_numeral
from app.core.fields import BaseSchema, Id, Locale, Text
from app.features.exchange.ids import caseless
from app.features.exchange.roster_rows import StudentRows
from engines.messages import Message

LAYOUT = Layout(
    {
        "id": "student id, mã học sinh, mã hs, mã số học sinh, mshs, mã sinh viên, mã sv, mssv, "
        "mã số sinh viên, mã học viên, id, user id, learner id, pupil id, student number, "
        "student no, student code, id number, mã, mã số, mã định danh, mã định danh bộ gd&đt, "
        "số báo danh, sbd, code, username, tên đăng nhập, sis user id, sourced id",
        "name": "full name, student name, họ và tên, họ tên, họ và tên học sinh, họ tên học sinh, "
        "họ và tên sinh viên, họ tên sinh viên, tên học sinh, tên sinh viên, name, display name, "
        "student, học sinh",
        "given name": "first name, given name, forename, tên",
        "family name": "last name, family name, surname, họ, họ đệm, họ lót, họ và tên đệm, "
        "họ và tên lót, họ và đệm, họ và chữ lót, họ tên đệm",
        "middle name": "middle name, tên đệm, tên lót, đệm",
        "email": "email, email address, student email, địa chỉ email, thư điện tử",
        "external id": "external id, mã ở hệ thống khác",
        "locale": "locale",
        "birth": "date of birth, birth date, birthday, dob, ngày sinh, ngày tháng năm sinh, "
        "sinh ngày, năm sinh",
        "role": "role, roles, user type, vai trò",
        "status": "enrollment status, enrolment status, status, trạng thái, tình trạng",
        "enabled": "enabled user",
        "number": ROW_NUMBER,
    },
    required=[["name", "given name"]],
    runs_on="name",
    unused=["number"],
)

# What is left of a long id once Excel has taken it for a number.
ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

SHEET_WITHOUT_IDS = Message(
    "roster_sheet_without_ids", "Its names have no ids, so it was not read."
)
ID_ROUNDED = Message(
    "roster_id_rounded",
    "The spreadsheet rounded the id to {id}. "
    "Format the column as Text, and upload the list as XLSX.",
)


class StudentSchema(BaseSchema):
    id = Id()
    name = Text(200, min_length=1, required=True)
    email = Text(254, validate=validate.Email())
    external_id = Text(255)
    locale = Locale()


@dataclass(frozen=True, slots=True)
class ListedStudent:
    where: str
    name: str
    id: str = ""
    """In a list without ids, it is empty until the student is identified."""
    has_own_id: bool = False
    email: str | None = None
    external_id: str | None = None
    is_found_by_external_id: bool = False
    locale: str | None = None
    birth: str = ""
    """The same however the date is written. It tells namesakes apart, and is not stored."""


@dataclass
class Roster:
    students: list[ListedStudent] = field(default_factory=list)
    skipped: list[Remark] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)


def read_roster(data: bytes, limits: ImportLimits) -> Roster:
    tables = read_tables(data, LAYOUT, limits)
    # Beside a sheet with ids, one with only names is a summary or a list of staff.
    with_ids = [table for table in tables if _has_ids(table)]
    table = only_table(with_ids or tables)
    roster = Roster(skipped=table.left_out, notes=[note for each in tables for note in each.notes])
    unread = [each.sheet for each in tables if each is not table]
    roster.notes += [Remark(sheet_place(name), SHEET_WITHOUT_IDS) for name in unread]
    reader = StudentReader(table, needs_ids=bool(with_ids))
    for row in table.rows:
        try:
            roster.students.append(reader.student(row))
        except Unreadable as error:
            roster.skipped.append(Remark(row.where, error.reason))
    return roster


def _has_ids(table: Table) -> bool:
    return any("id" in row.cells for row in table.rows)


class StudentReader:
    """Reads a list's rows in order, and remembers them to find repeats."""

    def __init__(self, table: Table, *, needs_ids: bool) -> None:
        self._needs_ids = needs_ids
        self._names, self._rows = NameReader(table), StudentRows(table, has_ids=needs_ids)
        self._schema = StudentSchema()
        self._seen: dict[tuple[str, ...], ListedStudent] = {}

    def student(self, row: Row) -> ListedStudent:
        name = self._names.of(row)
        self._rows.check(row, name)
        given = {"id": self._id(row), "name": name, "email": row["email"], "locale": row["locale"]}
        given["external_id"] = _id_in(row, "external id")
        if not name:
            raise Unreadable(Message("roster_no_name", "The row has no name."))
        try:
            valid = self._schema.load({key: text for key, text in given.items() if text})
        except ValidationError as error:
            raise Unreadable.of(error) from None
        student = ListedStudent(row.where, has_own_id=self._needs_ids, birth=_birth(row), **valid)
        self._refuse_repeat(student)
        return student

    def _id(self, row: Row) -> str:
        if self._needs_ids and not row["id"]:
            raise Unreadable(Message("roster_no_id", "The row has no id, unlike the others."))
        return _id_in(row, "id")

    def _refuse_repeat(self, student: ListedStudent) -> None:
        """Reject a repeated student. Two rows that share only a name are two people."""
        if student.id:
            key: tuple[str, ...] = (student.id,)
            problem = Message("roster_id_twice", "{name} has the same id, in {where}.")
        elif student.birth or student.email:
            details = (student.birth, caseless(student.email or ""), student.external_id or "")
            key = (caseless(student.name), *details)
            problem = Message(
                "roster_student_twice",
                "{name} is also in {where}, with the same details. "
                "If they are two people, give the list an id column.",
            )
        else:
            return
        if (first := self._seen.setdefault(key, student)) is not student:
            raise Unreadable(problem.format(name=quoted(first.name), where=first.where))


class NameReader:
    """Puts a name together from the columns that a list has."""

    def __init__(self, table: Table) -> None:
        self._family_first = slug(table.headings.get("given name", "")) == "ten"
        # Beside a Tên column, Họ và tên is either the whole name or all but its last word. One row
        # cannot tell which: "Lê An" and "An" may be Lê An An.
        both = [row for row in table.rows if {"name", "given name"} <= row.cells.keys()]
        self._is_split = sum(map(self._holds_given_name, both)) < len(both) / 2

    def of(self, row: Row) -> str:
        parts = [row["given name"], row["middle name"], row["family name"]]
        name = " ".join(reversed(parts) if self._family_first else parts)
        if whole := row["name"]:
            lacks_it = self._is_split or (self._family_first and not self._holds_given_name(row))
            name = f"{whole} {row['given name']}" if lacks_it else whole
        return tidy(" ".join(name.split()))

    def _holds_given_name(self, row: Row) -> bool:
        whole, given = (
            f" {caseless(row.cell(column).text.replace(',', ' '))} "
            for column in ("name", "given name")
        )
        return whole.endswith(given) if self._family_first else given in whole


def _id_in(row: Row, column: str) -> str:
    """A number is read without the separators that its cell shows."""
    id, digits = row[column], stored_numeral(row.cell(column))
    if ROUNDED.fullmatch(id):
        raise Unreadable(ID_ROUNDED.format(id=id))
    return digits if re.sub(r"[,.\s]", "", id) == digits else id


def _birth(row: Row) -> str:
    """A key for the date of birth that ignores the order of its parts and how they are written."""
    written = row.cell("birth").text[:30].lower()
    if re.fullmatch("[0-9]{5}", written):  # A date that lost its format.
        written = number_cell(int(written), "yyyy-mm-dd").text
    written = re.sub("|".join(MONTHS), lambda month: f" {MONTHS.index(month[0]) + 1} ", written)
    numbers = re.findall("[0-9]{1,4}", written)[:3]
    return " ".join(sorted(number[-2:].zfill(2) for number in numbers))
