"""Lists are in the order that a teacher expects, and name things so that they can be told apart."""

import pytest

from tests.console.reader import Reader
from tests.console.staff.forms import press
from tests.support.courses import ladder, picks
from tests.support.school import Client

REGISTER = [
    "Vũ An",
    "Lê Anh",
    "Trần Thị Ánh",
    "Bùi Ân",
    "Phạm Dũng",
    "Đỗ Dương",
    "Cao Đạt",
    "Đinh Hà",
    "Lê Hà (B)",
    "An Hạ",
]


def open_class(school, names):
    teacher, _ = school.open_class(ladder(), students=0)
    users = [{"id": id, "name": name, "role": "student"} for id, name in names.items()]
    school.admin.post("/api/users", {"users": users})
    room = {"name": "6A", "course_id": "course", "student_ids": list(names)}
    school.admin.put("/api/classes/class", room)
    return teacher


def listed(reader, path):
    return reader.get(path).page.xpath("//main//li//a/text()")


def test_students_are_in_the_order_of_a_vietnamese_register(sqlite_school):
    names = {f"hs{number}": name for number, name in enumerate(sorted(REGISTER))}
    teacher = open_class(sqlite_school, names)
    assert listed(Reader.signed_in(teacher), "/classes/class/students") == REGISTER
    book = teacher.get("/api/classes/class/gradebook")
    assert [line["name"] for line in book["students"]] == REGISTER


def test_a_numbered_class_keeps_the_order_of_its_numbers(sqlite_school):
    teacher = open_class(sqlite_school, {"1": "Zoe", "10": "Ann", "2": "Max"})
    book = teacher.get("/api/classes/class/gradebook")
    assert [line["student_id"] for line in book["students"]] == ["1", "2", "10"]


def test_class_2_comes_before_class_10(sqlite_school):
    sqlite_school.admin.put("/api/courses/course", {"title": "Maths"})
    for name in ("6A1", "6A10", "6a2", "10A1"):
        sqlite_school.admin.put(f"/api/classes/{name}", {"name": name, "course_id": "course"})
    reader = Reader.signed_in(sqlite_school.admin)
    assert listed(reader, "/classes") == ["6A1", "6a2", "6A10", "10A1"]


@pytest.fixture(scope="module")
def teacher_of_namesakes(sqlite_site):
    school = sqlite_site.new_school()
    teacher = open_class(school, {"hs1": "Lê An", "hs2": "Lê An", "hs3": "Lê Hà"})
    essay = {"id": "essay", "type": "essay", "text": "Why?"}
    closed = {"id": "closed", "title": "Essay", "closes_at": "2020-01-01", "questions": [essay]}
    teacher.put("/api/courses/course", {"quizzes": [closed]})
    for issued in school.admin.post("/api/tokens", {"user_ids": ["hs1", "hs3"]})["tokens"]:
        student = Client(school, issued["user_id"], issued["token"])
        student.hand_in("quiz0", picks(0, "bbbb"))
        student.hand_in("closed", [{"question_id": "essay", "answer_text": "Because."}])
    school.settle()
    return Reader.signed_in(teacher)


@pytest.mark.parametrize(
    "path",
    [
        "/classes/class",
        "/classes/class/groups",
        "/classes/class/skills/k0",
        "/classes/class/gradebook",
        "/classes/class/late",
        "/classes/class/quizzes/closed",
        "/marking",
    ],
)
def test_only_students_with_the_same_name_are_shown_with_their_ids(teacher_of_namesakes, path):
    words = teacher_of_namesakes.get(path).words
    assert "Lê An (hs1)" in words
    assert "Lê Hà" in words
    assert "hs3" not in words


def test_a_cycle_of_prerequisites_is_spelled_out_in_names(sqlite_school):
    reader = Reader.signed_in(sqlite_school.open_class(ladder())[0])
    refused = press(reader, reader.get("/skills/k0"), "Save", {"prerequisites": "k1"}, 422)
    assert "Skill 1 → Skill 0 → Skill 1." in refused.words


def test_the_form_refuses_a_second_skill_with_the_same_name(sqlite_school):
    reader = Reader.signed_in(sqlite_school.open_class(ladder())[0])
    for path in ("/courses/course/new-skill", "/skills/k1"):
        refused = press(reader, reader.get(path), "Save", {"name": "skill  0"}, 422)
        assert refused.page.xpath("//*[@aria-invalid]/@name") == ["name"]


def test_equal_names_from_a_course_file_are_pointed_out_and_can_still_be_saved(sqlite_school):
    teacher, _ = sqlite_school.open_class(ladder())
    teacher.put("/api/courses/course", {"skills": [{"id": "k1", "name": "Skill 0"}]})
    reader = Reader.signed_in(teacher)
    skills = press(reader, reader.get("/skills/k1"), "Save")
    assert "Skill 0 (2) Same name as another skill Skill 0 (1)" in skills.words
