"""An attempt's deadline when its quiz's classes, or its student's, change."""

from datetime import timedelta

from sqlalchemy import update

from app.attempts.models import Attempt
from app.core.clock import now
from tests.attempts.exams import course, quiz, start, time_of, url
from tests.console.reader import Reader
from tests.quizzes.exams import FUTURE, PAST, from_now

EXAM = course(quiz(mode="exam"))
ASSIGNMENTS = "/api/quizzes/exam/assignments"


def set_students(school, class_id, students):
    members = {"name": class_id, "course_id": "course", "student_ids": [s.id for s in students]}
    school.admin.put(f"/api/classes/{class_id}", members)


def test_taking_the_quiz_back_leaves_a_running_attempt_its_deadline(sqlite_school):
    teacher, [student] = sqlite_school.open_class(EXAM)
    teacher.put(f"{ASSIGNMENTS}/class", {"closes_at": FUTURE})
    attempt = start(student)
    Reader.signed_in(teacher).post("/classes/class/quizzes/exam/take-back")
    assert student.get(url(attempt))["deadline"] == attempt["deadline"] == FUTURE


def test_the_days_before_a_reopening_are_not_added_to_an_extension(sqlite_school):
    teacher, [student] = sqlite_school.open_class(EXAM)
    teacher.put(f"{ASSIGNMENTS}/class", {"closes_at": from_now(minutes=5)})
    attempt = start(student)
    student.post(url(attempt, "/submit"), {})
    sqlite_school.settle()
    with sqlite_school.writing() as db:
        db.execute(update(Attempt).values(deadline=now() - timedelta(days=3)))
    teacher.post(url(attempt, "/reopen"), {"minutes": 10})
    until = from_now(hours=1)
    teacher.put(f"/api/quizzes/exam/extensions/{student.id}", {"closes_at": until})
    beyond = time_of(student.get(url(attempt))["deadline"]) - time_of(until)
    assert timedelta() <= beyond <= timedelta(minutes=10)


def test_a_student_in_two_classes_gets_the_one_with_more_time(sqlite_school):
    teacher, [student] = sqlite_school.open_class(EXAM)
    set_students(sqlite_school, "other", [student])
    teacher.put(f"{ASSIGNMENTS}/class", {"closes_at": PAST})
    sqlite_school.admin.put(f"{ASSIGNMENTS}/other", {"opens_at": FUTURE})
    assert student.get("/api/quizzes")["items"][0]["opens_at"] == FUTURE
    teacher.put(f"{ASSIGNMENTS}/class", {"closes_at": from_now(minutes=2)})
    sqlite_school.admin.put(f"{ASSIGNMENTS}/other", {"closes_at": FUTURE})
    assert start(student)["deadline"] == FUTURE


def test_a_student_who_has_no_class_any_more_finds_their_open_attempt(sqlite_school):
    _, [student] = sqlite_school.open_class(EXAM)
    start(student)
    set_students(sqlite_school, "class", [])
    reader = Reader.signed_in(student)
    [link] = reader.get("/study").page.xpath("//a[. = 'Continue: Exam']/@href")
    assert reader.get(link).page.xpath("//*[@data-question]")
