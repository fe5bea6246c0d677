"""Ask a model for one validated JSON document."""

import json
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from marshmallow import Schema

from app.base.llm.completions import Completion, Usage, answer_in
from app.base.llm.dialect import Dialect, Question, is_about_size
from app.base.llm.faults import ModelFault, PermanentFault, Rejected, quote
from app.base.llm.prompting import instructions
from app.base.llm.replies import read_reply, strict_json_schema
from app.base.llm.settings import LlmSettings, ModelEndpoint, ModelRole
from app.base.llm.transport import complete
from engines.messages import Message

LARGEST_TOKEN_COUNT = 10**9
MOST_REJECTIONS = 8
TOO_LONG = Message("model_prompt_too_long", "The material is too long for this model. {reason}")


@dataclass(frozen=True)
class CallRecord:
    """What one call cost. A failed one is paid for too."""

    role: ModelRole
    prompt: str
    model: str
    outcome: str
    """`ok`, or the kind of fault."""
    prompt_tokens: int | None
    completion_tokens: int | None
    seconds: float


@dataclass(frozen=True)
class ModelAnswer:
    value: Any
    model: str
    """As the server names it, which is often more exact than the name that was asked for."""
    text: str


@dataclass(frozen=True)
class Model:
    role: ModelRole
    endpoint: ModelEndpoint
    settings: LlmSettings
    record: Callable[[CallRecord], None]
    # Runs before each call, and raises to prevent it.
    admit: Callable[[], None] = lambda: None
    # What has been learnt of each endpoint. Models that share this learn from each other.
    dialects: dict[ModelEndpoint, Dialect] = field(default_factory=dict)

    def ask(self, prompt: str, material: Mapping[str, Any], reply: Schema) -> ModelAnswer:
        """One attempt, which raises a `ModelFault` if it fails. Retrying is the workflow's job."""
        question = Question(
            prompt,
            instructions(prompt, self.settings.llm_prompts_dir),
            json.dumps(material, ensure_ascii=False),
            strict_json_schema(reply),
            self.settings.llm_token_limit,
        )
        try:
            return self._negotiate(question, reply)
        except ModelFault as fault:
            if fault.kind == "truncated":
                # The limit may have been lowered for one long prompt, and be too low for others.
                self.dialects[self.endpoint] = self.dialect.without_sizes()
            raise

    @property
    def dialect(self) -> Dialect:
        return self.dialects.get(self.endpoint, Dialect())

    def _negotiate(self, question: Question, reply: Schema) -> ModelAnswer:
        """Call, and call again in another form for as long as the server rejects the form."""
        for _ in range(MOST_REJECTIONS):
            dialect = self.dialect
            try:
                return self._call(question, dialect, reply)
            except Rejected as fault:
                rejection = fault
            if not (adapted := dialect.after_rejection(question, rejection.complaint)):
                break
            self.dialects[self.endpoint] = adapted
        # Nothing helped, so what was learnt may be wrong.
        self.dialects.pop(self.endpoint, None)
        if is_about_size(rejection.complaint):
            raise PermanentFault("too_long", TOO_LONG.format(reason=rejection.said))
        raise rejection

    def _call(self, question: Question, dialect: Dialect, reply: Schema) -> ModelAnswer:
        request = {"model": self.endpoint.model, **dialect.request(question)}
        self.admit()
        began, completion = time.monotonic(), Completion()
        try:
            completion = complete(self.endpoint, request, self.settings.llm_timeout_seconds)
            text = answer_in(completion, self.endpoint, question.size)
            value = read_reply(text, reply)
        except ModelFault as fault:
            self.record(self._record(question.name, completion, fault.kind, began))
            raise
        self.record(call := self._record(question.name, completion, "ok", began))
        return ModelAnswer(value, call.model, text)

    def _record(
        self, prompt: str, completion: Completion, outcome: str, began: float
    ) -> CallRecord:
        usage = completion.usage or Usage()
        return CallRecord(
            role=self.role,
            prompt=prompt,
            model=quote(completion.model or self.endpoint.model, self.endpoint.secrets),
            outcome=outcome,
            prompt_tokens=_plausible(usage.prompt_tokens),
            completion_tokens=_plausible(usage.completion_tokens),
            seconds=time.monotonic() - began,
        )


def _plausible(tokens: int | None) -> int | None:
    return tokens if tokens is not None and 0 <= tokens <= LARGEST_TOKEN_COUNT else None
