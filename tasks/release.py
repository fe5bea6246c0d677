"""The beat that releases quizzes, and the task that adds an exam's evidence to mastery."""

from app.attempts.settings import ReleaseSettings
from app.core.queues import Queue
from app.pipeline.release_workflow import release_what_is_due
from tasks.declare import periodic, step_task

update_learners = step_task("release.update_learners", retries=3, backoff=2, timeout=60)
start_due = periodic(
    "release.start_due",
    Queue.JOBS,
    lambda settings: settings.of(ReleaseSettings).release_check_seconds,
    release_what_is_due,
)
