"""The tasks that find weak lessons in learners' telemetry and propose better ones."""

from app.core.queues import Queue
from app.features.evolution import proposals, sweeps
from app.features.evolution.settings import EvolutionSettings
from tasks.declare import periodic, step_task

aggregate = step_task("evolution.aggregate", retries=3, backoff=2)
evaluate = step_task("evolution.evaluate", retries=3, backoff=2)
evolve = step_task("evolution.evolve", retries=proposals.RETRIES, backoff=5)

start_due_sweeps = periodic(
    "evolution.start_due_sweeps",
    Queue.JOBS,
    lambda settings: settings.of(EvolutionSettings).sweep_check_seconds,
    sweeps.start_due_sweeps,
)
