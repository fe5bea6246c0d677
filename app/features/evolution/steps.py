"""Evolution: measure, judge, and propose a new version of each package that needs one."""

from app.base.workflows.definition import Step, WorkflowType, each
from app.core.queues import Queue
from app.features.evolution import sweeps
from app.features.evolution.analytics import measure, save_figures
from app.features.evolution.proposals import EVOLVE, RETRIES, ask_evolver, save_proposal
from app.features.evolution.shortages import find_short_skills
from app.features.evolution.supplying import choose_and_supply

EVOLUTION = WorkflowType(
    name=sweeps.WORKFLOW,
    title="AIContentEvolutionWorkflow",
    id_prefix="wf_evolution",
    steps=(
        Step(
            "Aggregate Learner Telemetry",
            "evolution.aggregate",
            each(save_figures),
            prepare=measure,
        ),
        Step(
            "Evaluate Quality Thresholds",
            "evolution.evaluate",
            each(choose_and_supply),
            prepare=find_short_skills,
        ),
        Step(
            EVOLVE,
            "evolution.evolve",
            each(save_proposal),
            queue=Queue.MODELS,
            prepare=ask_evolver,
            retries=RETRIES,
            backoff=5,
        ),
    ),
)

WORKFLOWS = (EVOLUTION,)
