"""Production with no model, and what a reviewer can do."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import yaml

import app.demo
from tests.content.test_assembly import TOPICS
from tests.support.classroom import Classroom
from tests.support.courses import choice
from tests.support.model_replies import FRACTIONS


@pytest.fixture
def sqlite_room(sqlite_school):
    return Classroom(sqlite_school)


def test_the_demo_school_goes_from_package_to_activity_and_says_no_model_was_used(school):
    course = yaml.safe_load(Path(app.demo.__file__).with_name("course.yaml").read_bytes())
    room = Classroom(school, course=course)
    run = room.produce("kp_frac").wait()

    desk = run.read()
    reading, quiz = run.publish()

    assert "No model was used" in desk["notices"][0]
    assert any("No model was used" in line["message"] for line in school.logs(run.id))
    assert {(d["review"]["outcome"], d["review"]["scores"], d["model"]) for d in desk["items"]} == {
        ("unscored", None, None)
    }
    replaced = {each["id"] for each in desk["replaces"]}
    assert replaced == {"act_frac_read", "act_frac_quiz_1", "act_frac_quiz_2"}
    assert room.live() & {reading["id"], quiz["id"], *replaced} == {reading["id"], quiz["id"]}
    answers = [
        {"question_id": form["id"], "selected_option_id": option["id"]}
        for form in quiz["questions"]
        for option in form.get("options", ())
        if option["correct"]
    ]
    assert room.student.take(quiz["quiz_id"], answers)["score"] == len(answers) == 3
    room.teacher.put("/api/courses/course", room.teacher.get("/api/courses/course"))


def test_a_student_can_reach_nothing_of_a_draft(sqlite_room):
    run = sqlite_room.produce().wait()
    reading, quiz = run.read()["items"]

    assert sqlite_room.live() == {"old"}
    sqlite_room.student.refused(404, "GET", f"/api/activities/{reading['id']}")
    sqlite_room.student.refused(404, "GET", f"/api/quizzes/{quiz['quiz_id']}")
    sqlite_room.student.refused(
        404, "POST", "/api/submissions", {"quiz_id": quiz["quiz_id"], "answers": []}
    )
    sqlite_room.student.refused(403, "GET", run.url("drafts"))
    sqlite_room.student.refused(403, "POST", run.url("approve"), run.on_revision())


def test_a_run_is_not_found_by_another_course_or_school(sqlite_room):
    run = sqlite_room.produce().wait()
    [stranger] = sqlite_room.school.users("teacher")

    for outsider in (stranger, sqlite_room.school.site.new_school().admin):
        assert outsider.get("/api/reviews")["total"] == 0
        outsider.refused(404, "GET", run.url("drafts"))
        outsider.refused(404, "POST", run.url("approve"), run.on_revision())
        outsider.refused(404, "POST", "/api/knowledge-packages/kp/produce")
    assert [each["workflow_id"] for each in sqlite_room.volunteer.get("/api/reviews")["items"]] == [
        run.id
    ]


def test_a_package_has_one_open_run_and_rejection_frees_it(room):
    run = room.produce().wait()

    error = room.teacher.refused(409, "POST", "/api/knowledge-packages/kp/produce")
    run.refused(422, "reject")
    run.decide("reject", reason="Too thin.")

    assert error["details"]["workflow_id"] == run.id
    desk = run.read()
    assert (desk["run"]["stage"], desk["run"]["status"]) == ("rejected", "cancelled")
    assert [(d["action"], d["decided_by"], d["reason"]) for d in desk["decisions"]] == [
        ("reject", room.volunteer.id, "Too thin.")
    ]
    run.refused(409, "approve")
    assert room.live() == {"old"}
    room.produce().wait()


def test_an_edit_makes_the_revision_that_was_read_stale(room):
    run = room.produce().wait()
    before = run.read()
    reading, quiz = before["items"]
    changes = [
        {"id": reading["id"], "body": "Cắt một chiếc bánh.", "expected_seconds": 90},
        {"id": quiz["id"], "questions": [choice("q0", text="Which?")]},
    ]

    run.decide("edit", drafts=changes)
    error = run.refused(409, "approve", revision=before["revision"])
    run.publish()

    assert error["code"] == "stale_revision"
    shown = room.student.get(f"/api/activities/{reading['id']}")
    assert (shown["body"], shown["expected_seconds"]) == ("Cắt một chiếc bánh.", 90)
    [question] = room.teacher.get(f"/api/quizzes/{quiz['quiz_id']}")["questions"]
    assert (question["text"], question["skill_id"]) == ("Which?", "sk_frac")


def test_a_bad_edit_is_named_and_changes_nothing(sqlite_room):
    run = sqlite_room.produce().wait()
    before = run.read()
    reading, quiz = (each["id"] for each in before["items"])
    keyless = choice("q", options=[{"id": id, "text": id} for id in "ab"])

    for change, path in [
        ({"id": quiz, "questions": [choice("q"), keyless]}, "drafts.1.questions.1.options"),
        ({"id": quiz, "questions": [choice("q", "nowhere")]}, "drafts.1.questions.0.skill_id"),
        ({"id": quiz, "questions": []}, "drafts.1.questions"),
        ({"id": quiz, "body": "Text."}, "drafts.1.body"),
        ({"id": "old", "title": "Mine"}, "drafts.1.id"),
    ]:
        error = run.refused(422, "edit", drafts=[{"id": reading, "title": "New"}, change])
        assert list(error["details"]) == [path]
    assert run.read() == before


def test_the_rules_follow_an_edit(sqlite_room):
    run = sqlite_room.produce().wait()
    quiz = run.read()["items"][1]["id"]
    twins = choice(
        "q", options=[{"id": "a", "text": "2", "correct": True}, {"id": "b", "text": "2"}]
    )

    run.decide("edit", drafts=[{"id": quiz, "questions": [twins]}])
    edited = run.read()["items"][1]

    assert [flag["rule"] for flag in edited["review"]["flags"]] == [
        "equal_option",
        "duplicate_options",
    ]


def test_of_reviewers_who_decide_at_once_one_wins(room):
    run = room.produce().wait()
    body = run.on_revision()
    moves = [("approve", body), ("reject", body | {"reason": "No."})] * 3

    with ThreadPoolExecutor(len(moves)) as pool:
        replies = pool.map(
            lambda move: room.volunteer.call("POST", run.url(move[0]), move[1]), moves
        )

    assert sorted(reply.status_code for reply in replies) == [200] + [409] * 5
    assert len(run.read()["decisions"]) == 1


def test_a_discarded_draft_is_not_published_and_replaces_nothing(sqlite_room):
    run = sqlite_room.produce().wait()
    reading, quiz = (each["id"] for each in run.read()["items"])

    run.decide("edit", drafts=[{"id": id, "discarded": True} for id in (reading, quiz)])
    run.refused(409, "approve")
    run.decide("edit", drafts=[{"id": quiz, "discarded": False}])
    run.publish()

    assert sqlite_room.live() == {"old", quiz}


def test_each_mini_concept_gets_a_reading_and_a_quiz(sqlite_room):
    package = {"skill_id": "sk_frac", **FRACTIONS, "concepts": [*TOPICS, {"title": "Halves"}]}
    sqlite_room.teacher.put("/api/knowledge-packages/kp", package)

    drafts = sqlite_room.produce().wait().read()["items"]

    assert [(each["concept"], each["mini_concept"], each["type"]) for each in drafts] == [
        (*topic, type)
        for topic in [("Parts", "Numerator"), ("Parts", "Denominator"), ("Halves", "Halves")]
        for type in ("reading", "quiz")
    ]


def test_publications_are_rolled_back_latest_first_and_results_stay(room):
    first = room.produce().wait()
    first_reading, first_quiz = first.publish()
    second = room.produce().wait()
    _, quiz = second.publish()
    result = room.student.take(quiz["quiz_id"], [])

    room.teacher.refused(409, "POST", first.url("rollback"))
    room.volunteer.refused(403, "POST", second.url("rollback"))
    room.teacher.post(second.url("rollback"), {"reason": "A wrong key."})

    assert room.live() == {first_reading["id"], first_quiz["id"]}
    assert room.quizzes() == {"check", first_quiz["quiz_id"]}
    assert room.student.get(f"/api/submissions/{result['submission_id']}/results")["score"] == 0
    room.teacher.refused(409, "POST", second.url("rollback"))
    room.teacher.post(first.url("rollback"))
    assert room.live() == {"old"}


def test_a_replaced_activitys_quiz_goes_with_it_unless_a_teacher_wrote_or_set_it(sqlite_room):
    room, teacher = sqlite_room, sqlite_room.teacher
    offer = {"type": "quiz", "title": "Check", "skill_id": "sk_frac", "knowledge_package_id": "kp"}
    teacher.put("/api/courses/course", {"activities": [offer | {"id": "own", "quiz_id": "check"}]})

    def publish():
        return room.produce().wait().publish()[1]["quiz_id"]

    _, homework = publish(), publish()
    teacher.put(f"/api/quizzes/{homework}/assignments/class", {"closes_at": "2090-01-01"})
    teacher.post(f"/api/quizzes/{homework}/release")
    reused = publish()
    offer |= {"id": "again", "quiz_id": reused, "knowledge_package_id": None}
    teacher.put("/api/courses/course", {"activities": [offer]})
    latest = publish()

    assert room.quizzes() == {"check", homework, reused, latest}


def test_a_teachers_change_during_the_review_is_not_undone_by_publication(sqlite_room):
    run = sqlite_room.produce().wait()
    changed = {"skill_id": "sk_frac", "title": "Fractions", "definition": "Parts of one whole."}
    sqlite_room.teacher.put("/api/knowledge-packages/kp", changed)

    assert "has been changed" in run.read()["notices"][-1]
    run.publish()

    assert sqlite_room.versions() == {2: "current", 1: "superseded"}


def test_a_run_that_is_woken_without_an_approval_publishes_nothing(sqlite_room):
    run = sqlite_room.produce().wait()
    wake = (
        "UPDATE ops_workflows SET status = 'running', lease_expires_at = created_at WHERE id = :id"
    )

    sqlite_room.school.site.sql(wake, id=run.id)

    assert "Nobody has approved" in run.wait("failed").read()["run"]["error_message"]
    assert sqlite_room.live() == {"old"}


def test_a_package_can_be_made_from_a_few_words_changed_and_retired(sqlite_room):
    url, teacher = "/api/knowledge-packages/half", sqlite_room.teacher
    made = teacher.put(url, {"skill_id": "sk_frac", "title": "Half", "definition": "One of two."})

    changed = teacher.put(url, made | {"examples": ["Half an hour."]})
    teacher.refused(409, "PUT", url, made | {"title": "From an old copy"})
    teacher.refused(422, "PUT", url, made | {"skill_id": "nowhere"})
    sqlite_room.produce("half").wait().publish()
    teacher.delete(url)

    assert (made["current_version"], changed["current_version"]) == (1, 2)
    assert sqlite_room.volunteer.get("/api/knowledge-packages?limit=1")["items"] == [
        changed | {"retired": True}
    ]
    teacher.refused(409, "POST", f"{url}/produce")
    sqlite_room.student.refused(403, "GET", url)


def test_a_volunteer_does_not_see_an_exam_that_the_drafts_would_replace(sqlite_room):
    room = sqlite_room
    offer = {"id": "sit", "type": "quiz", "title": "Sit it", "quiz_id": "check"}
    offer |= {"skill_id": "sk_frac", "knowledge_package_id": "kp"}
    room.admin.put("/api/courses/course", {"title": "Sums", "activities": [offer]})
    drafts = room.produce().wait().url("drafts")

    def questions_for(reader):
        [live] = (each for each in reader.get(drafts)["replaces"] if each["id"] == "sit")
        return live["questions"]

    assert len(questions_for(room.volunteer)) == 4
    room.teacher.patch("/api/quizzes/check", {"max_attempts": 1})
    assert questions_for(room.volunteer) is None
    assert len(questions_for(room.teacher)) == 4
