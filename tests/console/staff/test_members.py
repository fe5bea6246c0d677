"""Who is in a class: adding students and teachers, and issuing login links again."""

from urllib.parse import urlsplit

import pytest

from tests.console.reader import PASSWORD, Reader
from tests.console.staff.forms import press
from tests.exchange.uploads import upload
from tests.support.courses import ladder, picks

STUDENTS, SETTINGS = "/classes/class/students", "/classes/class/settings"
ROSTER = "id,name\nhs1,Trần Thị Hà\nhs2,Lê Văn An"


def import_roster(teacher, class_id="class", rows=ROSTER):
    return teacher.post(f"/api/classes/{class_id}/roster", **upload("roster.csv", rows))


def members(school, role="student"):
    return school.admin.get("/api/classes/class")[f"{role}_ids"]


def links_on(reply):
    return [urlsplit(code.text).path for code in reply.page.xpath("//main//code")]


def choose_password(school, link):
    Reader(school.site).post(urlsplit(link).path, {"password": PASSWORD})


@pytest.fixture
def colleagues(sqlite_school):
    """The teacher of an empty class, and a colleague who has imported the roster into another."""
    teacher, _ = sqlite_school.open_class(ladder(), students=0)
    colleague, _ = sqlite_school.open_class({"title": "Art"}, 0, id="art", course_id="art")
    import_roster(colleague, "art")
    return teacher, colleague


def test_a_teacher_adds_back_a_student_whom_they_removed(school):
    teacher, [student] = school.open_class(ladder())
    reader = Reader.signed_in(teacher)
    emptied = press(reader, reader.get(STUDENTS), "Remove")
    assert members(school) == []
    assert "Former students" not in press(reader, emptied, "Add back").words
    assert members(school) == [student.id]


def test_the_api_takes_back_a_teachers_former_student(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder())
    for ids in ([], [student.id]):
        room = {"name": "6A", "course_id": "course", "student_ids": ids}
        assert teacher.put("/api/classes/class", room)["student_ids"] == ids


def test_a_removed_students_name_leads_to_their_work_in_this_class_only(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder())
    ours = student.take("quiz0", picks(0, "aaaa"))["submission_id"]
    reader = Reader.signed_in(teacher)
    press(reader, reader.get(STUDENTS), "Remove")
    moved = {"name": "6B", "course_id": "course", "student_ids": [student.id]}
    sqlite_school.admin.put("/api/classes/other", moved)
    student.take("quiz1", picks(1, "aaaa"))

    page = reader.get(f"{STUDENTS}/{student.id}").page
    assert page.xpath("//main//li//a/@href") == [f"/submissions/{ours}"]


def test_a_student_who_was_never_in_the_class_cannot_be_added_back(colleagues):
    reader = Reader.signed_in(colleagues[0])
    reader.get("/classes/class/former-students/hs1", 404)
    reader.post("/classes/class/former-students/hs1", status=404)


def test_a_roster_enrols_a_colleagues_students_without_login_links(colleagues):
    students = import_roster(colleagues[0])["students"]
    assert [(one["status"], one["login_url"]) for one in students] == [("enrolled", None)] * 2
    assert members(colleagues[0].school) == ["hs1", "hs2"]


def test_a_roster_does_not_reveal_or_enrol_a_stranger_from_part_of_the_name(colleagues):
    reply = import_roster(colleagues[0], rows="id,name\nhs1,Trần\nhs2,?")
    assert (reply["students"], len(reply["skipped"])) == ([], 2)
    assert "Hà" not in str(reply)


def test_one_student_is_enrolled_by_id_and_full_name(colleagues):
    reader = Reader.signed_in(colleagues[0])

    def add(id, name, status):
        given = {"student_id": id, "name": name}
        reply = press(reader, reader.get(STUDENTS), "Add the student", given, status)
        return reply.page.xpath("string(//*[@role='alert'])")

    assert add("hs1", "Hà", 422) == add("hs9", "Hà", 422) == add("admin", "Administrator", 422)
    add("hs1", "tran thi ha", 200)
    assert members(colleagues[0].school) == ["hs1"]


def test_new_login_links_replace_the_lost_ones_of_those_who_never_signed_in(school):
    teacher, [_with_api_token] = school.open_class(ladder())
    used, lost = (one["login_url"] for one in import_roster(teacher)["students"])
    choose_password(school, used)
    reader = Reader.signed_in(teacher)

    [link] = links_on(press(reader, reader.get(STUDENTS), "New login links for all of them"))
    Reader(school.site).get(urlsplit(lost).path, 410)
    assert "Lê Văn An" in Reader(school.site).get(link).words
    reader.post("/classes/class/login-links", {"only": "hs1"}, 409)


def test_one_students_new_link_leaves_the_others_working(sqlite_school):
    teacher, _ = sqlite_school.open_class(ladder(), students=0)
    of_ha, _ = (one["login_url"] for one in import_roster(teacher)["students"])
    reader = Reader.signed_in(teacher)
    slips = press(reader, reader.get(STUDENTS), "New login link")
    assert len(links_on(slips)) == 1
    assert "Lê Văn An" in slips.words
    assert "Trần Thị Hà" in Reader(sqlite_school.site).get(urlsplit(of_ha).path).words


def test_enrolling_a_colleagues_student_gives_no_link_to_their_account(colleagues):
    teacher, colleague = colleagues
    import_roster(teacher)
    second = {"name": "Second", "course_id": "course", "student_ids": ["hs1"]}
    teacher.put("/api/classes/second", second)
    reader = Reader.signed_in(teacher)
    for class_id, status in (("class", 409), ("second", 409), ("art", 404)):
        reader.post(f"/classes/{class_id}/login-links", {"only": "hs1"}, status)
    assert len(links_on(Reader.signed_in(colleague).post("/classes/art/login-links"))) == 2


def test_an_admin_gives_a_class_another_teacher(school):
    first, _ = school.open_class(ladder())
    [second] = school.users("teacher")
    reader = Reader.signed_in(school.admin)
    nobodys = press(reader, reader.get(SETTINGS), "Remove")
    press(reader, nobodys, "Add the teacher", {"teacher_id": second.id})
    assert [one.get("/api/classes")["total"] for one in (first, second)] == [0, 1]


def test_a_teacher_can_leave_a_class_only_to_another_teacher(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder())
    [other] = sqlite_school.users("teacher")
    reader = Reader.signed_in(teacher)
    press(reader, reader.get(SETTINGS), "Remove", status=409)
    press(reader, reader.get(SETTINGS), "Add the teacher", {"teacher_id": student.id}, 422)
    shared = press(reader, reader.get(SETTINGS), "Add the teacher", {"teacher_id": other.id})
    assert press(reader, shared, "Remove").request.path == "/classes"
    assert members(sqlite_school, "teacher") == [other.id]
