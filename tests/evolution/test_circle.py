"""From telemetry to a better lesson, and the reasons to leave a package alone."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from app.base.llm.faults import ModelFault
from app.base.workflows.definition import Run
from app.features.content import models
from app.features.evolution.models import TelemetryEvent
from app.features.evolution.proposals import ask_evolver
from tests.llm.test_providers import REFUSALS
from tests.support.classroom import Production
from tests.support.model_replies import FRACTIONS, READING, scores
from tests.support.scripted_model import completion, error

BETTER = FRACTIONS | {"reason": "Too abstract.", "mental_model": "Slices.", "visual_analogy": ""}


def proposal(room, model):
    model.on("evolve", BETTER)
    room.report("old", completed=5, dropped=20)
    [finding] = room.sweep()
    return Production(room, finding["production_id"]).wait()


def test_the_whole_circle(model_room, model):
    room, student = model_room, model_room.student
    wrong = [{"question_id": f"q{n}", "selected_option_id": "c"} for n in range(4)]
    assert student.take("check", wrong)["recommendation"]["activity_id"] == "old"
    model.on("write_reading", READING, READING | {"body": "Cut a pizza in four."})
    model.on("review", scores("Add an example.", pedagogy=60), scores())

    run = proposal(room, model)

    [told] = model.asked("evolve")
    assert told["weak_activities"][0]["dropout_rate"] == 0.8
    assert told["common_wrong_answers"][0] == {
        "question": "?",
        "option": "C",
        "share_of_answers": 1,
    }
    assert room.versions() == {2: "proposed", 1: "current"}
    first, second = model.asked("write_reading")
    assert (first["package"]["mental_model"], first["reason_for_revision"]) == (
        "Slices.",
        "Too abstract.",
    )
    assert second["feedback"][0] == "Add an example."
    reading, quiz = run.read()["items"]
    assert (reading["review"]["round"], reading["review"]["outcome"]) == (2, "passed")
    assert [each["result"] for each in room.sweep()] == ["open_run"]

    run.decide("edit", drafts=[{"id": reading["id"], "title": "Pizza"}])
    run.publish(trial=False)

    assert room.versions() == {2: "current", 1: "superseded"}
    advice = f"/api/learners/{student.id}/recommendation?course_id=course"
    assert student.get(advice)["activity_id"] == reading["id"]
    student.post(
        "/api/telemetry", {"events": [{"activity_id": reading["id"], "event_type": "complete"}]}
    )
    assert student.get(advice)["activity_id"] == quiz["id"]
    answers = [
        {"question_id": asked["id"], "selected_option_id": option["id"]}
        for asked in student.get(f"/api/quizzes/{quiz['quiz_id']}")["questions"]
        for option in asked["options"]
        if option["text"] == "3/" + asked["text"][-2]
    ]
    result = student.take(quiz["quiz_id"], answers)
    assert (result["score"], result["max_score"]) == (3, 3)
    assert result["mastery_updates"][0]["skill_id"] == "sk_frac"

    room.report(reading["id"], completed=27, dropped=3)
    assert room.sweep() == []
    assert len(model.asked("evolve")) == 1
    [effect] = room.teacher.get("/api/evolution/effects")["items"]
    assert (effect["dropout_before"], effect["dropout_after"]) == (0.8, 0.1)
    assert effect["effect"] == "unclear"
    sent = json.dumps([request.body for request in model.requests]).lower()
    assert not any(each.id in sent for each in room.students)
    room.teacher.put("/api/courses/course", room.teacher.get("/api/courses/course"))

    room.teacher.post(run.url("rollback"))
    assert room.versions() == {2: "rolled_back", 1: "current"}


def test_the_servers_own_sweep_ends_a_trial_whose_time_is_over(model_room, model):
    room = model_room
    run = proposal(room, model)
    run.publish()
    over = datetime.now(UTC) - timedelta(minutes=1)
    with room.school.writing() as db:
        db.execute(update(models.Trial).values(counted_until=over, ends_at=over))

    room.sweep()

    trial = room.teacher.get(f"/api/evolution/trials/{run.id}")
    assert (trial["status"], trial["kept"]) == ("unclear", "old")
    assert "too few learners" in trial["reason"]
    assert room.live() == {"old"}


def test_after_a_rejection_a_package_needs_both_rest_and_new_learners(model_room, model):
    room = model_room
    proposal(room, model).decide("reject", reason="No better.")
    assert [each["result"] for each in room.sweep()] == ["cooldown"]
    long_ago = datetime.now(UTC) - timedelta(days=15)
    with room.school.writing() as db:
        db.execute(update(models.Production).values(closed_at=long_ago))
        db.execute(update(TelemetryEvent).values(occurred_at=long_ago - timedelta(days=1)))

    assert [each["result"] for each in room.sweep()] == ["no_new_evidence"]
    room.report("old", dropped=10, first=25)
    assert [each["result"] for each in room.sweep()] == ["proposed"]
    assert room.versions() == {3: "proposed", 2: "rejected", 1: "current"}


def test_a_sweep_takes_each_package_once_worst_first_up_to_its_cap(model_room, model):
    room, names = model_room, [f"kp{n}" for n in range(6)]
    reading = {"type": "reading", "title": "Parts", "body": "Text.", "skill_id": "sk_frac"}
    course = {
        "knowledge_packages": [{"id": id, "skill_id": "sk_frac", **FRACTIONS} for id in names],
        "activities": [
            {"id": id + n, "knowledge_package_id": id, **reading} for id in names for n in "ab"
        ],
    }
    room.teacher.put("/api/courses/course", course)
    for place, activity in enumerate(course["activities"]):
        room.report(activity["id"], completed=place // 2, dropped=25)
    too_long = error(400, "request (9000 tokens) exceeds the available context size (4096 tokens)")
    model.on("evolve", *REFUSALS, too_long, BETTER)

    results = {each["knowledge_package_id"]: each["result"] for each in room.sweep()}

    assert [results[id] for id in names] == ["needs_person"] * 4 + ["proposed", "deferred"]
    assert len(model.asked("evolve")) == 5
    results = {each["knowledge_package_id"]: each["result"] for each in room.sweep()}
    assert [results[id] for id in names] == ["needs_person"] * 4 + ["open_run", "proposed"]
    assert len(model.asked("evolve")) == 6


@pytest.mark.parametrize(
    ("method", "path", "terms"),
    [
        ("PATCH", "", {"max_attempts": 1}),
        ("PATCH", "", {"show_answers": "never"}),
        ("PUT", "/assignments/class", {"closes_at": "2090-01-01T00:00:00Z"}),
    ],
)
def test_an_exams_questions_are_not_sent_to_the_model(model_room, model, method, path, terms):
    model_room.teacher.ok(method, f"/api/quizzes/check{path}", terms)
    model_room.student.take("check", [{"question_id": "q0", "selected_option_id": "c"}])

    proposal(model_room, model)

    assert model.asked("evolve")[0]["common_wrong_answers"] == []


def test_unusable_replies_are_retried_and_then_left_to_a_person(model_room, model):
    model.on("evolve", completion("I would rather write prose."))
    weak = {"knowledge_package_id": "kp", "activity_ids": [], "dropout_rate": 0.8}

    def attempt(retries):
        run = Run("sweep", model_room.school.id, "", {}, {"to_evolve": [weak]}, retries, 2)
        return ask_evolver(model_room.school.site.runtime, run)

    with pytest.raises(ModelFault):
        attempt(1)
    assert attempt(2)[0] == "needs_person"


def test_a_teachers_change_while_the_model_works_is_not_overwritten(model_room, model):
    def meanwhile(_):
        changed = {"skill_id": "sk_frac", "title": "Fractions", "definition": "Parts of a whole."}
        model_room.teacher.put("/api/knowledge-packages/kp", changed)
        return BETTER

    model.on("evolve", meanwhile)
    model_room.report("old", dropped=25)

    assert [each["result"] for each in model_room.sweep()] == ["deferred"]
    assert model_room.versions() == {2: "current", 1: "superseded"}


def test_a_failed_sweep_does_not_stop_the_next(model_room, model):
    model.on("evolve", error(401), BETTER)
    model_room.report("old", dropped=25)

    model_room.school.wait_for(
        model_room.admin.post("/api/evolution/runs")["workflow_id"], "failed"
    )

    assert [each["result"] for each in model_room.sweep()] == ["proposed"]
