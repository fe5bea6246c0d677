"""Delivers the post-quiz tasks one at a time, on a site where no worker runs."""

from app.base.workflows.runner import run_step
from app.pipeline.steps import POST_QUIZ


def deliver(site, index, lease):
    """Without a lease, the first task claims all that is pending. Returns the next lease."""
    return run_step(site.runtime, POST_QUIZ, POST_QUIZ.steps[index], lease, "by-hand")


def work_through(site):
    lease = None
    for index in range(len(POST_QUIZ.steps)):
        lease = deliver(site, index, lease)
