"""Models as a workflow uses them: within the daily limit, and with each call recorded."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from marshmallow import Schema
from sqlalchemy import func, select

from app.base.llm import quota
from app.base.llm.client import CallRecord, Model, ModelAnswer
from app.base.llm.dialect import Dialect
from app.base.llm.models import LlmCall
from app.base.llm.replies import read_reply
from app.base.llm.settings import LlmSettings, ModelEndpoint, ModelRole
from app.base.workflows.definition import SAVED, Run
from app.base.workflows.errors import WaitForQuota
from app.core.clock import new_id
from app.core.runtime import Db, Runtime, per_runtime


@dataclass(frozen=True)
class StepModel(Model):
    """A step may meet the limit between two calls. It then does not pay for the first again."""

    # The text and the model's name of each answer that this step has had, by its question's hash.
    answers: dict[str, list[str]] = field(default_factory=dict)

    def ask(self, prompt: str, material: Mapping[str, Any], reply: Schema) -> ModelAnswer:
        key = hashlib.sha256(json.dumps([prompt, material]).encode()).hexdigest()
        if key in self.answers:
            text, name = self.answers[key]
            return ModelAnswer(read_reply(text, reply), name, text)
        answer = super().ask(prompt, material, reply)
        self.answers[key] = [answer.text, answer.model]
        return answer


def model_for(runtime: Runtime, run: Run, role: ModelRole) -> Model | None:
    """The model for a step's `prepare`. Each call is recorded at once, as the step may fail."""
    answers = dict(run.context.get(SAVED, {}))

    def admit() -> None:
        with runtime.writing(run.organization_id) as db:
            if not quota.take_call(db):
                raise WaitForQuota(quota.LIMIT_REACHED, saved=answers)

    def record(call: CallRecord) -> None:
        with runtime.writing(run.organization_id) as db:
            db.add(LlmCall(id=new_id("llm"), workflow_id=run.id, **asdict(call)))

    settings = runtime.settings.of(LlmSettings)
    if not (endpoint := settings.endpoint(role)):
        return None
    return StepModel(role, endpoint, settings, record, admit, _dialects(runtime), answers)


def tokens_used(db: Db, workflow_id: str) -> int:
    total = func.sum(LlmCall.prompt_tokens), func.sum(LlmCall.completion_tokens)
    sums = db.execute(select(*total).where(LlmCall.workflow_id == workflow_id)).one()
    return sum(tokens or 0 for tokens in sums)


@per_runtime
def _dialects(_: Runtime) -> dict[ModelEndpoint, Dialect]:
    """Kept in the process only, so that a restart notices a server that has been upgraded."""
    return {}
