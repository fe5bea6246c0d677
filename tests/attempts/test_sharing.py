"""A question of an unreleased exam is served nowhere else."""

import pytest

from tests.attempts.exams import BANK, SUMS, answers, asked, course, quiz, sit, start, url
from tests.console.reader import Reader
from tests.quizzes.exams import FUTURE, PAST
from tests.support.courses import choice
from tests.support.servers import until

EASY = [{"draw": 2, "tags": ["easy"]}]
ANY_SUM = [{"draw": 1, "skill_id": "add"}]


def keys_in(student, results):
    now = student.get(f"/api/submissions/{results['submission_id']}/results")
    return [answer["question_id"] for answer in now["answers"] if answer["key"]]


def test_other_quizzes_leave_out_an_exams_questions_until_its_release(sqlite_school):
    others = [quiz("practice"), quiz("homework", mode="homework")]
    teacher, [student] = sqlite_school.open_class(
        course(quiz("exam", SUMS[:1], mode="exam"), *others)
    )
    assert asked(student.get("/api/quizzes/homework")) == ["sum1", "sum2", "sum3"]
    assert asked(student.get("/api/quizzes/practice")) == []
    empty = student.refused(409, "POST", "/api/submissions", {"quiz_id": "practice", "answers": []})
    assert empty["code"] == "no_questions"
    teacher.post("/api/quizzes/homework/release")
    results = student.take("practice", answers(sum0="a", sum1="a")["answers"])
    assert (results["score"], keys_in(student, results)) == (1, ["sum1", "sum2", "sum3"])
    teacher.post("/api/quizzes/exam/release")
    assert len(asked(student.get("/api/quizzes/practice"))) == 4


def test_practice_draws_from_an_exams_pool_only_once_the_teacher_frees_it(sqlite_school):
    quizzes = quiz("exam", EASY, mode="exam"), quiz("practice", [{"draw": 10, "skill_id": "frac"}])
    teacher, students = sqlite_school.open_class(course(*quizzes, quiz("easy", EASY)), 3)
    refused = students[0].refused(409, "POST", "/api/quizzes/easy/attempts", {})
    assert refused["code"] == "no_questions"
    assert {id[:4] for id in asked(start(students[0], "practice"))} == {"hard"}
    teacher.post("/api/quizzes/exam/release")
    assert len(asked(start(students[1], "practice"))) == 4
    teacher.patch("/api/quizzes/exam", {"free_for_practice": True})
    assert len(asked(start(students[2], "practice"))) == 10


def test_a_key_waits_for_the_last_exam_that_holds_its_question(sqlite_school):
    exams = quiz("morning", SUMS[:2], mode="exam"), quiz("afternoon", SUMS[1:], mode="exam")
    teacher, [student, _] = sqlite_school.open_class(course(*exams), 2)
    results = sit(student, "morning")
    teacher.post("/api/quizzes/morning/release")
    assert keys_in(student, results) == ["sum0"]
    teacher.post("/api/quizzes/afternoon/release")
    assert keys_in(student, results) == ["sum0", "sum1"]
    # Hiding a key that was already shown would tell the student what a new exam asks.
    teacher.put("/api/courses/course", {"quizzes": [quiz("final", mode="exam")]})
    assert keys_in(student, results) == ["sum0", "sum1"]


def test_a_released_exam_asks_nothing_of_a_coming_one_except_in_a_make_up(sqlite_school):
    past = quiz("past", SUMS[:2], mode="exam", closes_at="2020-01-01T00:00:00Z")
    teacher, [student] = sqlite_school.open_class(course(past, quiz("next", SUMS[1:], mode="exam")))
    assert asked(student.get("/api/quizzes/past")) == ["sum0"]
    teacher.put(f"/api/quizzes/past/extensions/{student.id}", {"closes_at": "2099-01-01T00:00:00Z"})
    assert asked(student.get("/api/quizzes/past")) == ["sum0", "sum1"]


def test_a_student_gets_only_the_pictures_of_their_own_paper(sqlite_school):
    bank = [choice(id, tags=["shown"], text=f"![A shape](image:{id}.png)") for id in "xy"]
    images = [{"name": f"{id}.png", "media_type": "image/png", "data": "AAAA"} for id in "xy"]
    exam = quiz(questions=[{"draw": 1, "tags": ["shown"]}], mode="exam")
    _, [student] = sqlite_school.open_class(course(exam, bank=BANK + bank) | {"images": images})

    def readable():
        return [id for id in "xy" if student.call("GET", f"/api/courses/course/images/{id}.png").ok]

    assert readable() == []
    attempt = start(student)
    assert readable() == asked(attempt)
    student.post(url(attempt, "/submit"))
    assert readable() == asked(attempt)


def test_a_change_that_would_leave_homework_with_no_questions_is_refused(sqlite_school):
    quizzes = quiz("homework", SUMS[:2], mode="homework"), quiz(questions=ANY_SUM, mode="draft")
    teacher, [student] = sqlite_school.open_class(course(*quizzes))
    refusal = teacher.refused(409, "PATCH", "/api/quizzes/exam", {"mode": "exam"})
    assert "“Homework” would have no questions, because the exam “Exam”" in refusal["message"]
    Reader.signed_in(teacher).post("/classes/class/quizzes/exam", {"mode": "exam"}, 409)
    assert asked(student.get("/api/quizzes/homework")) == ["sum0", "sum1"]
    teacher.post("/api/quizzes/homework/release")
    teacher.patch("/api/quizzes/exam", {"mode": "exam"})
    teacher.refused(409, "PUT", "/api/quizzes/homework/assignments/class", {"closes_at": FUTURE})


@pytest.mark.parametrize("withdrawal", [{"retired": True}, {"mode": "draft"}])
def test_a_withdrawn_exam_stays_secret_until_its_open_attempts_end(school, withdrawal):
    quizzes = quiz(questions=ANY_SUM, mode="exam"), quiz("practice"), quiz("homework", mode="draft")
    teacher, [student, _] = school.open_class(course(*quizzes), 2)
    attempt = start(student)
    teacher.patch("/api/quizzes/exam", withdrawal)
    assert asked(student.get("/api/quizzes/practice")) == []
    teacher.refused(409, "PATCH", "/api/quizzes/homework", {"mode": "homework"})
    student.post(url(attempt, "/submit"), {})
    until(lambda: len(asked(student.get("/api/quizzes/practice"))) == 4, "the questions")


def test_homework_that_a_late_start_has_emptied_blocks_no_other_edit(sqlite_school):
    quizzes = quiz(mode="exam", closes_at=PAST), quiz("homework", mode="homework")
    teacher, [student] = sqlite_school.open_class(course(*quizzes))
    start(student)
    assert teacher.patch("/api/questions/easy0", {"text": "Mended"})["text"] == "Mended"
