import pytest

from app.base.workflows.chains import Ticket
from app.base.workflows.claim import claim
from app.base.workflows.failures import RetryPolicy
from app.base.workflows.runner import run_step
from app.pipeline.steps import POST_QUIZ


class Crank:
    """Delivers steps by hand, in orders that real workers would hit only by chance."""

    def __init__(self, site):
        self.site, self.runtime = site, site.runtime

    def claim(self):
        return claim(self.runtime, POST_QUIZ)

    def run(self, ticket, *places, retries=3):
        for place in places:
            policy = RetryPolicy(retries, 2, None)
            ticket = run_step(self.runtime, POST_QUIZ.steps[place].task, "task", ticket, policy)
        return ticket

    def finish(self, ticket, start=0):
        return self.run(ticket, *range(start, 5))

    def ticket_of(self, school, workflow_id):
        [(token,)] = self.site.sql(
            "SELECT lease_token FROM ops_workflows WHERE id = :id", id=workflow_id
        )
        return Ticket(token, {school.id: [workflow_id]})


@pytest.fixture
def crank(new_site, database):
    return Crank(new_site(database, QUIZLOOP_COHORT_SIZE=20))


@pytest.fixture
def idle_school(crank):
    """A school with no worker."""
    return crank.site.new_school(in_process=True)
