"""The tasks that take a knowledge package to published lessons."""

from app.core.queues import Queue
from app.features.content import waiting
from app.features.content.settings import ProductionSettings
from tasks.declare import periodic, step_task

generate = step_task("content.generate", retries=2, backoff=5)
review = step_task("content.review", retries=2, backoff=2)
wait = step_task("content.wait", retries=3, backoff=2)
publish = step_task("content.publish", retries=3, backoff=2)

poll_reviews = periodic(
    "content.poll_reviews",
    Queue.JOBS,
    lambda settings: settings.of(ProductionSettings).review_poll_seconds,
    waiting.poll,
)
