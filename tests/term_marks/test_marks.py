import io

import openpyxl
import pytest

from app.core.clock import now
from tests.console.reader import Reader
from tests.marking.sittings import ESSAY, WRITTEN, mark_url
from tests.quizzes.exams import FUTURE, PAST, accept
from tests.support.courses import choice, ladder, picks
from tests.term_marks.book import (
    CLASS,
    TERM,
    add_column,
    cells_of,
    enter,
    line_of,
    make_cards,
    vietnamese,
)


def test_a_term_worked_out_by_hand_is_the_same_in_the_api_the_console_and_the_workbook(school):
    course = vietnamese({}, {"mode": "exam"}, {"mode": "practice"})
    teacher, [student] = school.open_class(course)
    for number, options in enumerate(("aaab", "aabb", "bbbb")):
        student.take(f"quiz{number}", picks(number, options))
    teacher.patch(f"{CLASS}/columns/quiz1", {"category_id": "tests"})
    enter(teacher, add_column(teacher), student, "8,25")
    enter(teacher, add_column(teacher, "Notebook", out_of=20), student, 13)
    enter(teacher, add_column(teacher, "Final", category_id="final"), student, "8.6")

    # (7.5 + 8.3 + 6.5 + 2 × 5 + 3 × 8.6) / 8 = 7.2625
    line = line_of(teacher, student)
    figures = [*(cell["mark"] for cell in line["cells"].values()), *line["means"].values()]
    assert figures == [7.5, 8.3, 6.5, 5, 8.6, 7.4, 5, 8.6]
    assert (line["mark"], line["provisional"]) == (7.3, False)

    book = openpyxl.load_workbook(io.BytesIO(teacher.call("GET", f"{TERM}/marks.xlsx").content))
    assert [cell.value for cell in book.active[2]][2:] == [*figures, 7.3, None]
    school.admin.delete(CLASS)
    page = Reader.signed_in(teacher).get("/classes/class/marks").page
    assert [float(cell.text_content()) for cell in page.xpath("//td")] == [7.3, *figures]


def test_a_teacher_who_sets_nothing_gets_weighted_homework_and_tests(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder(mode="homework"))
    teacher.patch("/api/quizzes/quiz1", {"mode": "exam"})
    student.take("quiz0", picks(0, "aaaa"))
    student.take("quiz1", picks(1, "aabb"))
    assert line_of(teacher, student)["mark"] == 64.3  # (20 × 100 + 50 × 50) / 70
    teacher.patch(TERM, {"scale": "ten_point"})
    assert line_of(teacher, student)["mark"] == 7.5


def test_work_that_is_not_settled_is_never_a_zero(sqlite_school):
    course = vietnamese({}, {"closes_at": PAST}, {"closes_at": FUTURE})
    course["quizzes"][0]["questions"].append(ESSAY)
    teacher, [student] = sqlite_school.open_class(course)
    essay = student.take("quiz0", [*picks(0, "aaaa"), WRITTEN])
    late, oral = student.take("quiz1", picks(1, "aabb")), add_column(teacher)
    assert cells_of(teacher, student) == {
        "quiz0": ("awaiting_marking", None),
        "quiz1": ("awaiting_acceptance", None),
        "quiz2": ("not_due", None),
        oral: ("not_entered", None),
    }
    assert line_of(teacher, student)["mark"] is None
    assert "Quiz 0: awaits marking. Quiz 1" in teacher.call("GET", f"{TERM}/marks.csv").text

    teacher.put(mark_url(essay, "essay"), {"score": 4})
    accept(teacher, late)
    line = line_of(teacher, student)
    assert (line["mark"], line["provisional"]) == (7.5, True)


