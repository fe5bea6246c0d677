import pytest

from tests.marking.sittings import results_of
from tests.quizzes.exams import (
    ALL_RIGHT,
    BLANK,
    FUTURE,
    HALF,
    HAND_IN,
    QUIZ,
    accept,
    cell_of,
    mastery_of,
)
from tests.support.courses import choice, ladder, picks


def listed(student):
    return [quiz["id"] for quiz in student.get("/api/quizzes")["items"]]


def test_a_quiz_that_is_set_for_one_class_is_hidden_from_the_others(school):
    course = ladder(1, max_attempts=1)
    course["images"] = [{"name": "exam.png", "media_type": "image/png", "data": "AAAA"}]
    course["quizzes"][0]["questions"].append(choice("shape", text="![](image:exam.png)"))
    teacher, [ours] = school.open_class(course)
    _, [theirs] = school.open_class(id="other")
    teacher.put(f"{QUIZ}/assignments/class", {"opens_at": FUTURE})

    assert (listed(ours), listed(theirs)) == (["quiz0"], [])
    for student, status in ((ours, 409), (theirs, 404)):
        student.refused(status, "GET", QUIZ)
        student.refused(status, *HAND_IN)
        student.refused(404, "GET", "/api/courses/course/images/exam.png")


def test_no_student_can_open_a_draft(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder(1, mode="draft"))
    assert listed(student) == []
    student.refused(404, "GET", QUIZ)
    student.refused(404, *HAND_IN)
    teacher.refused(409, "POST", f"{QUIZ}/release")
    assert teacher.get("/api/classes/class/gradebook")["quizzes"] == []

    teacher.patch(QUIZ, {"mode": "practice"})
    assert student.take("quiz0", HALF)["keys_shown"]


def test_a_quiz_with_only_a_close_cannot_be_solved_by_trial(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder(closes_at=FUTURE))
    student.take("quiz0", picks(0, "abbb"))
    assert student.refused(409, *HAND_IN)["code"] == "attempts_used_up"
    assert cell_of(teacher, student)["score"] == 1
    assert (student.get(QUIZ)["mode"], student.get(QUIZ)["max_attempts"]) == ("exam", 1)


def test_a_quiz_with_only_an_opening_time_shows_no_keys_to_a_blank(sqlite_school):
    _, [student, _] = sqlite_school.open_class(ladder(opens_at="2001-01-01"), 2)
    assert {answer["key"] for answer in student.take("quiz0", BLANK)["answers"]} == {None}


def test_homework_can_be_tried_again_and_moves_mastery_but_keeps_its_keys(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder(mode="homework"))
    first, second = (student.take("quiz0", answers) for answers in (HALF, ALL_RIGHT))
    assert [one["keys_shown"] for one in (first, second)] == [False, False]
    assert [update["skill_id"] for update in first["mastery_updates"]] == ["k0"]
    assert cell_of(teacher, student)["score"] == 4
    evidence = student.get(f"/api/learners/{student.id}/evidence")["items"]
    assert {one["outcome"] for one in evidence} == {None}


@pytest.mark.parametrize(
    "change",
    [
        {"max_attempts": 2},
        {"max_attempts": 2, "show_answers": "never"},
        {"mode": "homework", "closes_at": FUTURE},
    ],
)
def test_keys_that_were_seen_in_practice_do_not_earn_a_later_mark(sqlite_school, change):
    teacher, [copier, honest] = sqlite_school.open_class(ladder(), 2)
    copier.take("quiz0", BLANK)
    teacher.patch(QUIZ, change)
    copied, earned = (student.take("quiz0", ALL_RIGHT) for student in (copier, honest))

    assert [one["after_keys_shown"] for one in (copied, earned)] == [True, False]
    assert [cell_of(teacher, student)["score"] for student in (copier, honest)] == [0, 4]
    assert cell_of(teacher, copier)["needs_acceptance"]
    accept(teacher, copied)
    assert cell_of(teacher, copier)["score"] == 4


