"""Runs the release in this process, one workflow step at a time, on a calendar in the past."""

from datetime import UTC, datetime, timedelta

from app.core import clock
from app.workflows.chains import Ticket
from app.workflows.claim import claim
from app.workflows.definition import workflow_types
from app.workflows.failures import RetryPolicy
from app.workflows.runner import run_step

FIRST_DAY = datetime(2024, 9, 2, 8, tzinfo=UTC)
UNFINISHED = "SELECT id FROM ops_workflows WHERE status IN ('pending', 'running', 'retrying')"
WORKFLOW = """
    SELECT organization_id, workflow_type, status, step, lease_token
    FROM ops_workflows WHERE id = :id
"""


class Calendar(datetime):
    """Stands in for `datetime` in the release's clock."""

    shift = timedelta()

    @classmethod
    def now(cls, tz=None):
        return datetime.now(tz) + cls.shift


class Driver:
    def __init__(self, site):
        self.site = site
        clock.datetime = Calendar
        self.go_to_day(0)

    def go_to_day(self, number):
        Calendar.shift = FIRST_DAY + timedelta(days=number) - datetime.now(UTC)

    def advance(self, workflow_id, steps, retries=3):
        """Claims the workflow, which must be the only pending one, and runs so many steps."""
        workflow = self._workflow(workflow_id)
        kind = workflow_types()[workflow.workflow_type]
        if workflow.status == "pending":
            claim(self.site.runtime, kind)
        for _ in range(steps):
            workflow = self._workflow(workflow_id)
            ticket = Ticket(workflow.lease_token, {workflow.organization_id: [workflow_id]})
            policy = RetryPolicy(limit=retries, backoff=0, retries_so_far=None)
            run_step(self.site.runtime, kind.steps[workflow.step].task, "task", ticket, policy)

    def finish_all(self):
        while unfinished := self.site.sql(f"{UNFINISHED} ORDER BY id"):
            self.advance(unfinished[0].id, steps=1)

    def _workflow(self, id):
        return self.site.sql(WORKFLOW, id=id)[0]
