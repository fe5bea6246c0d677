"""Housekeeping."""

from app.core.queues import Queue
from app.operations import counters, retention
from app.operations.settings import RetentionSettings
from tasks.declare import periodic

tally = periodic("operations.tally", Queue.JOBS, lambda _: counters.EVERY_SECONDS, counters.advance)
sweep = periodic(
    "operations.retention",
    Queue.JOBS,
    lambda settings: settings.of(RetentionSettings).retention_sweep_seconds,
    retention.sweep,
)
