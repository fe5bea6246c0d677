"""One request to an OpenAI-compatible endpoint."""

import time
from collections.abc import Iterable
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import msgspec

from app.base.llm.completions import Completion
from app.base.llm.faults import ModelFault, fault_for_status, quote
from app.base.llm.settings import ModelEndpoint

LARGEST_REPLY_BYTES = 4_000_000
CONNECT_SECONDS = 10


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
    url = urlsplit(endpoint.base_url)
    query = dict(parse_qsl(url.query))
    # Some providers show the whole address to copy, and the SDK adds this ending itself.
    path = url.path.rstrip("/").removesuffix("/chat/completions")
    # Azure's versioned API reads the key from a header of its own, which a redirect would keep.
    headers = {"api-key": endpoint.api_key} if "api-version" in query else {}
    try:
        with (
            openai.OpenAI(
                base_url=url._replace(path=path, query="", fragment="").geturl(),
                default_query=query,
                default_headers=headers,
                http_client=openai.DefaultHttpxClient(follow_redirects=not headers),
                # Given none, the SDK would send whatever OPENAI_API_KEY holds.
                api_key=endpoint.api_key or "none",
                max_retries=0,
                timeout=openai.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
            ) as client,
            client.chat.completions.with_streaming_response.create(**request) as response,
        ):
            return _read(response.iter_bytes(), deadline)
    except openai.APIStatusError as error:
        return fault_for_status(
            error.status_code, error.body, error.response.headers, endpoint.api_key
        )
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
