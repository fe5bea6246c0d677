from tests.quizzes.exams import from_now
from tests.support.model_replies import FRACTIONS


def test_a_quiz_follows_its_package_to_another_skill_during_the_review(room):
    room.teacher.put("/api/courses/course", {"skills": [{"id": "sk_ratio", "name": "Ratios"}]})
    run = room.produce().wait()
    room.teacher.put("/api/knowledge-packages/kp", {"skill_id": "sk_ratio", **FRACTIONS})
    notices = run.read()["notices"]
    _, quiz = run.publish()

    assert room.student.get(f"/api/activities/{quiz['id']}")["skill_id"] == "sk_ratio"
    updates = room.student.take(quiz["quiz_id"], [])["mastery_updates"]
    assert [update["skill_id"] for update in updates] == ["sk_ratio"]
    assert "“Ratios”" in notices[-1]


def test_the_later_publication_is_rolled_back_first_after_the_clock_steps_back(room):
    first = room.produce().wait()
    first.publish()
    ahead = "UPDATE cf_productions SET published_at = '2100-01-01 00:00:00' WHERE id = :id"
    room.school.site.sql(ahead, id=first.id)
    second = room.produce().wait()
    second.publish()
    room.teacher.refused(409, "POST", first.url("rollback"), {})
    assert room.teacher.post(second.url("rollback"), {})["stage"] == "rolled_back"


def test_drafts_that_repeat_an_exam_wait_for_its_release_and_a_rollback_leaves_it(room):
    _, first = room.produce().wait().publish()
    exam = f"/api/quizzes/{first['quiz_id']}"
    room.teacher.patch(exam, {"mode": "exam"})
    again = room.produce().wait()
    assert again.refused(409, "approve")["message"] in again.read()["notices"]
    room.teacher.post(f"{exam}/release")
    again.publish()

    room.teacher.delete(exam)
    room.teacher.post(again.url("rollback"), {})
    assert first["quiz_id"] not in room.quizzes()


def test_publishing_in_a_copied_course_retires_the_copy_of_the_drafted_quiz(room):
    _, first = room.produce().wait().publish()
    room.teacher.post("/api/courses/course/copy", {"id": "next"})
    room.produce("kp@next").wait().publish()
    ids = first["quiz_id"], f"{first['quiz_id']}@next"
    assert [room.teacher.get(f"/api/quizzes/{id}")["retired"] for id in ids] == [False, True]


def test_homework_whose_questions_were_rolled_back_is_not_recommended(room):
    run = room.produce().wait()
    quiz_id, student = run.publish()[1]["quiz_id"], room.student
    room.teacher.post(run.url("rollback"), {})
    restored = {"retired": False, "mode": "homework", "closes_at": from_now(days=1)}
    room.teacher.patch(f"/api/quizzes/{quiz_id}", restored)
    advice = student.get(f"/api/learners/{student.id}/recommendation")
    assert advice["kind"] != "homework"
