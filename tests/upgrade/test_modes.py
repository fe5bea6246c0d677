"""Quizzes that were stored before there were modes."""

MODES = {
    "practice": {"no_terms", "keys_always", "class_a_no_times", "imported", "every_type"},
    "homework": {"closes_future", "opens_past", "keys_never", "class_a_closes_past"},
    "exam": {"one_attempt", "one_attempt_closes_past", "two_attempts", "class_a_opens_future"},
}


def test_each_quiz_gets_a_mode_and_nobody_loses_an_attempt(upgraded):
    quizzes = {quiz["id"]: quiz for quiz in upgraded.admin.get("/api/quizzes")["items"]}
    for mode, ids in MODES.items():
        assert {quizzes[id]["mode"] for id in ids} == {mode}
    assert {quizzes[id]["max_attempts"] for id in MODES["homework"] | MODES["practice"]} == {None}


def test_a_quiz_that_was_set_for_one_class_is_closed_to_the_other(upgraded):
    upgraded.person("other_class").refused(404, "GET", "/api/quizzes/class_a_opens_future")


def test_keys_that_were_shown_still_are_and_the_rest_stay_hidden(upgraded):
    student = upgraded.person("on_time")
    shown = {
        work["quiz_id"]: student.get(f"/api/submissions/{work['submission_id']}/results")
        for work in student.get("/api/submissions")["items"]
    }
    hidden = {quiz_id for quiz_id, results in shown.items() if not results["keys_shown"]}
    assert hidden == {
        "closes_future",
        "one_attempt_closes_future",
        "keys_never",
        "extended_before_keys",
    }
