"""Runs a site's workflows in this process, under a clock that can be moved."""

from contextlib import contextmanager
from datetime import datetime, timedelta
from unittest.mock import patch

from app.base.workflows.claim import claim
from app.base.workflows.definition import workflow_types
from app.base.workflows.leases import Lease
from app.base.workflows.models import WorkflowLog
from app.base.workflows.runner import run_step
from tests.support.courses import picks

BUSY = """
    SELECT id, organization_id, workflow_type, status, next_step, lease_token, error_message
    FROM ops_workflows WHERE status IN ('pending', 'running', 'retrying') LIMIT 1
"""


def work(site):
    """Does what the workers would, until no workflow has a step to run."""
    while busy := site.sql(BUSY):
        [(id, organization_id, type, status, next_step, token, error)] = busy
        assert status != "retrying", error
        kind = workflow_types()[type]
        if status == "pending" or not token:
            assert claim(site.runtime, kind)
        else:
            step = kind.steps_from(next_step)[0]
            run_step(site.runtime, kind, step, Lease(token, {organization_id: [id]}), "task")


class MovedClock(datetime):
    ahead = timedelta()

    @classmethod
    def now(cls, zone=None):
        return datetime.now(zone) + cls.ahead

    @classmethod
    def move(cls, days):
        cls.ahead += timedelta(days)


@contextmanager
def moved_clock():
    with (
        patch("app.core.clock.datetime", MovedClock),
        patch.object(MovedClock, "ahead", timedelta()),
    ):
        yield MovedClock


def failed_at_the_last_step(school, student, error="It failed."):
    """Rewinds a finished run, since a real failure takes 14 s of retries."""
    id = student.take("quiz0", picks(0, "aabb"))["workflow_id"]
    for change in (
        "DELETE FROM ops_workflow_steps WHERE workflow_id = :id AND sequence = 4",
        "DELETE FROM rec_recommendations WHERE submission_id ="
        " (SELECT trigger_id FROM ops_workflows WHERE id = :id)",
        "UPDATE ops_workflows SET status = 'failed', next_step = 'Generate Recommendation',"
        " checkpoints = 4, completed_at = NULL, error_message = :error WHERE id = :id",
    ):
        school.site.sql(change, id=id, error=error)
    with school.writing() as db:
        db.add(WorkflowLog(id=id, workflow_id=id, level="error", message=error, trace=error))
    return id
