"""The daily limit on calls, with real workers."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from app.base.llm import quota
from app.base.llm.models import LlmDay
from app.base.workflows.models import Workflow
from app.features.evolution import sweeps
from tests.content.conftest import model, model_site  # noqa: F401
from tests.evolution.test_circle import BETTER
from tests.support.classroom import Classroom
from tests.support.servers import until

USAGE = "/api/model-usage"
YESTERDAY = datetime.now(UTC) - timedelta(days=1, minutes=1)


@pytest.fixture
def room(model_site, model):  # noqa: F811
    room = Classroom(model_site[0].new_school(), students=25)
    room.model = model
    return room


def limit(school, calls):
    return school.admin.put(USAGE, {"daily_limit": calls})


def begin_a_new_day(school):
    with school.writing() as db:
        db.query(LlmDay).delete()
        db.add(LlmDay(day=YESTERDAY.replace(hour=0, minute=0, second=0, microsecond=0), calls=99))
    quota.resume_waiting(school.site.runtime)


def test_racing_workers_get_exactly_the_limit_and_other_schools_are_apart(site):
    school, other = site.new_school(), site.new_school()
    limit(school, 13)

    def take(whose):
        with whose.writing() as db:
            return quota.take_call(db)

    with ThreadPoolExecutor(8) as workers:
        taken = list(workers.map(take, [school, other] * 20))

    assert (sum(taken[::2]), sum(taken[1::2])) == (13, 20)
    assert school.admin.get(USAGE)["calls_today"] == 13


def test_with_one_more_call_at_a_time_a_run_ends_and_repeats_no_call(room):
    school, asked = room.school, room.model.requests
    limit(school, 0)
    run = room.produce().wait("waiting_quota")
    assert "daily limit" in run.status["error_message"]
    assert not asked

    for calls in range(1, 20):
        limit(school, calls)
        until(lambda: school.status(run.id)["status"].startswith("waiting_"), "the next wait")
        assert len(asked) == calls
        if school.status(run.id)["status"] == "waiting_human":
            break

    status = run.wait().status
    assert len({str(request.body) for request in asked}) == len(asked)
    assert {"review", "solve"} <= {request.prompt for request in asked}
    assert not any(step["retry_count"] for step in status["steps"])
    assert status["error_message"] is None
    assert school.count("ops_workflow_context", "context_json LIKE '%\"saved\"%'") == 0


def test_a_sweep_waits_for_the_next_day(room):
    room.model.on("evolve", BETTER)
    room.report("old", completed=5, dropped=20)
    limit(room.school, 1)
    with room.school.writing() as db:
        quota.take_call(db)
    sweep = room.admin.post("/api/evolution/runs", {})["workflow_id"]
    room.school.wait_for(sweep, "waiting_quota")
    quota.resume_waiting(room.school.site.runtime)
    assert room.school.status(sweep)["status"] == "waiting_quota"

    begin_a_new_day(room.school)

    room.school.wait_for(sweep)
    [finding] = room.teacher.get("/api/evolution/findings")["items"]
    room.school.wait_for(finding["production_id"], "waiting_quota")
    assert [request.prompt for request in room.model.requests] == ["evolve"]


def test_a_sweep_that_waits_for_ever_gives_way_to_the_next_days(room):
    room.report("old", completed=5, dropped=20)
    limit(room.school, 0)
    sweep = room.admin.post("/api/evolution/runs", {})["workflow_id"]
    room.school.wait_for(sweep, "waiting_quota")
    with room.school.writing() as db:
        db.execute(update(Workflow).values(created_at=YESTERDAY))

    sweeps.start_due_sweeps(room.school.site.runtime)

    assert room.school.status(sweep)["status"] == "cancelled"
    newest = room.admin.get("/api/workflows?type=content_evolution")["items"][0]
    room.school.wait_for(newest["workflow_id"], "waiting_quota")


def test_only_an_admin_sets_the_limit_and_not_above_the_operators(new_site):
    school = new_site(QUIZLOOP_LLM_MAX_DAILY_CALLS=2).new_school(in_process=True)
    [teacher] = school.users("teacher")

    teacher.refused(403, "PUT", USAGE, {"daily_limit": 1})
    for wrong in ({"daily_limit": 3}, {"daily_limit": -1}, {"daily_limit": 1.5}, {}):
        school.admin.refused(422, "PUT", USAGE, wrong)
    assert limit(school, 1)["effective_limit"] == 1
    assert limit(school, None)["effective_limit"] == 2
    with school.writing() as db:
        assert [quota.take_call(db) for _ in range(3)] == [True, True, False]
