import pytest

from tests.console.reader import Reader
from tests.console.staff.forms import press
from tests.marking.sittings import results_of
from tests.quizzes.exams import FUTURE, HALF, PAST, QUIZ, cell_of
from tests.support.courses import choice, ladder

SET_QUIZ = "/classes/class/quizzes/quiz0"
FIELDS = ("sitting_id", "edition")


def fact(reply, name):
    return reply.page.xpath("normalize-space(//dt[. = $name]/following-sibling::dd)", name=name)


def test_setting_a_draft_asks_for_its_mode_and_shows_what_students_get(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder(mode="draft"))
    reader = Reader.signed_in(teacher)
    page = reader.get(SET_QUIZ)
    assert "No student can open this quiz." in page.words
    assert page.page.xpath("//input[@name='mode'][@required][not(@checked)]/@value") == [
        "homework",
        "exam",
    ]

    page = press(reader, page, "Set the quiz", {"mode": "exam", "closes_at": "2999-01-01T00:00"})
    assert [fact(page, name) for name in ("Who can open it", "Attempts allowed")] == ["class", "1"]
    assert fact(page, "The right answers") == "At release"
    taken = student.take("quiz0", HALF)

    page = press(reader, page, "Release now")
    assert fact(page, "Release") == "It is released."
    assert results_of(student, taken)["keys_shown"]


def test_an_exam_that_is_taken_back_from_its_only_class_opens_to_nobody(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder(mode="exam"))
    teacher.put(f"{QUIZ}/assignments/class", {"opens_at": FUTURE})
    reader = Reader.signed_in(teacher)
    press(reader, reader.get(SET_QUIZ), "Take it back from this class")
    student.refused(404, "GET", QUIZ)


def test_an_extra_attempt_keeps_a_students_later_close(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder(max_attempts=1, closes_at=PAST))
    reader = Reader.signed_in(teacher)
    page = press(reader, reader.get(SET_QUIZ), "Give the extension", {"until": "2999-01-01T00:00"})
    page = press(reader, page, "Give the extension", {"extra_attempts": "1"})
    assert (student.get(QUIZ)["closes_at"], student.get(QUIZ)["attempts_left"]) == (FUTURE, 2)

    page = press(reader, page, "Give the extension", {"until": "2000-01-01T00:00"}, 422)
    assert "Give a time after the close" in page.page.xpath("string(//*[@id='until-note'])")


def test_late_work_follows_a_student_to_another_class(sqlite_school):
    _, students = sqlite_school.open_class(ladder(closes_at=PAST), 2)
    for student in students:
        student.take("quiz0", HALF)
    teacher, _ = sqlite_school.open_class(id="other")
    for id, members in {"other": [one.id for one in students], "class": []}.items():
        room = {"name": id, "course_id": "course", "student_ids": members}
        sqlite_school.admin.put(f"/api/classes/{id}", room)
    assert "Late, does not count yet" in Reader.signed_in(students[0]).get("/study/results").words

    reader = Reader.signed_in(teacher)
    press(reader, reader.get("/classes/other/late"), "Accept all on this page")
    assert [cell_of(teacher, student, "other")["score"] for student in students] == [2, 2]


@pytest.mark.parametrize(
    "change",
    [
        {"retired": True},
        {"opens_at": FUTURE},
        {"mode": "draft", "questions": [choice("secret")]},
    ],
)
def test_a_quiz_that_is_withdrawn_while_a_student_answers_is_graded(sqlite_school, change):
    teacher, [student, other] = sqlite_school.open_class(ladder(), 2)
    reader = Reader.signed_in(student, served=True)
    page = press(reader, reader.get("/study/quizzes/quiz0"), "Save", {"answer/q0_0": "b"})
    teacher.patch(QUIZ, change)

    [link] = reader.get("/study/quizzes").page.xpath("//a[. = 'Continue']/@href")
    press(reader, reader.get(link), "Hand in", {"answer/q0_0": "a"})
    sqlite_school.settle()
    assert (cell_of(teacher, student)["score"], cell_of(teacher, student)["max_score"]) == (1, 4)

    # Someone who never opened it cannot hand it in with a classmate's form.
    fields = {name: page.page.xpath(f"string(//input[@name='{name}']/@value)") for name in FIELDS}
    status = 409 if "opens_at" in change else 404
    Reader.signed_in(other).post("/study/quizzes/quiz0", fields, status)


def test_setting_a_quiz_cannot_change_its_mode_for_another_class(sqlite_school):
    teacher, _ = sqlite_school.open_class(ladder(mode="exam"))
    sqlite_school.open_class(id="other")
    sqlite_school.admin.put(f"{QUIZ}/assignments/other", {})
    reader = Reader.signed_in(teacher)
    page = press(reader, reader.get(SET_QUIZ), "Set the quiz", {"mode": "homework"}, 422)
    assert "The quiz is set for other in another mode" in page.words
    sqlite_school.admin.delete("/api/classes/other")
    press(reader, reader.get(SET_QUIZ), "Set the quiz", {"mode": "homework"})
    assert teacher.get(QUIZ)["mode"] == "homework"
