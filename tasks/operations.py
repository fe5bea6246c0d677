"""Housekeeping."""

from app.core.queues import Queue
from app.operations import retention, tallies
from app.operations.settings import RetentionSettings
from tasks.declare import periodic

tally = periodic("operations.tally", Queue.JOBS, lambda _: tallies.EVERY_SECONDS, tallies.advance)
sweep = periodic(
    "operations.retention",
    Queue.JOBS,
    lambda settings: settings.of(RetentionSettings).retention_sweep_seconds,
    retention.sweep,
)
