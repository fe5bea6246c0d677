from datetime import UTC, datetime, timedelta

import pytest
from celery import Celery
from celery.schedules import schedule

from tasks.beat import Scheduler


def test_beat_sleeps_until_a_job_is_due():
    clock = [datetime(2030, 1, 1, tzinfo=UTC)]
    celery = Celery(set_as_current=False)
    job = {"task": "job", "schedule": schedule(1, nowfun=lambda: clock[0])}
    celery.conf.update(beat_schedule={"job": job}, result_expires=None)
    scheduler = Scheduler(celery)
    assert scheduler.tick() == pytest.approx(1, abs=1e-4)
    clock[0] += timedelta(seconds=0.995)
    assert scheduler.tick() == pytest.approx(0.005, abs=1e-4)
