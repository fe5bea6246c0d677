"""Delivers the post-quiz tasks one at a time, on a site where no worker runs."""

from app.base.workflows.failures import RetryPolicy
from app.base.workflows.runner import run_step
from app.pipeline.steps import POST_QUIZ


def deliver(site, place, ticket):
    """Without a ticket, the first task claims all that is pending. Returns the next ticket."""
    task = POST_QUIZ.steps[place].task
    return run_step(site.runtime, task, "by-hand", ticket, RetryPolicy(3, 2, None))


def work_through(site):
    ticket = None
    for place in range(len(POST_QUIZ.steps)):
        ticket = deliver(site, place, ticket)
