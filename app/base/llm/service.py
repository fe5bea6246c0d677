"""Models as a workflow uses them."""

from dataclasses import asdict

from sqlalchemy import func, select

from app.base.llm.client import CallRecord, Model
from app.base.llm.dialect import Dialect
from app.base.llm.models import LlmCall
from app.base.llm.settings import LlmSettings, ModelEndpoint, ModelRole
from app.base.workflows.definition import Run
from app.core.clock import new_id
from app.core.runtime import Db, Runtime, per_runtime


@per_runtime
def _dialects(_: Runtime) -> dict[ModelEndpoint, Dialect]:
    return {}


def model_for(runtime: Runtime, run: Run, role: ModelRole) -> Model | None:
    """The model for a step's `prepare`. Each call is recorded at once, as the step may fail."""

    def record(call: CallRecord) -> None:
        with runtime.writing(run.organization_id) as db:
            db.add(LlmCall(id=new_id("llm"), workflow_id=run.id, **asdict(call)))

    settings = runtime.settings.of(LlmSettings)
    endpoint = settings.endpoint(role)
    return (
        Model(role, endpoint, settings, record, dialects=_dialects(runtime)) if endpoint else None
    )


def tokens_used(db: Db, workflow_id: str) -> int:
    total = func.sum(LlmCall.prompt_tokens), func.sum(LlmCall.completion_tokens)
    sums = db.execute(select(*total).where(LlmCall.workflow_id == workflow_id)).one()
    return sum(tokens or 0 for tokens in sums)
