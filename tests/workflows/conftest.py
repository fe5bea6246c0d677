from dataclasses import replace

import pytest

from app.base.workflows.claim import claim
from app.base.workflows.leases import Lease
from app.base.workflows.runner import run_step
from app.pipeline.steps import POST_QUIZ


class Crank:
    """Delivers steps by hand, in orders that real workers would hit only by chance."""

    def __init__(self, site):
        self.site, self.runtime = site, site.runtime

    def claim(self):
        return claim(self.runtime, POST_QUIZ)

    def run(self, lease, *indexes, retries=3):
        for index in indexes:
            step = replace(POST_QUIZ.steps[index], retries=retries)
            lease = run_step(self.runtime, POST_QUIZ, step, lease, "task")
        return lease

    def finish(self, lease, start=0):
        return self.run(lease, *range(start, 5))

    def lease_of(self, school, workflow_id):
        [(token,)] = self.site.sql(
            "SELECT lease_token FROM ops_workflows WHERE id = :id", id=workflow_id
        )
        return Lease(token, {school.id: [workflow_id]})


@pytest.fixture
def crank(new_site, database):
    return Crank(new_site(database, QUIZLOOP_COHORT_SIZE=20))


@pytest.fixture
def idle_school(crank):
    """A school with no worker."""
    return crank.site.new_school(in_process=True)
