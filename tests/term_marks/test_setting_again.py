"""A class's marks stay as they are when its quiz is set for others, or is taken back."""

import pytest

from app.core.clock import now
from tests.console.reader import Reader
from tests.quizzes.exams import ALL_RIGHT, BLANK, FUTURE, HALF, QUIZ
from tests.term_marks.book import CLASS, TERM, cells_of, enter, make_cards, vietnamese

ASSIGNMENT = f"{QUIZ}/assignments/class"


def marks_on_cards(teacher, students):
    cards = make_cards(teacher)
    return [cards[student.id]["mark"] for student in students]


@pytest.mark.parametrize("has_close", [False, True])
def test_an_exam_stays_released_to_its_class_when_it_is_set_for_another(school, has_close):
    teacher, students = school.open_class(vietnamese({"mode": "exam"}), 3)
    teacher.put(ASSIGNMENT, {})
    students[0].take("quiz0", ALL_RIGHT)
    enter(teacher, "quiz0", students[1], 9)
    teacher.put(ASSIGNMENT, {"closes_at": now().isoformat() if has_close else None})
    teacher.post(f"{QUIZ}/release")

    colleague, [later] = school.open_class(id="other")
    colleague.put(f"{QUIZ}/assignments/other", {})
    assert marks_on_cards(teacher, students) == [10, 9, 0]
    assert cells_of(colleague, later, "/api/classes/other/terms/first")["quiz0"][0] == "not_due"

    teacher.put(ASSIGNMENT, {"closes_at": FUTURE})
    assert marks_on_cards(teacher, students) == [10, None, None]


def test_a_class_that_is_given_a_released_quiz_waits_for_its_own_release(sqlite_school):
    teacher, [student] = sqlite_school.open_class(vietnamese())
    teacher.post(f"{QUIZ}/release")
    teacher.put(ASSIGNMENT, {})
    assert cells_of(teacher, student) == {"quiz0": ("not_due", None)}


@pytest.mark.parametrize("is_shared", [False, True])
def test_taking_a_quiz_back_removes_its_zeros_and_changes_no_other_mark(sqlite_school, is_shared):
    teacher, students = sqlite_school.open_class(vietnamese({"mode": "exam"}), 4)
    online, on_paper, late, _ = students
    teacher.put(ASSIGNMENT, {})
    if is_shared:
        sqlite_school.open_class(id="other")[0].put(f"{QUIZ}/assignments/other", {})
    online.take("quiz0", ALL_RIGHT)
    enter(teacher, "quiz0", on_paper, 7)
    teacher.put(ASSIGNMENT, {"closes_at": now().isoformat()})
    teacher.post(f"{QUIZ}/release")
    late.take("quiz0", ALL_RIGHT)
    assert marks_on_cards(teacher, students) == [10, 7, None, 0]

    Reader.signed_in(teacher).post("/classes/class/quizzes/quiz0/take-back")
    assert marks_on_cards(teacher, students) == [10, 7, None, None]
    assert teacher.get(f"{CLASS}/gradebook")["students"][0]["total"] == 4


def test_a_draft_that_was_practice_gives_no_mark(sqlite_school):
    teacher, [student] = sqlite_school.open_class(vietnamese())
    for mode in ("draft", "practice"):
        teacher.patch(QUIZ, {"mode": mode})
    student.take("quiz0", ALL_RIGHT)
    teacher.patch(QUIZ, {"mode": "draft"})
    assert cells_of(teacher, student) == {}


def test_new_times_rules_and_work_do_not_reach_an_archived_class(school):
    teacher, [twice, late, absent] = school.open_class(vietnamese(), 3)
    for answers in (HALF, BLANK):
        twice.take("quiz0", answers)
    teacher.patch(QUIZ, {"closes_at": now().isoformat()})
    late.take("quiz0", ALL_RIGHT)
    teacher.post(f"{CLASS}/move-on", {"class_id": "again", "name": "Again", "course_id": "course"})
    marks = teacher.get(f"{TERM}/marks")
    assert [line["mark"] for line in marks["students"]] == [5, None, 0]

    teacher.patch(QUIZ, {"closes_at": FUTURE, "counts": "last", "mode": "practice"})
    absent.post(f"{QUIZ}/attempts", {})
    assert teacher.get(f"{TERM}/marks") == marks
    for student in (twice, absent):
        student.take("quiz0", ALL_RIGHT)
    assert teacher.get(f"{TERM}/marks") == marks


def test_a_released_zero_stays_when_an_exam_for_the_course_is_set_for_another_class(sqlite_school):
    teacher, students = sqlite_school.open_class(vietnamese({"mode": "exam"}), 2)
    students[0].take("quiz0", ALL_RIGHT)
    teacher.post(f"{QUIZ}/release")
    sqlite_school.open_class(id="other")[0].put(f"{QUIZ}/assignments/other", {})
    assert marks_on_cards(teacher, students) == [10, 0]
    teacher.delete(CLASS)
    assert marks_on_cards(teacher, students) == [10, 0]


def test_a_typed_mark_is_released_with_its_class_and_not_with_earlier_work(sqlite_school):
    teacher, [student] = sqlite_school.open_class(vietnamese({"mode": "exam"}))
    student.take("quiz0", HALF)
    teacher.post(f"{QUIZ}/release")
    teacher.put(ASSIGNMENT, {"closes_at": FUTURE})
    assert marks_on_cards(teacher, [student]) == [5]
    enter(teacher, "quiz0", student, 7)
    assert marks_on_cards(teacher, [student]) == [None]

    teacher.delete(CLASS)
    sqlite_school.admin.post(f"{QUIZ}/release")
    sqlite_school.open_class(id="next")[0].put(f"{QUIZ}/assignments/next", {})
    assert marks_on_cards(teacher, [student]) == [7]
