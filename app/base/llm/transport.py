"""One request to an OpenAI-compatible endpoint."""

import time
from collections.abc import Iterable
from typing import Any

import msgspec

from app.base.llm.faults import ModelFault, fault_for_status, quote
from app.base.llm.settings import ModelEndpoint

LARGEST_REPLY_BYTES = 4_000_000
CONNECT_SECONDS = 10


class CompletionMessage(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None


class CompletionChoice(msgspec.Struct):
    message: CompletionMessage | None = None
    finish_reason: str | None = None


class Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Completion(msgspec.Struct):
    """A validated reply. The SDK's own type accepts whatever a server sends."""

    model: str | None = None
    choices: list[CompletionChoice] | None = None
    usage: Usage | None = None
    error: Any = None


def complete(endpoint: ModelEndpoint, request: dict[str, Any], timeout: float) -> Completion:
    body = _post(endpoint, request, timeout)
    if isinstance(body, ModelFault):
        raise body
    try:
        return msgspec.json.decode(body, type=Completion)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        message = f"{endpoint.host} did not send a chat completion. Check the base URL."
        raise ModelFault("malformed_reply", message) from None


def _post(endpoint: ModelEndpoint, request: dict[str, Any], timeout: float) -> bytes | ModelFault:
    """Send the request. A fault is returned: raising would chain an error that may hold the key."""
    # The SDK takes over a second to import, and most processes never call a model.
    import httpx2
    import openai

    deadline = time.monotonic() + timeout
    try:
        with (
            openai.OpenAI(
                base_url=endpoint.base_url,
                # Given none, the SDK would send whatever OPENAI_API_KEY holds.
                api_key=endpoint.api_key or "none",
                max_retries=0,
                timeout=openai.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
            ) as client,
            client.chat.completions.with_streaming_response.create(**request) as response,
        ):
            return _read(response.iter_bytes(), deadline)
    except openai.APIStatusError as error:
        retry_after = error.response.headers.get("retry-after")
        return fault_for_status(error.status_code, error.body, retry_after, endpoint.api_key)
    except (openai.APITimeoutError, httpx2.TimeoutException, TimeoutError):
        return ModelFault(
            "timeout",
            f"{endpoint.host} took too long (QUIZLOOP_LLM_TIMEOUT_SECONDS is {timeout:g}).",
        )
    except (openai.APIConnectionError, httpx2.HTTPError) as error:
        cause = quote(error.__cause__ or error, endpoint.api_key)
        return ModelFault("unreachable", f"The connection to {endpoint.host} failed: {cause}")


def _read(chunks: Iterable[bytes], deadline: float) -> bytes | ModelFault:
    """Read a body by a deadline. The SDK times only each read, and gateways may send padding."""
    body = bytearray()
    for chunk in chunks:
        body += chunk
        if time.monotonic() > deadline:
            raise TimeoutError
        if len(body) > LARGEST_REPLY_BYTES:
            return ModelFault("malformed_reply", "The reply is far too large to be an answer.")
    return bytes(body)
