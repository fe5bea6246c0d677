"""What a student cannot gain by the order of a paper, by copying, or by the times they report."""

from datetime import timedelta

from sqlalchemy import update

from app.attempts.models import Submission
from app.core.clock import now
from tests.support.courses import ladder, picks


def standing(student):
    [skill] = student.get(f"/api/learners/{student.id}/mastery")["items"]
    return skill["mastery"], skill["status"]


def weights(student):
    return [one["weight"] for one in student.get(f"/api/learners/{student.id}/evidence")["items"]]


def test_eight_of_ten_beats_seven_wherever_the_wrong_answers_are(sqlite_school):
    _, students = sqlite_school.open_class(ladder(questions=10), students=3)
    for student, sheet in zip(students, ("aaaaaaaabb", "bbaaaaaaaa", "bbbaaaaaaa"), strict=True):
        student.take("quiz0", picks(0, sheet))
    ends_badly, starts_badly, seven = map(standing, students)
    assert ends_badly == starts_badly
    assert ends_badly[0] > seven[0]
    assert ends_badly[1] == "mastered"


def test_copying_the_keys_earns_nothing(school):
    _, [student] = school.open_class(ladder())
    assert student.take("quiz0", [])["keys_shown"]
    blank = standing(student)
    for _ in range(5):
        results = student.take("quiz0", picks(0, "aaaa"))
    assert standing(student) == blank
    assert [gap["skill_id"] for gap in results["gaps"]] == ["k0"]
    assert "did well" not in results["recommendation"]["reason"]


def test_keys_seen_over_a_week_ago_count_a_little(school):
    _, [student] = school.open_class(ladder(questions=3))
    student.take("quiz0", [])
    blank, _ = standing(student)
    with school.writing() as db:
        db.execute(update(Submission).values(submitted_at=now() - timedelta(days=8)))
    student.take("quiz0", picks(0, "aaa"))
    assert weights(student) == [1] * 3 + [0.2] * 3
    assert blank < standing(student)[0] < blank + 0.1


def test_the_week_is_counted_from_when_the_keys_were_shown(school):
    teacher, [student] = school.open_class(ladder(questions=3, mode="homework"))
    student.take("quiz0", [])
    with school.writing() as db:
        db.execute(update(Submission).values(submitted_at=now() - timedelta(days=8)))
    teacher.post("/api/quizzes/quiz0/release")
    student.take("quiz0", picks(0, "aaa"))
    assert weights(student) == [1] * 3 + [0] * 3


def test_keys_are_remembered_from_every_earlier_attempt(school):
    teacher, [student] = school.open_class(ladder(questions=3))
    student.take("quiz0", [])
    for retired, answers in ((True, []), (False, picks(0, "aaa"))):
        for id in ("q0_1", "q0_2"):
            teacher.patch(f"/api/questions/{id}", {"retired": retired})
        student.take("quiz0", answers)
    assert weights(student) == [1, 1, 1, 0, 0, 0, 0]


def test_a_question_added_after_the_keys_were_shown_counts_in_full(sqlite_school):
    _, [student] = sqlite_school.open_class(ladder(questions=2))
    student.take("quiz0", [])
    sqlite_school.admin.put("/api/courses/course", ladder(questions=3))
    student.take("quiz0", picks(0, "aaa"))
    assert weights(student) == [1, 1, 0, 0, 1]


def test_one_question_answered_again_and_again_is_not_enough_evidence(sqlite_school):
    course = ladder(questions=1, show_answers="never", max_attempts=13)
    _, [student] = sqlite_school.open_class(course)
    for _ in range(13):
        student.take("quiz0", picks(0, "a"))
    assert standing(student)[1] == "not_enough_evidence"


def test_calling_the_wrong_answers_hasty_gains_nothing(sqlite_school):
    _, [honest, cunning] = sqlite_school.open_class(ladder(questions=10), students=2)
    answers = picks(0, "ababababab")
    honest.take("quiz0", [one | {"time_spent_seconds": 20} for one in answers])
    seconds = {"a": 20, "b": 0}
    timed = [one | {"time_spent_seconds": seconds[one["selected_option_id"]]} for one in answers]
    results = cunning.take("quiz0", timed)
    assert standing(cunning) == standing(honest)
    assert [gap["skill_id"] for gap in results["gaps"]] == ["k0"]


def test_a_quiz_that_went_wrong_is_not_praised(sqlite_school):
    course = ladder(skills=2, questions=5)
    one_more = course["quizzes"][0]["questions"].pop()
    course["quizzes"].append({"id": "short", "title": "Short", "questions": [one_more]})
    _, [student] = sqlite_school.open_class(course)
    student.take("quiz0", picks(0, "aaaa"))
    results = student.take("short", [{"question_id": "q0_4", "selected_option_id": "b"}])
    assert "did well" not in results["recommendation"]["reason"]
