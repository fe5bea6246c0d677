"""Production: draft, put through the gate, wait for a person, publish."""

from functools import partial

from app.base.workflows.definition import Step, WorkflowType, each
from app.core.queues import Queue
from app.features.content import production, publication, rounds, waiting
from app.features.content.production import GENERATE, PUBLISH, REVIEW, WAIT

_model_step = partial(Step, queue=Queue.MODELS, retries=2)

PRODUCTION = WorkflowType(
    name=production.WORKFLOW,
    title="AIContentProductionWorkflow",
    id_prefix="wf_content",
    steps=(
        _model_step(
            GENERATE, "content.generate", each(rounds.save_drafts), prepare=rounds.write, backoff=5
        ),
        _model_step(REVIEW, "content.review", each(rounds.save_reviews), prepare=rounds.judge),
        Step(WAIT, "content.wait", each(waiting.ask_for_review)),
        Step(PUBLISH, "content.publish", each(publication.publish)),
    ),
    on_cancel=production.on_cancel,
)

WORKFLOWS = (PRODUCTION,)
