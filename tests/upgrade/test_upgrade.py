"""A database that release 0.1.0 wrote opens whole."""

import json
import re
from collections import Counter

import pytest
import yaml

from tests.marking.sittings import mark_url
from tests.support.servers import until
from tests.upgrade.upgraded import fixture, recorded

IN_FLIGHT = [
    *(f"stopped_after_{steps}/no_terms/1" for steps in range(6)),
    "retrying/no_terms/1",
    "pending/every_type/1",
    "exam_in_flight/one_attempt_closes_future/1",
]


def with_fields_of(old, new):
    """`new`, without the fields that have been added since `old`, at any depth."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: with_fields_of(old[name], new[name]) for name in old if name in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(with_fields_of, old, new))
    return new


def without_generated_ids(course):
    """A published lesson has other ids in each of the two databases."""
    return json.loads(re.sub(r"_[0-9a-f]{23}", "", json.dumps(course)))


def assert_mastery_equals_a_replay(admin, student_id):
    learner = f"/api/learners/{student_id}"
    stored = admin.get(f"{learner}/mastery")
    admin.post(f"{learner}/replay")
    assert stored == admin.get(f"{learner}/mastery"), student_id


def test_no_row_is_lost(upgraded):
    lost = {table: keys - upgraded.keys[table] for table, keys in upgraded.old_keys.items()}
    assert {table: keys for table, keys in lost.items() if keys} == {}
    assert len(upgraded.old_keys["lrn_submissions"]) == len(recorded("submissions"))


def test_every_grade_is_kept_unless_the_regrade_in_flight_changed_it(upgraded):
    regraded = {id for (id,) in upgraded.site.sql("SELECT submission_id FROM lrn_score_changes")}
    kept = {grade for grade in upgraded.old_grades if grade[0] not in regraded}
    assert any(feedback for *_, feedback in kept)
    assert any(score is None for _, _, score, _ in kept)
    assert kept <= upgraded.grades


def test_the_schema_is_that_of_the_models(upgraded):
    assert upgraded.site.cli("db", "check", check=False).returncode == 0


def test_api_tokens_work(upgraded):
    for id in upgraded.secrets["tokens"]:
        assert upgraded.person(id).get("/api/me")["id"] == id


def test_every_submission_keeps_its_score_answers_and_marks(upgraded):
    old = recorded("submissions")
    assert upgraded.submissions.keys() == old.keys()
    assert with_fields_of(old, upgraded.submissions) == old


def test_every_gradebook_score_that_counted_still_counts(upgraded):
    counted = {name: c for name, c in recorded("gradebook").items() if c["score"] is not None}
    assert counted["copier/opens_past"] == {"score": 1, "max_score": 1, "attempts": 2}
    assert with_fields_of(counted, upgraded.gradebook) == counted


def test_late_work_that_was_not_accepted_still_does_not_count(upgraded):
    assert upgraded.gradebook["late/closes_past"]["score"] is None


def test_work_in_flight_runs_each_step_once(upgraded):
    for name in IN_FLIGHT:
        workflow_id = upgraded.submissions[name]["workflow_id"]
        assert upgraded.school.status(workflow_id)["status"] == "completed", name
        done = f"workflow_id = '{workflow_id}' AND status = 'completed'"
        assert upgraded.school.count("ops_workflow_steps", done) == 5, name


def test_an_answer_in_flight_counts_once_in_mastery(upgraded):
    for steps in range(6):
        skills = upgraded.admin.get(f"/api/learners/stopped_after_{steps}/mastery")["items"]
        assert sum(skill["evidence_count"] for skill in skills) == 1, steps


def test_the_webhook_tells_once_of_each_submission_in_flight_under_its_old_secret(upgraded):
    until(lambda: not upgraded.school.count("ops_webhook_deliveries", "status = 'pending'"))
    told = Counter(message["data"]["submission_id"] for message in upgraded.receiver.messages())
    times = {name: told[upgraded.submissions[name]["submission_id"]] for name in IN_FLIGHT}
    assert times == dict.fromkeys(IN_FLIGHT, 1)


def test_regrades_that_had_ended_stay_so_and_the_one_in_flight_finishes(upgraded):
    oldest_first = sorted(id for (id,) in upgraded.old_keys["ops_workflows"] if "regrade" in id)
    ends = [
        (upgraded.school.status(id)["status"], upgraded.admin.get(f"/api/regrades/{id}/changes"))
        for id in oldest_first
    ]
    assert [(status, changes["total"]) for status, changes in ends] == [
        ("completed", 2),
        ("cancelled", 1),
        ("completed", 2),
    ]


def test_a_failed_workflow_can_be_resumed(upgraded):
    failed = upgraded.submissions["failed/no_terms/1"]
    assert failed["workflow_status"] == "failed"
    upgraded.admin.post(f"/api/workflows/{failed['workflow_id']}/resume")
    upgraded.school.wait_for(failed["workflow_id"])
    assert upgraded.admin.get("/api/learners/failed/evidence")["total"] == 1


def test_the_unmarked_essay_can_be_marked(upgraded):
    flawed, teacher = (
        upgraded.submissions["flawed/every_type/1"],
        upgraded.person("teacher_class_a"),
    )
    [waiting] = teacher.get("/api/marking-queue")["items"]
    assert waiting["submission_id"] == flawed["submission_id"]
    teacher.put(mark_url(flawed, "why"), {"score": 3})
    marked = teacher.get(f"/api/submissions/{flawed['submission_id']}/results")
    assert (marked["status"], marked["score"]) == ("graded", pytest.approx(flawed["score"] + 3))


def test_a_mark_after_an_old_snapshot_gives_the_mastery_of_a_full_replay(upgraded):
    last = upgraded.submissions["long_history/no_terms/26"]
    upgraded.admin.put(mark_url(last, "no_terms_q"), {"score": 0})
    assert_mastery_equals_a_replay(upgraded.admin, "long_history")


def test_every_learners_mastery_equals_a_fresh_replay(upgraded):
    for student_id in sorted({one["student_id"] for one in upgraded.submissions.values()}):
        assert_mastery_equals_a_replay(upgraded.admin, student_id)


def test_the_waiting_review_can_be_approved_and_publishes(upgraded):
    volunteer, student = upgraded.person("volunteer"), upgraded.person("never_started")
    [review] = volunteer.get("/api/reviews")["items"]
    workflow = f"/api/workflows/{review['workflow_id']}"
    drafts = volunteer.get(f"{workflow}/drafts")
    volunteer.post(f"{workflow}/approve", {"revision": drafts["revision"]})
    upgraded.school.wait_for(review["workflow_id"])
    live = {activity["id"] for activity in student.get("/api/activities")["items"]}
    assert [draft["type"] for draft in drafts["items"] if draft["id"] in live] == [
        "reading",
        "quiz",
    ]


def test_the_stored_course_is_whole(upgraded):
    old = without_generated_ids(yaml.safe_load(fixture("course.yaml")))
    assert with_fields_of(old, without_generated_ids(upgraded.course)) == old


def test_the_old_course_file_loads_whole_into_another_school(upgraded):
    admin, file = upgraded.site.new_school("Another").admin, fixture("course.yaml")
    as_yaml = {"Content-Type": "application/yaml"}
    admin.put("/api/courses/maths", data=file.encode(), headers=as_yaml)
    old = yaml.safe_load(file)
    assert with_fields_of(old, admin.get("/api/courses/maths")) == old
