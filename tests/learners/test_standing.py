import pytest

from tests.support.courses import ladder, picks

ROUTES = ("mastery", "gaps", "recommendation", "recommendations", "history", "evidence")


def about(student, route):
    return f"/api/learners/{student.id}/{route}"


def test_a_figure_comes_with_its_history_and_the_answers_behind_it(school):
    teacher, [student] = school.open_class(ladder(questions=12))
    first = student.take("quiz0", picks(0, "ab"))
    student.take("quiz1", picks(1, "a" * 12))
    again = student.take("quiz0", picks(0, "aaab"))

    low, high = teacher.get(about(student, "mastery?course_id=course"))["items"]
    assert (low["skill_id"], low["evidence_count"], low["status"]) == ("k0", 24, "learning")
    assert (high["name"], high["status"]) == ("Skill 1", "mastered")
    moments = student.get(about(student, "history?skill_id=k0"))["items"]
    updates = [moment["mastery_updates"] for moment in moments]
    assert updates == [first["mastery_updates"], again["mastery_updates"]]
    assert updates[-1][0]["after"] == low["mastery"]
    assert student.get(about(student, "gaps"))["items"] == again["gaps"]

    page = student.get(about(student, "evidence?skill_id=k0&limit=11"))
    rest = student.get(about(student, f"evidence?skill_id=k0&cursor={page['next']}"))
    answers = page["items"] + rest["items"]
    assert [answer["question_id"] for answer in answers] == [f"q0_{n}" for n in range(12)] * 2
    assert [(a["outcome"], a["weight"]) for a in answers[:2]] == [(1, 1), (0, 1)]
    assert answers[12]["weight"] == 0, "its key had been shown"

    cursor = student.get(about(student, "mastery?limit=1"))["next"]
    assert student.get(about(student, f"mastery?cursor={cursor}"))["items"] == [high]


def test_evidence_gives_away_no_key_that_is_withheld(school):
    teacher, [student] = school.open_class(ladder(mode="homework", max_attempts=2))

    def outcomes(reader):
        return [one["outcome"] for one in reader.get(about(student, "evidence"))["items"]]

    student.take("quiz0", picks(0, "abab"))
    assert (outcomes(student), outcomes(teacher)) == ([None] * 4, [1, 0, 1, 0])
    student.take("quiz0", picks(0, "aaaa"))
    assert outcomes(student) == outcomes(teacher)


@pytest.mark.parametrize("route", ROUTES)
def test_only_the_learner_and_their_teachers_may_look(sqlite_school, route):
    teacher, [student, classmate] = sqlite_school.open_class(ladder(), students=2)
    stranger, _ = sqlite_school.open_class(id="other")
    [volunteer] = sqlite_school.users("volunteer")
    for reader in (student, teacher, sqlite_school.admin):
        reader.get(about(student, route))
        reader.refused(404, "GET", about(student, f"{route}?course_id=nothing"))
    for reader, status in ((classmate, 404), (stranger, 404), (volunteer, 403)):
        reader.refused(status, "GET", about(student, f"{route}?course_id=course"))


def test_a_learner_with_two_courses_must_say_which(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder())
    sqlite_school.admin.put("/api/courses/art", {"title": "Art"})
    members = {"name": "Art", "course_id": "art", "student_ids": [student.id], "teacher_ids": []}
    sqlite_school.admin.put("/api/classes/art", members)
    assert "art, course" in student.refused(422, "GET", about(student, "mastery"))["message"]
    assert teacher.get(about(student, "mastery"))["total"] == 0
    teacher.refused(404, "GET", about(student, "mastery?course_id=art"))
    assert student.get(about(student, "recommendation?course_id=art")) is None
