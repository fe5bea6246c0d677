"""Production: draft, put through the gate, wait for a person, publish."""

from app.base.workflows.definition import Step, WorkflowType, each
from app.core.queues import Queue
from app.features.content import production, publication, rounds, waiting
from app.features.content.production import GENERATE, PUBLISH, REVIEW, WAIT

PRODUCTION = WorkflowType(
    name=production.WORKFLOW,
    title="AIContentProductionWorkflow",
    id_prefix="wf_content",
    steps=(
        Step(GENERATE, "content.generate", each(rounds.keep_drafts), Queue.MODELS, rounds.write),
        Step(REVIEW, "content.review", each(rounds.keep_reviews), Queue.MODELS, rounds.judge),
        Step(WAIT, "content.wait", each(waiting.ask_for_review)),
        Step(PUBLISH, "content.publish", each(publication.publish)),
    ),
    on_cancel=production.on_cancel,
)

WORKFLOWS = (PRODUCTION,)
