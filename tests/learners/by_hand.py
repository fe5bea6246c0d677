"""Delivers the post-quiz tasks one at a time, on a site where no worker runs."""

from app.submissions.steps import POST_QUIZ
from app.workflows.failures import RetryPolicy
from app.workflows.runner import run_step


def deliver(site, place, ticket):
    """Without a ticket, the first task claims all that is pending. Returns the next ticket."""
    task = POST_QUIZ.steps[place].task
    return run_step(site.runtime, task, "by-hand", ticket, RetryPolicy(3, 2, None))


def work_through(site):
    ticket = None
    for place in range(len(POST_QUIZ.steps)):
        ticket = deliver(site, place, ticket)
