"""What is nobody's fault fails nobody, and what is a workflow's own fault ends it."""

import signal
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from functools import partial

from celery.exceptions import SoftTimeLimitExceeded

from app.base.workflows import claim, liveness
from app.base.workflows.checkpoints import StepRun
from app.base.workflows.models import Workflow
from app.base.workflows.reconciler import reconcile
from app.base.workflows.runner import QUARANTINE
from app.core.clock import now
from app.core.queues import Queue
from app.learners.store import create_learners
from app.pipeline.steps import POST_QUIZ
from tests.support.audit import assert_processed_once
from tests.support.courses import ladder, picks
from tests.workflows.conftest import Crank

SLOW_EVIDENCE = (
    "CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql"
    " AS 'BEGIN PERFORM pg_sleep(20); RETURN NEW; END'",
    "CREATE TRIGGER slow BEFORE INSERT ON evd_evidence EXECUTE FUNCTION dawdle()",
)


def one_workflow(site):
    school = site.new_school(in_process=True)
    _, [student] = school.open_class(ladder())
    return Crank(site), school, student.hand_in("quiz0", picks(0, "aabb"))["workflow_id"]


def lose_the_lease(crank, times=1):
    for _ in range(times):
        reconcile(crank.runtime, Queue.GRADING, now() + timedelta(minutes=1))


def quarantined(crank, school, id):
    return replace(crank.lease_of(school, id), quarantined=True)


@contextmanager
def time_limit(seconds):
    """As a prefork worker keeps one: a signal raises wherever the task happens to be."""

    def interrupt(*_):
        raise SoftTimeLimitExceeded

    before = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def test_a_time_limit_that_falls_in_mid_statement_uses_a_retry(new_site):
    crank, school, id = one_workflow(new_site("postgres"))
    lease = crank.run(crank.claim(), 0)
    for statement in SLOW_EVIDENCE:
        crank.site.sql(statement)
    with time_limit(1.5):
        crank.run(lease, 1)
    status = school.status(id)
    assert (status["status"], status["retry_count"]) == ("retrying", 1)
    assert "SoftTimeLimitExceeded" in status["error_message"]


def test_waiting_in_vain_for_a_connection_uses_no_retry(new_site, monkeypatch):
    crank, school, id = one_workflow(new_site())
    lease, writer = crank.claim(), crank.runtime.database.writer
    monkeypatch.setattr(writer.pool, "_timeout", 0.05)
    busy, connect = writer.connect(), writer.pool.connect

    def free_after_one_try():
        try:
            return connect()
        finally:
            busy.close()

    monkeypatch.setattr(writer.pool, "connect", free_after_one_try)
    assert crank.run(lease, 0) is None
    assert school.status(id)["retry_count"] == 0
    crank.finish(lease)
    assert_processed_once(school, 1, questions=4)


def test_deaths_with_progress_between_them_do_not_add_up(new_site):
    crank, school, id = one_workflow(new_site())
    crank.claim()
    lose_the_lease(crank, 2)
    for index in range(3):
        step_run = StepRun(
            POST_QUIZ, POST_QUIZ.steps[index], quarantined(crank, school, id), "task"
        )
        assert liveness.set_started_flag(crank.runtime, step_run)
        lose_the_lease(crank)
        assert crank.run(quarantined(crank, school, id), index)
    crank.finish(crank.lease_of(school, id), start=3)
    assert_processed_once(school, 1, questions=4)


def test_a_cohort_that_keeps_being_lost_is_split_step_by_step(new_site):
    crank = Crank(new_site())
    school = crank.site.new_school(in_process=True)
    for pupil in school.open_class(ladder(), 80)[1]:
        pupil.hand_in("quiz0", picks(0, "aabb"))
    crank.claim()
    largest = []
    for _ in range(4):
        lose_the_lease(crank)
        sizes = crank.site.sql("SELECT count(*) FROM ops_workflows GROUP BY lease_token")
        largest.append(max(size for (size,) in sizes))
    assert largest == [80, 5, 5, 3]
    lose_the_lease(crank)
    assert crank.site.sql("SELECT count(DISTINCT lease_token) FROM ops_workflows") == [(80,)]


def test_a_quarantined_workflow_does_not_hold_its_worker_while_another_runs(new_site):
    """Under `serve` the other may be a model call of minutes, and this worker grades for all."""
    crank, school, id = one_workflow(new_site())
    crank.claim()
    lose_the_lease(crank, 2)
    lease = quarantined(crank, school, id)
    with QUARANTINE, time_limit(5):
        assert crank.run(lease, 0) is None
    crank.finish(lease)
    assert_processed_once(school, 1, questions=4)


def test_a_cohort_that_waited_for_a_lock_gives_its_worker_back_after_one_wait(new_site):
    crank = Crank(new_site("postgres"))
    school = crank.site.new_school(in_process=True)
    _, pupils = school.open_class(ladder(), 2)
    ids = [pupil.hand_in("quiz0", picks(0, "aabb"))["workflow_id"] for pupil in pupils]
    lease = crank.run(crank.claim(), 0, 1)
    with school.writing() as db:
        create_learners(db, [(pupils[0].id, "course")])
        assert crank.run(lease, 2) is None
        crank.finish(crank.lease_of(school, ids[1]), start=2)
    crank.finish(crank.lease_of(school, ids[0]), start=2)
    assert_processed_once(school, 2, questions=4)


def test_a_claim_that_finds_all_pending_work_locked_delays_the_next_claim(new_site, monkeypatch):
    monkeypatch.setattr(claim, "LOCKED_OUT_SECONDS", 60)
    site = new_site("postgres")
    held_back = partial(site.runtime.broker.flags.seconds_left, f"busy:{POST_QUIZ.name}")
    assert claim.claim(site.runtime, POST_QUIZ) is None
    assert not held_back()

    _, school, id = one_workflow(site)
    with school.writing() as db:
        db.find(Workflow, id, lock=True)
        assert claim.claim(site.runtime, POST_QUIZ) is None
    assert held_back()
    site.runtime.broker.flags.clear(f"busy:{POST_QUIZ.name}")