def test_missing_work_is_a_zero_unless_it_is_excused_or_extended(sqlite_school):
    teacher, [absent, extended] = sqlite_school.open_class(vietnamese(), 2)
    teacher.put("/api/quizzes/quiz0/assignments/class", {"closes_at": PAST})
    teacher.put(f"/api/quizzes/quiz0/extensions/{extended.id}", {"closes_at": FUTURE})
    enter(teacher, add_column(teacher), absent, 8)
    assert cells_of(teacher, extended)["quiz0"] == ("not_due", None)

    def outcome():
        return cells_of(teacher, absent)["quiz0"][0], line_of(teacher, absent)["mark"]

    assert outcome() == ("missing", 4)
    for value, expected in {
        "excused": ("excused", 8),
        6: ("marked", 7),
        None: ("missing", 4),
    }.items():
        enter(teacher, "quiz0", absent, value)
        assert outcome() == expected
    teacher.patch(TERM, {"missing_is_zero": False})
    assert outcome() == ("missing", 8)


def test_a_class_owes_no_work_that_was_another_classs(sqlite_school):
    before, [moved] = sqlite_school.open_class(vietnamese({}, {"closes_at": PAST}), id="before")
    before.put("/api/quizzes/quiz0/assignments/before", {"closes_at": FUTURE})
    moved.take("quiz0", picks(0, "aaab"))
    teacher, [other] = sqlite_school.open_class()
    assert cells_of(teacher, other) == {}
    members = {"name": "class", "course_id": "course", "student_ids": [moved.id, other.id]}
    sqlite_school.admin.put(CLASS, members)
    assert cells_of(teacher, moved) == {"quiz0": ("marked", 7.5)}
    assert cells_of(teacher, other) == {"quiz0": ("not_set", None)}


def test_each_score_is_out_of_the_paper_that_was_answered(sqlite_school):
    teacher, [first, second] = sqlite_school.open_class(vietnamese(), 2)
    first.take("quiz0", picks(0, "aaab"))
    teacher.patch("/api/quizzes/quiz0", {"questions": [choice("added", points=4)]})
    second.take("quiz0", picks(0, "aaab"))
    assert [line_of(teacher, one)["mark"] for one in (first, second)] == [7.5, 3.8]


def test_a_column_can_be_left_out_and_a_typed_score_survives_a_change_of_scale(sqlite_school):
    teacher, [student] = sqlite_school.open_class(vietnamese())
    student.take("quiz0", picks(0, "bbbb"))
    student.take("quiz1", picks(1, "bbbb"))
    enter(teacher, "quiz0", student, 8)
    teacher.patch(f"{CLASS}/columns/quiz1", {"counts": False})
    teacher.patch(TERM, {"scale": "percent"})
    assert line_of(teacher, student)["mark"] == 80


def test_a_quiz_belongs_to_the_term_in_which_it_closes_in_the_courses_zone(school):
    closes = [{"closes_at": f"2090-01-14T{time}Z"} for time in ("16:59", "17:00")]
    course = vietnamese(*closes) | {"time_zone": "Asia/Ho_Chi_Minh"}
    teacher, [student] = school.open_class(course)
    student.take("quiz2", picks(2, "aaaa"))
    added = teacher.post(f"{CLASS}/terms", {"name": "Second", "starts_on": "2090-01-15"})
    second = f"{CLASS}/terms/{added['id']}"
    assert added["scale"] == "ten_point"
    assert [list(cells_of(teacher, student, term)) for term in (TERM, second)] == [
        ["quiz0", "quiz2"],
        ["quiz1"],
    ]
    teacher.patch(f"{CLASS}/columns/quiz2", {"term_id": added["id"]})
    assert list(cells_of(teacher, student)) == ["quiz0"]
    teacher.delete(second)
    assert len(cells_of(teacher, student)) == 3


def test_work_that_nobody_handed_in_is_missing_once_it_closes(sqlite_school):
    teacher, [student] = sqlite_school.open_class(vietnamese({"closes_at": FUTURE}))
    teacher.patch("/api/quizzes/quiz0", {"closes_at": now().isoformat()})
    assert cells_of(teacher, student) == {"quiz0": ("missing", 0)}


