from tests.support.courses import ladder, picks

STEPS = [
    "Grade Submission",
    "Process Evidence",
    "Calculate Mastery",
    "Run Gap Diagnosis",
    "Generate Recommendation",
]


def test_a_quiz_comes_back_with_its_score_mastery_root_gap_and_advice(school):
    teacher, [student] = school.open_class(ladder())
    student.take("quiz0", picks(0, "bbbb"))
    results = student.take("quiz1", picks(1, "abbb"))

    assert (results["status"], results["score"], results["max_score"]) == ("graded", 1, 4)
    assert [answer["is_correct"] for answer in results["answers"]] == [True, False, False, False]
    [update] = results["mastery_updates"]
    assert (update["skill_id"], update["evidence_count"]) == ("k1", 4)
    assert update["after"] < update["before"]
    gaps = [(gap["skill_id"], gap["is_root"], gap["blocks"]) for gap in results["gaps"]]
    assert gaps == [("k0", True, ["k1"]), ("k1", False, [])]
    advice = results["recommendation"]
    assert (advice["kind"], advice["activity_id"]) == ("remediate", "read0")
    assert "Skill 0" in advice["reason"]
    assert teacher.get(f"/api/submissions/{results['submission_id']}/results") == results


def test_the_status_and_the_log_tell_of_five_steps_in_five_tasks(school):
    teacher, [student] = school.open_class(ladder())
    hasty = [picks(0, "a")[0] | {"time_spent_seconds": 1.1}]
    results = student.take("quiz0", hasty)

    for reader in (student, teacher):
        status = reader.get(f"/api/workflows/{results['workflow_id']}/status")
        assert status["trigger"] == {"type": "submission", "id": results["submission_id"]}
        assert [step["step_name"] for step in status["steps"]] == STEPS
        assert len({step["task_id"] for step in status["steps"]}) == 5
        assert status["progress"]["completed_steps"] == status["progress"]["total_steps"] == 5
    lines = [(line["level"], line["message"]) for line in school.logs(results["workflow_id"])]
    assert ("info", "Step 'Grade Submission' finished successfully. Score: 1/4.") in lines
    assert (
        "warn",
        "Anomaly detected in question q0_0: time spent 1.1s is below threshold 1.5s. "
        "Weight adjusted to 0.2.",
    ) in lines


def test_every_list_answers_for_every_role_that_may_read_it(school):
    teacher, [student] = school.open_class(ladder())
    student.take("quiz0", picks(0, "aaaa"))
    totals = {"courses": 1, "classes": 1, "quizzes": 3, "activities": 6, "submissions": 1}
    for reader in (school.admin, teacher, student):
        assert {name: reader.get(f"/api/{name}")["total"] for name in totals} == totals
        assert len(reader.get("/api/quizzes/quiz0")["questions"]) == 4
    assert teacher.get("/api/workflows?type=evidence_processing")["total"] == 1
    assert "/api/submissions" in student.get("/api/openapi.json")["paths"]
