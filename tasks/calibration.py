"""The two tasks of a `model_update`, and the beats that start one for a course that needs it."""

from app.base.workflows.settings import WorkflowSettings
from app.core.queues import Queue
from app.core.settings import Settings
from app.learners.settings import CalibrationSettings
from app.learners.updates import calibrate_what_is_due, replay_what_is_outdated
from tasks.declare import periodic, step_task

LONGEST_TICK_SECONDS = 300


def _tick(settings: Settings) -> float:
    return min(settings.of(CalibrationSettings).calibration_interval_seconds, LONGEST_TICK_SECONDS)


learn = step_task("calibration.learn", retries=3, backoff=2)
replay = step_task("calibration.replay", retries=3, backoff=2, timeout=60)
start_due = periodic("calibration.start_due", Queue.JOBS, _tick, calibrate_what_is_due)
replay_outdated = periodic(
    "calibration.replay_outdated",
    Queue.JOBS,
    lambda settings: settings.of(WorkflowSettings).reconcile_seconds,
    replay_what_is_outdated,
)
