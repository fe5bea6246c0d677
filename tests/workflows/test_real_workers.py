"""Failures, with real workers and real brokers."""

import sys
from datetime import datetime
from itertools import pairwise

import pytest

from tests.support.audit import assert_processed_once
from tests.support.courses import ladder, picks
from tests.support.faults import refusing
from tests.support.servers import kill, until

QUICK_LEASES = {"QUIZLOOP_LEASE_SECONDS": 1.5, "QUIZLOOP_RECONCILE_SECONDS": 0.3}
GRADING_ONLY = ("--queues", "grading", "--concurrency", "2")


def waiting_class(site, students, course=None):
    """Hand-ins that wait for the first worker, so that they make one cohort."""
    school = site.new_school(in_process=True)
    _, pupils = school.open_class(course or ladder(), students)
    return school, pupils, [pupil.hand_in("quiz0", picks(0, "aabb")) for pupil in pupils]


@pytest.mark.parametrize("scaled", [False, True], ids=["embedded", "scaled"])
def test_one_that_raises_retries_with_backoff_fails_alone_and_resumes(request, new_site, scaled):
    redis = {"REDIS_URL": request.getfixturevalue("redis").url} if scaled else {}
    site = new_site("postgres" if scaled else "sqlite", **redis)
    school, pupils, accepted = waiting_class(site, 10)
    bad = accepted[3]["workflow_id"]

    with refusing(site, "evd_evidence", [accepted[3]["submission_id"]]):
        site.start("worker", *GRADING_ONLY) if scaled else site.start("serve")
        school.wait_for(bad, "retrying")
        for mate in accepted[:3] + accepted[4:]:
            school.wait_for(mate["workflow_id"])
        failed = school.wait_for(bad, "failed")

    attempts = [line for line in school.logs(bad) if line["trace"]]
    times = [datetime.fromisoformat(line["timestamp"]) for line in attempts]
    waits = [(later - earlier).total_seconds() for earlier, later in pairwise(times)]
    assert all(wait > least - 0.3 for wait, least in zip(waits, (2, 4, 8), strict=True))
    assert [line["message"][-5:] for line in attempts[:3]] == [" 2 s.", " 4 s.", " 8 s."]
    assert all(
        "planted fault" in line["trace"] and "Traceback" in line["trace"] for line in attempts
    )
    steps = [(step["status"], step["retry_count"]) for step in failed["steps"]]
    assert steps == [("completed", 0), ("failed", 3), *[("pending", 0)] * 3]
    assert "planted" not in pupils[3].call("GET", accepted[3]["urls"]["status"]).text

    resumed = school.admin.post(f"/api/workflows/{bad}/resume", {})
    assert (resumed["status"], resumed["resumed_from_step"]) == ("resumed", "Process Evidence")
    assert school.wait_for(bad)["steps"][0] == failed["steps"][0]
    assert_processed_once(school, 10, questions=4)


def test_a_submission_that_kills_its_worker_fails_and_no_other_does(new_site, redis):
    site = new_site("postgres", REDIS_URL=redis.url, **QUICK_LEASES)
    course = ladder()
    essay = {"id": "why", "type": "essay", "text": "Why?"}
    course["quizzes"].append({"id": "essay", "title": "Essay", "questions": [essay]})
    school, pupils, _ = waiting_class(site, 8, course)
    deadly = pupils[0].hand_in("essay", [{"question_id": "why", "answer_text": "die"}])
    redis.flush()
    site.start(
        "worker", *GRADING_ONLY, program=(sys.executable, "-m", "tests.support.crashing_cli")
    )
    site.start("beat")

    failed = school.wait_for(deadly["workflow_id"], "failed", seconds=120)
    school.settle()
    assert "died 3 times" in failed["error_message"]
    assert school.count("ops_workflows", "status = 'completed'") == 8


def test_work_is_accepted_while_redis_is_frozen_or_down_and_done_once_it_is_back(new_site, redis):
    site = new_site("postgres", REDIS_URL=redis.url, **QUICK_LEASES)
    worker = site.start("worker", *GRADING_ONLY)
    site.start("beat")
    site.start("web", "--workers", "1")
    school = site.new_school()
    _, [student] = school.open_class(ladder())
    student.take("quiz0", picks(0, "aaaa"))

    for stop, restart in ((redis.freeze, redis.thaw), (redis.close, redis.start)):
        stop()
        accepted = student.hand_in("quiz1", picks(1, "aaaa"))
        assert student.results(accepted)["status"] == "submitted"
        restart()
        school.wait_for(accepted["workflow_id"])
    assert worker.poll() is None
    assert_processed_once(school, 3, questions=4)


def test_serve_that_is_killed_mid_burst_loses_and_doubles_nothing(new_site):
    site = new_site(QUIZLOOP_COHORT_SIZE=2, **QUICK_LEASES)
    school, _, _ = waiting_class(site, 80)
    serve = site.start("serve")
    until(lambda: school.count("evd_evidence"), "the first evidence", pause=0.002)
    kill(serve)
    assert school.count("ops_workflows", "status = 'completed'") < 80
    site.start("serve")
    school.settle()
    assert_processed_once(school, 80, questions=4)
