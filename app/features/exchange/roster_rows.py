"""Telling a class list's students from its other rows: staff, leavers, totals and signatures."""

import re

from app.base.files.basics import Unreadable, quoted
from app.base.files.tables.cells import Row, Table
from app.base.files.tables.layout import slug
from app.features.exchange.ids import caseless
from engines.messages import Message


def _words(listed: str) -> frozenset[str]:
    return frozenset(map(slug, listed.split(",")))


STUDENT_ROLES = _words(
    "student, students, student enrollment, learner, pupil, member, monitor, học sinh, hs, "
    "sinh viên, sv, học viên, người học, thành viên, lớp trưởng, lớp phó, tổ trưởng, tổ phó, bí thư"
)
LEFT_STATUSES = _words(
    "to be deleted, deleted, inactive, withdrawn, dropped, left, transferred, suspended, archived, "
    "unenrolled, thôi học, đã thôi học, nghỉ học, đã nghỉ học, đã nghỉ, bỏ học, chuyển đi, "
    "đã chuyển đi, chuyển trường, đã chuyển trường, bảo lưu, đã xóa"
)
# Accents matter here: Tổng is a total, but Tống is a family name.
FOOTER = re.compile(
    r"(?:tổng|tong (?:so|cong)|thống kê|sĩ số|số (?:học sinh|hs|lượng)|trong đó|t[ỉỷ] lệ|ghi chú"
    r"|danh sách (?:này|có|gồm)|giáo viên|gvcn|(?:phó )?hiệu trưởng|người lập|xác nhận"
    r"|.*, ngày .* tháng|(?:sub|grand )?totals?|(?:class )?average|statistics|summary|number of"
    r"|points possible|signature|printed (?:on|by))(?![\w-])"
)
# A count, a share or a label with its value.
FIGURE = re.compile(r"[:%]|^[\d(-][\W\d]*+$|^\d++\s")
GRADES = _words("xuất sắc, trung bình, chưa đạt, không đạt, hoàn thành, chưa hoàn thành")

NOT_A_STUDENT = Message(
    "roster_footer", "The row is a total, a heading or a signature, not a student."
)


class StudentRows:
    """Checks a list's rows in order, because rows after a total are checked more strictly."""

    def __init__(self, table: Table, *, has_ids: bool) -> None:
        self._needs_number = not has_ids and any(map(_is_numbered, table.rows))
        self._is_from_canvas = slug(table.headings.get("name", "")) == "student"
        self._id_shapes: set[str] = set()
        self._in_footer = False

    def check(self, row: Row, name: str) -> None:
        """Raises Unreadable for a row that is no student of the class."""
        labels = (row.cell("number").text, row.cell("id").text, name, *row.unknown.values())
        label = next(filter(None, labels), "")
        if any(FOOTER.match(caseless(text[:100])) for text in (label, name)):
            self._in_footer = bool(self._id_shapes)
            raise Unreadable(NOT_A_STUDENT)
        if name and not self._looks_like_a_student(row, name):
            raise Unreadable(NOT_A_STUDENT)
        if self._needs_number and not _is_numbered(row):
            raise Unreadable(
                Message("roster_no_number", "The row has no number, unlike the students' rows.")
            )
        if name:
            self._id_shapes.add(_id_shape(row))
        if caseless(name) == "student, test" or (self._is_from_canvas and name == "Test Student"):
            raise Unreadable(Message("roster_test_student", "This is Canvas's test student."))
        _check_role(row)
        _check_status(row)

    def _looks_like_a_student(self, row: Row, name: str) -> bool:
        if name != row.cell("id").text and FIGURE.search(name):
            return False
        if "id" not in row.cells and not any(map(str.isalpha, name)):
            return False
        if not self._in_footer:
            return True
        # A list may go on after the total of one group.
        has_details = _is_numbered(row) or row.cells.keys() & {"id", "email", "birth"}
        is_a_name = " " in name and slug(name) not in GRADES
        return bool(has_details) and is_a_name and _id_shape(row) in self._id_shapes


def _is_numbered(row: Row) -> bool:
    return row.cell("number").text.rstrip(".").isdecimal()


def _id_shape(row: Row) -> str:
    return re.sub(r"\d+", "0", row.cell("id").text)


def _check_role(row: Row) -> None:
    role = row.cell("role").text
    if role and STUDENT_ROLES.isdisjoint(map(slug, re.split("[,;|]", role[:200]))):
        raise Unreadable(
            Message("roster_other_role", "The role is {role}, not student.", role=quoted(role))
        )


def _check_status(row: Row) -> None:
    status = row.cell("status").text
    if slug(status) in LEFT_STATUSES:
        raise Unreadable(
            Message("roster_has_left", "The status is {status}.", status=quoted(status))
        )
    if slug(row.cell("enabled").text) == "false":
        raise Unreadable(Message("roster_not_enabled", "The list says this user is not enabled."))
