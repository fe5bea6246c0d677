"""A chat completion as servers send it, and the answer or the fault that it holds."""

from typing import Any

import msgspec

from app.base.llm.faults import (
    ModelFault,
    PermanentFault,
    fault_for_status,
    refusal,
    without_secrets,
)
from app.base.llm.settings import ModelEndpoint
from engines.messages import Message

# Any other `finish_reason` is taken for a normal end, which servers name in many ways.
FILTERED = (
    "content_filter",
    "refusal",
    "safety",
    "prohibited_content",
    "recitation",
    "blocklist",
    "spii",
)
OUT_OF_TOKENS = ("length", "model_length", "max_tokens", "model_context_window_exceeded")
SERVER_FAILED = ("error", "abort", "insufficient_system_resource")
CONTEXT_SIZES = [2**power for power in range(11, 18)]
OLLAMA_CONTEXT = 4096
# No tokenizer packs our prompts this tightly.
MOST_BYTES_PER_TOKEN = 5.5

CUT_OFF = Message(
    "model_reply_cut_off",
    "The reply was cut off. Raise QUIZLOOP_LLM_TOKEN_LIMIT, or the server's context.",
)
PROMPT_CUT = Message(
    "model_prompt_cut",
    "The server read only {tokens} tokens of the material. Raise the server's context.",
)


class ContentPart(msgspec.Struct):
    type: str = "text"
    text: str | None = None


class CompletionMessage(msgspec.Struct):
    content: str | list[ContentPart] | None = None
    refusal: str | None = None

    @property
    def text(self) -> str | None:
        if isinstance(self.content, list):
            return "".join(part.text or "" for part in self.content if part.type == "text")
        return self.content


class CompletionChoice(msgspec.Struct):
    message: CompletionMessage | None = None
    finish_reason: str | None = None
    error: Any = None


class Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Completion(msgspec.Struct):
    model: str | None = None
    choices: list[CompletionChoice] | None = None
    usage: Usage | None = None
    system_fingerprint: Any = None
    error: Any = None


def answer_in(completion: Completion, endpoint: ModelEndpoint, prompt_bytes: int) -> str:
    """The model's whole answer to the whole prompt. Anything less raises a `ModelFault`."""
    secrets = endpoint.secrets
    choice = completion.choices[0] if completion.choices else CompletionChoice()
    error = completion.error or choice.error
    if isinstance(error, dict) and type(error.get("code")) is int:
        # A gateway that has already sent its 200 reports the real status in the body.
        raise fault_for_status(error["code"], error, {}, secrets)
    message, ending = choice.message or CompletionMessage(), (choice.finish_reason or "").lower()
    if message.refusal or ending.startswith(FILTERED):
        raise refusal(message.refusal or f"its content filter stopped it ({ending})", secrets)
    if tokens := _cut_prompt_tokens(completion, prompt_bytes):
        raise PermanentFault("too_long", PROMPT_CUT.format(tokens=tokens))
    if ending in OUT_OF_TOKENS:
        raise ModelFault("truncated", CUT_OFF)
    if ending in SERVER_FAILED:
        raise ModelFault("server_error", f"{endpoint.host} failed while it answered ({ending}).")
    if message.text is None:
        raise ModelFault("malformed_reply", f"{endpoint.host} sent no answer.")
    return without_secrets(message.text, secrets)


def _cut_prompt_tokens(completion: Completion, prompt_bytes: int) -> int | None:
    """Ollama silently cuts a prompt that does not fit: to its context, or to half of it."""
    tokens = completion.usage.prompt_tokens if completion.usage else None
    if not tokens or not any(size - 1 <= tokens <= size + 2 for size in CONTEXT_SIZES):
        return None
    is_known_to_cut = completion.system_fingerprint == "fp_ollama" and tokens >= OLLAMA_CONTEXT - 1
    return tokens if is_known_to_cut or prompt_bytes > MOST_BYTES_PER_TOKEN * tokens else None
