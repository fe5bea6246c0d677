from tests.marking.sittings import keyed, results_of
from tests.support.courses import ladder, picks

URL = "/api/questions/q0_1"


def asked(student):
    return [question["id"] for question in student.get("/api/quizzes/quiz0")["questions"]]


def test_a_change_makes_a_version_that_only_later_work_is_graded_on(school):
    teacher, [student] = school.open_class(ladder())
    earlier = student.take("quiz0", picks(0, "aaaa"))
    assert teacher.patch(URL, {"options": keyed("b"), "feedback": "Mended."})["version"] == 2
    assert teacher.patch(URL, teacher.get(URL))["version"] == 2

    assert results_of(student, earlier) == earlier
    assert student.take("quiz0", picks(0, "aaaa"))["score"] == 3
    assert asked(student) == ["q0_0", "q0_1", "q0_2", "q0_3"]
    new, first = teacher.get(f"{URL}/versions")["items"]
    assert (new["created_by"], sorted(new["changed"])) == (teacher.id, ["feedback", "options"])
    assert first["question"]["options"] == keyed("a")


def test_a_change_may_remove_a_field_or_give_a_new_type(sqlite_school):
    teacher, _ = sqlite_school.open_class(ladder())
    changed = teacher.patch(URL, {"type": "numeric", "answers": [{"value": 1}], "skill_id": None})
    assert not {"options", "skill_id"} & changed.keys()
    assert teacher.get("/api/questions?untagged=true")["items"] == [changed]
    assert teacher.get("/api/questions?skill_id=k0")["total"] == 3


def test_a_faulty_change_is_refused_by_field(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder())
    [stranger] = sqlite_school.users("teacher")
    faults = {"options": keyed("z"), "skill_id": "z", "id": "z", "type": [], "pionts": 1}
    for field, value in (faults | {"text": None, "quiz_id": "quiz1"}).items():
        assert field in teacher.refused(422, "PATCH", URL, {field: value})["details"]
    student.refused(403, "GET", URL)
    stranger.refused(404, "PATCH", URL, {"voided": True})
    assert stranger.get("/api/questions")["total"] == 0
    assert teacher.get(URL)["version"] == 1


def test_a_retired_question_or_quiz_is_not_asked_until_it_is_brought_back(school):
    teacher, [student] = school.open_class(ladder())
    teacher.delete(URL)
    teacher.patch(URL, {"text": "Reworded."})
    assert asked(student) == ["q0_0", "q0_2", "q0_3"]
    teacher.patch(URL, {"retired": False})
    teacher.delete("/api/quizzes/quiz0")
    student.refused(404, "GET", "/api/quizzes/quiz0")
    teacher.patch("/api/quizzes/quiz0", {"retired": False})
    assert asked(student) == ["q0_0", "q0_1", "q0_2", "q0_3"]