def test_a_copied_practice_score_stops_counting_when_the_quiz_becomes_an_exam(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder())
    for answers in (BLANK, ALL_RIGHT):
        student.take("quiz0", answers)
    assert cell_of(teacher, student)["score"] == 4
    teacher.patch(QUIZ, {"mode": "exam"})
    assert cell_of(teacher, student)["score"] == 0
    assert teacher.get("/api/submissions?needs_acceptance=true")["total"] == 1


def test_an_exam_is_not_recommended(sqlite_school):
    course = ladder(1)
    course["activities"] = [one for one in course["activities"] if one["type"] == "quiz"]
    teacher, [student] = sqlite_school.open_class(course)
    next_step = f"/api/learners/{student.id}/recommendation"
    assert student.get(next_step)["quiz_id"] == "quiz0"
    teacher.patch(QUIZ, {"max_attempts": 1, "closes_at": FUTURE, "recommendable": True})
    assert student.get(next_step) is None


def test_a_held_total_shows_nowhere_until_release(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder(closes_at=FUTURE, hold_total=True))
    taken = student.take("quiz0", HALF)
    assert (taken["score"], student.get("/api/submissions")["items"][0]["score"]) == (None, None)
    assert results_of(teacher, taken)["score"] == cell_of(teacher, student)["score"] == 2

    teacher.post(f"{QUIZ}/release")
    assert results_of(student, taken)["score"] == 2
    assert student.get("/api/submissions")["items"][0]["score"] == 2


def test_an_exam_that_shows_its_keys_at_once_has_nothing_to_hold_back(sqlite_school):
    _, [student] = sqlite_school.open_class(ladder(closes_at=FUTURE, show_answers="always"))
    assert student.take("quiz0", HALF)["keys_shown"]
    assert list(mastery_of(student)) == ["k0"]


def test_a_course_file_keeps_modes_and_leaves_unnamed_practice_unnamed(sqlite_school):
    course = ladder()
    course["quizzes"][1]["mode"] = "homework"
    teacher, _ = sqlite_school.open_class(course)
    teacher.put("/api/quizzes/quiz2/assignments/class", {"opens_at": FUTURE})
    exported = teacher.get("/api/courses/course")
    assert [quiz.get("mode") for quiz in exported["quizzes"]] == [None, "homework", "exam"]

    teacher.put("/api/courses/course", exported)
    assert teacher.patch(QUIZ, {"closes_at": FUTURE})["mode"] == "exam"


def test_quizzes_with_one_title_have_different_gradebook_headings(sqlite_school):
    course = ladder()
    for quiz, title in zip(course["quizzes"], ("Test", "Test", "Test (2)"), strict=True):
        quiz["title"] = title
    teacher, _ = sqlite_school.open_class(course)
    columns = teacher.get("/api/classes/class/gradebook")["quizzes"]
    assert [column["heading"] for column in columns] == ["Test", "Test (3)", "Test (2)"]


def test_keys_that_were_seen_once_flag_every_later_attempt(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder())
    student.take("quiz0", BLANK)
    teacher.patch(QUIZ, {"mode": "homework", "closes_at": FUTURE})
    student.take("quiz0", BLANK)
    assert student.take("quiz0", ALL_RIGHT)["after_keys_shown"]
    assert cell_of(teacher, student)["score"] == 0


@pytest.mark.parametrize("whose", ["quiz", "class"])
def test_an_exam_that_loses_its_times_keeps_its_keys(school, whose):
    teacher, [student, _] = school.open_class(ladder(), 2)
    for_class = f"{QUIZ}/assignments/class"
    give, take_away = {
        "quiz": (("PATCH", QUIZ), ("PATCH", QUIZ, {"closes_at": None})),
        "class": (("PUT", for_class), ("DELETE", for_class)),
    }[whose]
    teacher.ok(*give, {"closes_at": FUTURE})
    taken = student.take("quiz0", HALF)
    teacher.ok(*take_away)
    assert teacher.get(QUIZ)["mode"] == "exam"
    assert not results_of(student, taken)["keys_shown"]


def test_times_that_are_given_to_practice_by_mistake_can_be_taken_back(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder())
    student.take("quiz0", HALF)
    assert teacher.patch(QUIZ, {"closes_at": FUTURE})["mode"] == "exam"
    assert teacher.patch(QUIZ, {"closes_at": None})["mode"] == "practice"
