"""The clock is set back by two minutes, so every time that was stored lies that far ahead."""

from datetime import timedelta

import fakeredis
from celery import Celery
from celery.beat import Scheduler
from sqlalchemy import select

from app.base.webhooks.models import Delivery, Endpoint
from app.base.webhooks.outbox import emit
from app.base.workflows.models import Workflow
from app.base.workflows.reconciler import reconcile
from app.core.clock import now
from app.core.flags import RedisFlags
from app.core.queues import Queue
from app.core.settings import Settings
from app.core.tables import UtcDateTime
from tasks.schedule import beat_schedule
from tests.support.audit import assert_processed_once
from tests.support.courses import ladder, picks
from tests.support.faults import refusing
from tests.support.servers import until
from tests.webhooks.conftest import new_receiver  # noqa: F401

STEP = timedelta(minutes=2)


def step_back(school, *models):
    with school.writing() as db:
        for model in models:
            times = [
                each.key for each in model.__table__.columns if isinstance(each.type, UtcDateTime)
            ]
            for row in db.scalars(select(model)):
                for name in filter(lambda name, row=row: getattr(row, name), times):
                    setattr(row, name, getattr(row, name) + STEP)


def hand_in(school):
    _, [student] = school.open_class(ladder())
    return student.hand_in("quiz0", picks(0, "aabb"))


def test_lost_work_is_recovered_one_lease_later(crank, idle_school):
    id = hand_in(idle_school)["workflow_id"]
    lost = crank.claim()
    step_back(idle_school, Workflow)
    reconcile(crank.runtime, Queue.GRADING, now())
    assert crank.lease_of(idle_school, id) == lost, "its worker may be alive"

    reconcile(crank.runtime, Queue.GRADING, now() + timedelta(seconds=9))
    assert crank.lease_of(idle_school, id) != lost
    crank.finish(crank.lease_of(idle_school, id))
    assert_processed_once(idle_school, 1, questions=4)


def test_a_retry_waits_only_for_its_backoff(crank, idle_school):
    accepted = hand_in(idle_school)
    with refusing(crank.site, "evd_evidence", [accepted["submission_id"]]):
        crank.run(crank.claim(), 0, 1)
    step_back(idle_school, Workflow)
    reconcile(crank.runtime, Queue.GRADING, now())
    with idle_school.reading() as db:
        workflow = db.find(Workflow, accepted["workflow_id"])
    assert workflow.due_at <= now() + timedelta(seconds=2)
    assert (workflow.status, workflow.retry_count, workflow.lost_leases) == ("retrying", 1, 0)


def test_webhooks_go_on(new_site, database, new_receiver):  # noqa: F811
    site = new_site(
        database, QUIZLOOP_WEBHOOK_PRIVATE_HOSTS="127.0.0.1", QUIZLOOP_WEBHOOK_POLL_SECONDS=0.2
    )
    school, receiver = site.new_school(in_process=True), new_receiver()
    school.admin.post("/api/webhooks", {"url": receiver.url, "events": ["content.published"]})
    with school.writing() as db:
        emit(db, "content.published", [{"version": 1}, {"version": 2}])
        retried = db.scalars(select(Delivery)).first()
        retried.attempts, retried.attempted_at = 1, retried.due_at
    step_back(school, Endpoint, Delivery)
    site.start("serve")
    until(lambda: school.count("ops_webhook_deliveries", "status = 'delivered'") == 2, seconds=30)


def test_beat_keeps_its_intervals(monkeypatch):
    celery = Celery(set_as_current=False)
    celery.conf.update(beat_schedule=beat_schedule(Settings({})), result_expires=None)
    entries = Scheduler(celery).schedule.values()
    monkeypatch.setattr(celery, "now", lambda: now() - STEP)
    assert entries
    assert [one.name for one in entries if one.is_due().next > one.schedule.seconds] == []


def test_a_flag_in_redis_holds_back_no_ring_for_longer_than_its_time():
    redis = fakeredis.FakeRedis()
    flags = RedisFlags(redis)
    flags.set("busy", 10)
    redis.pexpire("quizloop:busy", STEP)
    assert flags.seconds_left("busy") == 0