def test_a_newcomer_owes_only_what_had_not_ended(sqlite_school):
    teacher, [keen, absent] = sqlite_school.open_class(vietnamese({}, {"closes_at": FUTURE}), 2)
    for number in range(3):
        keen.take(f"quiz{number}", picks(number, "aaaa"))
    teacher.patch("/api/quizzes/quiz0", {"closes_at": now().isoformat()})
    teacher.post("/api/quizzes/quiz2/release")
    [new] = sqlite_school.users("student")
    members = {"name": "class", "course_id": "course", "student_ids": [keen.id, absent.id, new.id]}
    sqlite_school.admin.put(CLASS, members)
    states = [[state for state, _ in cells_of(teacher, one).values()] for one in (absent, new)]
    assert states == [["missing", "not_due", "missing"], ["not_set", "not_due", "not_set"]]


def test_marks_typed_for_a_quiz_with_no_date_stay_in_their_term(sqlite_school):
    teacher, [student] = sqlite_school.open_class(vietnamese())
    teacher.put("/api/quizzes/quiz0/assignments/class", {})
    enter(teacher, "quiz0", student, 8)
    teacher.post(f"{CLASS}/terms", {"name": "Second", "starts_on": now().date().isoformat()})
    assert cells_of(teacher, student) == {"quiz0": ("marked", 8)}


def test_teaching_the_course_again_leaves_an_archived_classs_marks_alone(school):
    teacher, [keen, absent] = school.open_class(vietnamese({}, {"mode": "exam"}), 2)
    teacher.post(f"{CLASS}/terms", {"name": "Second", "starts_on": "2080-01-01"})
    for number in range(3):
        keen.take(f"quiz{number}", picks(number, "aaab"))
        teacher.post(f"/api/quizzes/quiz{number}/release")
    enter(teacher, "quiz1", absent, 9)
    teacher.delete(CLASS)
    marks, cards = teacher.get(f"{TERM}/marks"), make_cards(teacher)
    assert [line["mark"] for line in marks["students"]] == [7.5, 3]

    school.open_class(id="next")
    school.admin.put("/api/quizzes/quiz0/assignments/next", {})
    teacher.patch("/api/quizzes/quiz1", {"closes_at": FUTURE})
    teacher.patch("/api/quizzes/quiz2", {"mode": "practice"})
    added = {"id": "new", "title": "New", "closes_at": "2079-01-01", "questions": [choice("n")]}
    teacher.put("/api/courses/course", {"quizzes": [added]})
    assert teacher.get(f"{TERM}/marks") == marks
    assert make_cards(teacher)[absent.id] == cards[absent.id]

    teacher.put(CLASS, {"name": "class", "course_id": "course", "retired": False})
    assert list(cells_of(teacher, absent)) == ["quiz0", "new"]


@pytest.mark.parametrize(("third", "total"), [(1 / 3, 7.25), (0.3333333, 7.2499996)])
def test_points_that_are_thirds_do_not_lower_a_mark(sqlite_school, third, total):
    points = [third] * 12 + [3.25, 2.75]
    questions = [choice(f"q0_{n}", points=worth) for n, worth in enumerate(points)]
    teacher, [student] = sqlite_school.open_class(vietnamese({"questions": questions}))
    assert student.take("quiz0", picks(0, "a" * 13))["score"] == total
    assert line_of(teacher, student)["mark"] == 7.3


def test_a_student_who_joins_after_an_exam_on_paper_does_not_owe_it(sqlite_school):
    teacher, [absent] = sqlite_school.open_class(vietnamese({"mode": "exam"}))
    teacher.put("/api/quizzes/quiz0/assignments/class", {"closes_at": now().isoformat()})
    [new] = sqlite_school.users("student")
    members = {"name": "class", "course_id": "course", "student_ids": [absent.id, new.id]}
    sqlite_school.admin.put(CLASS, members)
    assert [cells_of(teacher, one)["quiz0"][0] for one in (absent, new)] == ["missing", "not_set"]


def test_work_is_not_missing_while_its_attempt_is_running(sqlite_school):
    teacher, [slow, absent] = sqlite_school.open_class(vietnamese({"time_limit_seconds": 600}), 2)
    slow.post("/api/quizzes/quiz0/attempts", {})
    teacher.patch("/api/quizzes/quiz0", {"closes_at": now().isoformat()})
    assert [cells_of(teacher, one)["quiz0"][0] for one in (slow, absent)] == ["not_due", "missing"]
