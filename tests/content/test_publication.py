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
