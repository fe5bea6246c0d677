"""One request to an OpenAI-compatible endpoint."""

import time
from collections.abc import Iterable
from typing import Any
from urllib.parse import parse_qs, urlsplit

import httpx2
import msgspec

from app.base.llm.completions import Completion
from app.base.llm.faults import ModelFault, fault_for_status, quote
from app.base.llm.settings import AZURE_VERSION, ModelEndpoint

LARGEST_REPLY_BYTES = 4_000_000
CONNECT_SECONDS = 10
PATH = "/chat/completions"
NOT_JSON = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


def complete(endpoint: ModelEndpoint, request: dict[str, Any], timeout: float) -> Completion:
    body = _post(endpoint, request, timeout)
    if isinstance(body, ModelFault):
        raise body
    try:
        return msgspec.json.decode(body, type=Completion)
    except NOT_JSON:
        message = f"{endpoint.host} did not send a chat completion. Check the base URL."
        raise ModelFault("malformed_reply", message) from None


def _post(endpoint: ModelEndpoint, request: dict[str, Any], timeout: float) -> bytes | ModelFault:
    """Send the request. A fault is returned: raising would chain an error that may hold the key."""
    deadline, base = time.monotonic() + timeout, urlsplit(endpoint.base_url)
    # Some providers show the whole address to copy, and others only its beginning.
    url = base._replace(path=base.path.rstrip("/").removesuffix(PATH) + PATH).geturl()
    headers = {"User-Agent": "quizloop", "Accept": "application/json"}
    if key := endpoint.api_key:
        headers["Authorization"] = f"Bearer {key}"
    # Azure's versioned API reads the key from a header of its own, which a redirect would keep.
    if is_azure := AZURE_VERSION in parse_qs(base.query):
        headers["api-key"] = key
    try:
        with httpx2.stream(
            "POST",
            url,
            json=request,
            headers=headers,
            follow_redirects=not is_azure,
            timeout=httpx2.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
        ) as response:
            body = _read(response.iter_bytes(), deadline)
    except (httpx2.TimeoutException, TimeoutError):
        return ModelFault(
            "timeout",
            f"{endpoint.host} took too long (QUIZLOOP_LLM_TIMEOUT_SECONDS is {timeout:g}).",
        )
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError) as error:
        cause = quote(error, endpoint.secrets)
        return ModelFault("unreachable", f"The connection to {endpoint.host} failed: {cause}")
    if not response.is_success:
        document, status = _error_document(body), response.status_code
        return fault_for_status(status, document, response.headers, endpoint.secrets)
    if len(body) > LARGEST_REPLY_BYTES:
        return ModelFault("malformed_reply", "The reply is far too large to be an answer.")
    return body


def _error_document(body: bytes) -> Any:
    """A provider describes an error in JSON. A proxy in front of it uses text or HTML."""
    try:
        return msgspec.json.decode(body)
    except NOT_JSON:
        return body.decode(errors="replace").strip()


def _read(chunks: Iterable[bytes], deadline: float) -> bytes:
    """Read a body by a deadline, and not far past the largest size.

    A timeout covers only one read, and gateways may send padding.
    """
    body = bytearray()
    for chunk in chunks:
        body += chunk
        if time.monotonic() > deadline:
            raise TimeoutError
        if len(body) > LARGEST_REPLY_BYTES:
            break
    return bytes(body)
