"""A class list, as a school office keeps it."""

import re
from dataclasses import dataclass, field

from marshmallow import ValidationError, validate

from app.core.fields import BaseSchema, Id, Locale, Text
from app.exchange.files import ImportLimits, Remark, Unreadable, quoted, tidy
from app.exchange.tables.cells import Row, Table
from app.exchange.tables.layout import Layout, bare
from app.exchange.tables.reading import read_table

LAYOUT = Layout(
    {
        "id": "student id, mã học sinh, mã hs, mã số học sinh, mshs, mã sinh viên, mã sv, mssv, "
        "mã số sinh viên, mã học viên, id, user id, learner id, pupil id, student number, "
        "student no, student code, id number, mã, mã số, mã định danh, mã định danh bộ gd&đt, "
        "số báo danh, sbd, code, username, tên đăng nhập",
        "name": "full name, student name, họ và tên, họ tên, họ và tên học sinh, họ tên học sinh, "
        "họ và tên sinh viên, họ tên sinh viên, tên học sinh, tên sinh viên, name, display name, "
        "student, học sinh",
        "given name": "first name, given name, forename, tên",
        "family name": "last name, family name, surname, họ, họ đệm, họ lót, họ và tên đệm, "
        "họ và tên lót, họ và đệm, họ và chữ lót, họ tên đệm",
        "middle name": "middle name, tên đệm, tên lót, đệm",
        "email": "email, email address, student email, địa chỉ email, thư điện tử",
        "locale": "locale",
    },
    required=[["id"], ["name", "given name"]],
    runs_on="name",
)
TEMPLATE = (["id", "name", "email"], [["007", "Học Sinh Một", ""], ["008", "Student Two", ""]])

# What is left of a long id once Excel has saved it to CSV as a number.
ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")


class StudentSchema(BaseSchema):
    id = Id(required=True)
    name = Text(200, min_length=1, required=True)
    email = Text(254, validate=validate.Email())
    locale = Locale()


@dataclass(frozen=True, slots=True)
class ListedStudent:
    where: str
    id: str
    name: str
    email: str | None = None
    locale: str | None = None


@dataclass
class Roster:
    students: list[ListedStudent] = field(default_factory=list)
    skipped: list[Remark] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)


def read_roster(data: bytes, limits: ImportLimits) -> Roster:
    table = read_table(data, LAYOUT, limits)
    roster, schema, family_first = Roster(notes=table.notes), StudentSchema(), _family_first(table)
    listed: dict[str, ListedStudent] = {}
    for row in table.rows:
        try:
            student = _student(row, schema, family_first)
            if (first := listed.setdefault(student.id, student)) is not student:
                raise Unreadable(f"{quoted(first.name)} has the same id, in {first.where}.")
        except Unreadable as fault:
            roster.skipped.append(Remark(row.where, str(fault)))
    roster.students = list(listed.values())
    return roster


def _family_first(table: Table) -> bool:
    return bare(table.headings.get("given name", "")) == "ten"


def _student(row: Row, schema: StudentSchema, family_first: bool) -> ListedStudent:
    given = {"id": row["id"], "name": _name(row, family_first)}
    if missing := [column for column, text in given.items() if not text]:
        raise Unreadable(f"The row has no {' and no '.join(missing)}.")
    if ROUNDED.fullmatch(row["id"]):
        raise Unreadable(f"The spreadsheet rounded the id to {row['id']}. Upload the list as XLSX.")
    given |= {column: row[column] for column in ("email", "locale") if row[column]}
    try:
        return ListedStudent(row.where, **schema.load(given))
    except ValidationError as error:
        raise Unreadable.of(error) from None


def _name(row: Row, family_first: bool) -> str:
    parts = [row["given name"], row["middle name"], row["family name"]]
    name = " ".join(reversed(parts) if family_first else parts)
    if whole := row["name"]:
        # Beside a Tên column, Họ và tên is either the whole name or all but its last word.
        name = whole if row["given name"] in whole else f"{whole} {row['given name']}"
    return tidy(" ".join(name.split()))
