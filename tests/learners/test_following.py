from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from app.core.clock import now
from app.learners.following import finish_activities
from tests.support.courses import ladder, picks


def advice(student):
    return student.get(f"/api/learners/{student.id}/recommendation")


def followed(student):
    given = student.get(f"/api/learners/{student.id}/recommendations")["items"]
    return [one["activity_id"] for one in reversed(given) if one["followed_at"]]


def finish(student, activity_id, minutes_ago=0):
    at = now() - timedelta(minutes=minutes_ago)
    with student.school.writing() as db:
        finish_activities(db, [(student.id, "course", activity_id, at)])


def test_a_new_learner_has_one_piece_of_advice_however_often_they_ask(school):
    _, [student] = school.open_class(ladder(), locale="vi")
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(advice, [student] * 4)
    assert (first["kind"], first["activity_id"], first["submission_id"]) == (
        "advance",
        "read0",
        None,
    )
    assert first["reason"] == "Skill 0 là bước tiếp theo phù hợp với em."
    assert others == [first] * 3


def test_doing_what_was_advised_marks_it_followed_and_moves_it_on(school):
    _, [student] = school.open_class(ladder())
    results = student.take("quiz0", picks(0, "bbbb"))
    assert advice(student) == results["recommendation"]
    finish(student, "read0")
    assert advice(student)["activity_id"] == "practise0"
    student.take("quiz0", picks(0, "aaab"))
    student.take("quiz2", picks(2, "aaaa"))
    assert followed(student) == ["read0", "practise0"]


@pytest.mark.parametrize(
    ("activity_id", "minutes_ago", "moves_on"),
    [("read0", 2, True), ("read0", -600, True), ("read0", 600, False), ("read2", 0, False)],
)
def test_only_the_advised_reading_finished_about_now_follows_the_advice(
    sqlite_school, activity_id, minutes_ago, moves_on
):
    _, [student] = sqlite_school.open_class(ladder())
    before = student.take("quiz0", picks(0, "bbbb"))["recommendation"]
    finish(student, activity_id, minutes_ago)
    assert followed(student) == ["read0"] * moves_on
    assert (advice(student)["id"] != before["id"]) is moves_on
    assert student.take("quiz0", picks(0, "bbbb"))["recommendation"]["activity_id"] == "read0"


def test_advice_is_renewed_when_the_course_moves_under_it(school):
    course = ladder(skills=1)
    _, [student] = school.open_class(course)
    student.take("quiz0", picks(0, "bbbb"))
    school.admin.delete("/api/activities/read0")
    assert advice(student)["activity_id"] == "practise0"
    closed = course["quizzes"][0] | {"closes_at": "2020-01-01T00:00:00Z"}
    school.admin.put("/api/courses/course", {"quizzes": [closed]})
    assert advice(student) is None
    school.admin.put(
        "/api/courses/course", {"activities": [course["activities"][0] | {"id": "new"}]}
    )
    assert advice(student)["activity_id"] == "new"
