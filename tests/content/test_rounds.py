"""Production with a scripted model."""

import sqlite3
import threading
from contextlib import closing
from datetime import datetime, timedelta

from app.base.workflows.models import Workflow
from tests.support.model_replies import READING, question, quiz, scores
from tests.support.scripted_model import API_KEY, TRUE_NAME, completion, error
from tests.support.servers import until


def harsh_on(type):
    return lambda asked: (
        scores("Wrong.", accuracy=50) if asked["draft"]["type"] == type else scores()
    )


def test_after_three_failed_rounds_a_person_must_override_with_a_reason(model_room, model):
    model.on("review", harsh_on("reading"))
    run = model_room.produce().wait()

    reading, quiz = run.read()["items"]
    refusal = run.refused(422, "approve", override_reason=" ")
    run.decide("edit", drafts=[{"id": reading["id"], "title": "Mended"}])
    run.refused(422, "approve")
    run.publish(override_reason="I checked it.")

    assert [step["step_name"] for step in run.status["steps"]] == [
        *(
            f"{name} - Round {n}"
            for n in (1, 2, 3)
            for name in ("Generate Draft Content", "AI Quality Review")
        ),
        "Set Waiting Human Review State",
        "Publish Activities",
    ]
    assert (len(model.asked("write_reading")), len(model.asked("write_quiz"))) == (3, 1)
    assert (reading["needs_override"], quiz["needs_override"]) == (True, False)
    assert "override_reason" in refusal["details"]
    assert run.read()["decisions"][-1]["reason"] == "I checked it."
    school = model_room.school
    assert school.count("ops_ai_quality_reviews", f"reviewer_model = '{TRUE_NAME}'") == 4
    assert run.read()["tokens_used"] == 150 * len(model.requests)


def test_a_reviewers_feedback_reaches_the_model_for_the_named_draft_alone(model_room, model):
    run = model_room.produce().wait()
    first = run.read()
    model.on("write_reading", READING | {"body": "Cut a pizza."})

    run.decide("reject", reason="Dull.", feedback="Use food.", draft_ids=[first["items"][0]["id"]])
    second = run.wait().read()

    assert model.asked("write_reading")[1]["feedback"] == ["Use food."]
    assert second["items"][0]["body"] == "Cut a pizza."
    assert second["items"][1] == first["items"][1]
    run.refused(409, "approve", revision=first["revision"])


def test_an_empty_draft_cannot_be_published_even_with_an_override(model_room, model):
    model.on("write_quiz", {"title": "Nothing", "questions": []})
    run = model_room.produce().wait()

    assert run.refused(409, "approve", override_reason="Anyway.")["code"] == "empty_draft"


def test_a_dispute_follows_its_question_through_an_edit_until_it_is_mended(model_room, model):
    model.on("write_quiz", quiz(question(), question(7, right_answer="3/14", wrong_answer_1="3/7")))
    run = model_room.produce().wait()
    draft = run.read()["items"][1]
    disputed = draft["questions"][1]

    def flagged_after(form):
        run.decide("edit", drafts=[{"id": draft["id"], "questions": [form]}])
        return [flag["question_id"] for flag in run.read()["items"][1]["review"]["flags"]]

    assert flagged_after(disputed) == [f"{draft['quiz_id']}_q1"] * 2
    mended = [option | {"correct": option["text"] == "3/7"} for option in disputed["options"]]
    assert flagged_after(disputed | {"options": mended}) == []


def test_a_retry_waits_as_asked_and_repeats_only_the_call_that_failed(model_room, model):
    model.on("review", scores(), error(429, retry_after="3"), scores())

    run = model_room.produce().wait()

    [retry] = [
        line for line in model_room.school.logs(run.id) if "Retrying in 3 s" in line["message"]
    ]
    passed_at = run.read()["items"][1]["review"]["created_at"]
    waited = datetime.fromisoformat(passed_at) - datetime.fromisoformat(retry["timestamp"])
    assert waited.total_seconds() > 2.5
    assert [each["draft"]["type"] for each in model.asked("review")] == ["reading", "quiz", "quiz"]


def test_exhausted_quota_fails_at_once_leaks_no_key_and_blocks_no_new_run(model_room, model):
    model.on("write_reading", error(429, f"{API_KEY} has no quota", "insufficient_quota"), READING)

    failed = model_room.produce().wait("failed")

    assert "quota is used up" in failed.read()["run"]["error_message"]
    assert len(model.requests) == 1
    site = model_room.school.site
    with closing(sqlite3.connect(site.folder / "quizloop.db")) as database:
        everything = "\n".join(database.iterdump()) + site.log.read_text()
    assert "[key] has no quota" in everything
    assert API_KEY not in everything
    model_room.produce().wait()
    assert failed.read()["run"]["stage"] == "cancelled"


def test_a_slow_call_keeps_its_lease_and_delays_neither_grading_nor_publication(model_room, model):
    ready = model_room.produce().wait()
    answer = threading.Event()
    model.on("write_reading", completion(READING, hold=answer))
    slow = []
    for n in range(4):  # every thread of the models queue
        package = {"skill_id": "sk_frac", "title": "Half", "definition": "One of two."}
        model_room.teacher.put(f"/api/knowledge-packages/kp{n}", package)
        slow.append(model_room.produce(f"kp{n}"))
    until(lambda: len(model.asked("write_reading")) == 5)

    def lease_ends():
        with model_room.school.reading() as db:
            return [db.need(Workflow, run.id, "workflow").lease_expires_at for run in slow]

    assert model_room.student.take("check", [])["status"] == "graded"
    ready.publish()
    three_leases_later = max(lease_ends()) + timedelta(seconds=3)
    until(lambda: min(lease_ends()) > three_leases_later, "the leases to be renewed")
    answer.set()

    for run in slow:
        run.wait()
    assert len(model.asked("write_reading")) == 5
