"""Each provider's habits, on a server that has only its URL, model and key as settings."""

import json

import pytest

from app.base.llm.faults import ModelFault
from app.base.llm.settings import ModelRole
from app.base.workflows.errors import PermanentError
from app.features.content.critic import ReviewReply
from tests.llm.test_client import GOOD, ask, fault_of
from tests.support.scripted_model import API_KEY, Raw, completion, error

JSON = json.dumps(GOOD)


def openai_reasoning(request):
    """OpenAI's API reference, Create chat completion: reasoning models refuse `max_tokens`."""
    if "max_tokens" in request.body:
        said = (
            "Unsupported parameter: 'max_tokens' is not supported with this model. "
            "Use 'max_completion_tokens' instead."
        )
        return error(400, said, "unsupported_parameter")
    return None


def openai_short_replies(request):
    """OpenAI's model pages give each model's "max output tokens"."""
    if request.limit > 4096:
        said = f"max_tokens is too large: {request.limit}. This model supports at most 4096."
        return error(400, said)
    return None


def deepseek(request):
    """api-docs.deepseek.com/api/create-chat-completion; the words are from llm-exe/llm-exe#662."""
    if request.format == "json_schema":
        return error(400, "This response_format type is unavailable now", "invalid_request_error")
    assert request.format == "json_object"
    assert "JSON" in request.body["messages"][0]["content"]
    return None


def ollama(request):
    """docs/api/openai-compatibility.mdx in ollama/ollama lists only `max_tokens`."""
    if "max_tokens" not in request.body:
        return completion("It goes on and on", "length")
    return None


def mistral(request):
    """Its 422 for a field that it does not know, as in editor-code-assistant/eca#231."""
    for name in request.body.keys() - {"model", "messages", "response_format", "max_tokens"}:
        problem = {"type": "extra_forbidden", "loc": ["body", name]}
        return Raw({"object": "error", "message": {"detail": [problem]}}, 422)
    return None


def groq(request):
    """console.groq.com/docs/structured-outputs; the 413 is from continuedev/continue#10218."""
    if request.format == "json_schema":
        return error(400, "This model does not support response format `json_schema`.")
    if (total := request.prompt_tokens + request.limit) > 6000:
        said = f"Request too large on tokens per minute (TPM): Limit 6000, Requested {total}"
        return error(413, said, "rate_limit_exceeded")
    return None


def groq_free_plan(request):
    """Its limit on output tokens a minute is a 429 that no wait ends, if a call asks for more."""
    if request.limit > 4000:
        said = (
            "Request too large for model `m` on output tokens per minute (OTPM): Limit 4000, "
            f"Requested {request.limit}. Reduce max_tokens and try again."
        )
        return error(429, said, "rate_limit_exceeded")
    return None


def vllm(request):
    """vLLM's check of a request against `--max-model-len`, in the words of its server's log."""
    if request.prompt_tokens + request.limit > 4096:
        said = (
            f"'max_tokens' or 'max_completion_tokens' is too large: {request.limit}. This model's "
            f"maximum context length is 4096 tokens and your request has {request.prompt_tokens} "
            "input tokens."
        )
        return Raw({"object": "error", "message": said, "code": 400}, 400)
    return None


def together(request):
    """Together's error for a full context, as LiteLLM's mapping of its errors quotes it."""
    if request.prompt_tokens + request.limit > 8193:
        said = (
            "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 8193. Given: "
            f"{request.prompt_tokens} `inputs` tokens and {request.limit} `max_new_tokens`"
        )
        return Raw({"error": said}, 422)
    return None


def no_json_mode_or_system_role(request):
    """Gemma, behind Gemini's API, has neither."""
    if request.format:
        return Raw([{"error": {"code": 400, "message": "JSON mode is not enabled"}}], 400)
    if request.body["messages"][0]["role"] == "system":
        said = "Developer instruction is not enabled"
        return Raw([{"error": {"code": 400, "message": said}}], 400)
    return None


def openrouter(request):
    """openrouter.ai/docs/api/reference/errors-and-debugging: an error may come in a 200."""
    if request.format == "json_schema":
        raw = {"raw": "response_format json_schema is not supported", "provider_name": "Other"}
        return Raw({"error": {"code": 400, "message": "Provider returned error", "metadata": raw}})
    return None


@pytest.mark.parametrize(
    ("habit", "rejections"),
    [
        (openai_reasoning, 1),
        (openai_short_replies, 1),
        (deepseek, 1),
        (ollama, 0),
        (mistral, 0),
        (groq, 2),
        (groq_free_plan, 1),
        (vllm, 1),
        (together, 1),
        (no_json_mode_or_system_role, 3),
        (openrouter, 1),
    ],
)
def test_what_a_server_accepts_is_learnt_once(provider, habit, rejections):
    provider.habit = habit
    provider.on("review", GOOD)
    model = provider.model(ModelRole.CRITIC)

    for words in (10, 1000, 100):
        assert model.ask("review", {"draft": "word " * words}, ReviewReply()).value == GOOD

    assert [call.outcome for call in provider.calls] == ["bad_request"] * rejections + ["ok"] * 3
    assert min(request.limit for request in provider.requests) > 2000


def llama_cpp(request):
    """llama-server's `exceed_context_size_error`, for a prompt that is too long by itself."""
    if (tokens := request.prompt_tokens) > 4096:
        said = f"request ({tokens} tokens) exceeds the available context size (4096 tokens)"
        return Raw({"error": {"message": said, "type": "exceed_context_size_error"}}, 400)
    return None


def gives_no_figures(request):
    if request.prompt_tokens > 4096:
        return error(400, "Reduce the length of the messages.", "context_length_exceeded")
    return None


def ollama_cuts_the_prompt(request):
    """Its context cannot be set through this API, and it says nothing: ollama/ollama#2722."""
    reply = completion(GOOD)
    reply.body["usage"]["prompt_tokens"] = min(request.prompt_tokens, 4096)
    reply.body["system_fingerprint"] = "fp_ollama"
    return reply


def ollama_halves_the_prompt(request):
    """Newer releases keep room for the reply, and log "truncating input prompt" with limit=2050."""
    reply = ollama_cuts_the_prompt(request)
    if request.prompt_tokens > 4096:
        reply.body["usage"]["prompt_tokens"] = 2050
    return reply


@pytest.mark.parametrize(
    "habit", [llama_cpp, gives_no_figures, ollama_cuts_the_prompt, ollama_halves_the_prompt]
)
def test_material_that_does_not_fit_fails_and_leaves_other_calls_their_room(provider, habit):
    provider.habit = habit
    provider.on("review", GOOD)
    model = provider.model(ModelRole.CRITIC)

    with pytest.raises(PermanentError) as raised:
        model.ask("review", {"draft": "word " * 3500}, ReviewReply())

    assert raised.value.kind == "too_long"
    assert model.ask("review", {"draft": "short"}, ReviewReply()).value == GOOD
    assert provider.requests[-1].limit == 8000


def test_a_server_that_rejects_every_form_is_not_asked_for_ever(provider):
    fault = fault_of(provider, error(400, "Bad response_format."))

    assert fault.kind == "bad_request"
    assert [request.format for request in provider.requests] == ["json_schema", "json_object", None]


def in_parts():
    """docs/models/thinkchunk.md in mistralai/client-python."""
    reply = completion(None)
    reply.body["choices"][0]["message"]["content"] = [
        {"type": "thinking", "thinking": [{"type": "text", "text": '{"accuracy": 5}'}]},
        {"type": "text", "text": JSON[:9]},
        {"type": "text", "text": JSON[9:]},
    ]
    return reply


@pytest.mark.parametrize(
    "reply",
    [
        # `FinishReason` in togethercomputer/together-python.
        completion(GOOD, "eos"),
        completion(GOOD, None),
        in_parts(),
        # Reasoning models, on a server that does not split their reasoning off.
        completion(f"<think>Perhaps {json.dumps(GOOD | {'accuracy': 5})}?</think>\n{JSON}"),
        completion(f'So {{"a": is wrong.</think>```json\n{JSON}\n```'),
        # platform.claude.com/docs/en/api/openai-sdk: `response_format` is ignored.
        completion(f"Here is my review of $\\frac{{1}}{{2}}$:\n\n{JSON}\n\nI hope {{it}} helps."),
        completion(f'The schema has {{"type": "object"}}, so:\n```json\n{JSON}\n```'),
    ],
)
def test_an_answer_is_found_in_any_wrapping_and_paid_for_once(provider, reply):
    assert ask(provider, reply).value == GOOD
    assert len(provider.requests) == 1


def test_tex_that_is_no_json_escape_is_read_when_no_schema_is_enforced(provider):
    reply = completion(JSON.replace("Clear.", r"$\sqrt{2} \cdot \\pi$ \u00e0"))

    assert ask(provider, reply).value["feedback"] == r"$\sqrt{2} \cdot \pi$ à"


def test_groqs_400_for_an_answer_that_is_not_json_is_retried_in_the_same_form(provider):
    said = "Generated JSON does not match the expected schema."
    fault = fault_of(provider, error(400, said, "json_validate_failed"))

    assert (fault.kind, type(fault), len(provider.requests)) == ("invalid_json", ModelFault, 1)


def test_geminis_wait_is_read_from_the_body(provider):
    """`RetryInfo`, of Google's error model (google/rpc/error_details.proto)."""
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "41.5s"}]
    body = {"error": {"code": 429, "status": "RESOURCE_EXHAUSTED", "details": details}}

    assert fault_of(provider, Raw([body], 429)).seconds == 41.5
    assert fault_of(provider, error(429, retry_after_ms="2500")).seconds == 2.5
    assert fault_of(provider, error(429, "Please retry after 20 seconds.")).seconds == 20


@pytest.mark.parametrize(("period", "kind"), [("Minute", "rate_limited"), ("Day", "no_quota")])
def test_geminis_daily_quota_is_named_although_it_asks_for_a_short_wait(provider, period, kind):
    """ai.google.dev/gemini-api/docs/rate-limits: a daily quota starts again at midnight."""
    violation = {"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier"}
    details = [{"violations": [violation]}, {"retryDelay": "22s"}]
    body = {"error": {"code": 429, "message": "Please retry in 22s.", "details": details}}

    assert fault_of(provider, Raw([body], 429)).kind == kind


def test_deepseeks_blank_answer_is_retried(provider):
    """api-docs.deepseek.com/guides/json_mode: what is not JSON is replaced by spaces."""
    fault = fault_of(provider, completion("    "))

    assert (fault.kind, type(fault)) == ("invalid_json", ModelFault)


REFUSALS = [
    # Gemini adds its own reason, and sends no message.
    Raw({"choices": [{"index": 0, "finish_reason": "content_filter: PROHIBITED_CONTENT"}]}),
    # learn.microsoft.com/azure/ai-services/openai/concepts/content-filter
    error(400, "The response was filtered", "content_filter"),
    # openrouter.ai/docs/errors, "Moderation Errors"
    Raw({"error": {"code": 403, "metadata": {"reasons": ["x"], "flagged_input": "y"}}}, 403),
]


@pytest.mark.parametrize("reply", [*REFUSALS, completion(None, "SAFETY"), completion("", "SPII")])
def test_a_content_filter_is_a_refusal_in_any_form(provider, reply):
    assert fault_of(provider, reply).kind == "refusal"
    assert len(provider.requests) == 1


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_azures_address_keeps_its_query_and_its_key_has_its_own_header(provider, ending):
    """Azure OpenAI's REST API reference: `api-version`, and the `api-key` header."""
    ask(provider, GOOD, llm_base_url=f"{provider.url}/deployments/d{ending}?api-version=2024-10-21")

    (request,) = provider.requests
    assert request.path == "/v1/deployments/d/chat/completions?api-version=2024-10-21"
    assert request.headers["api-key"] == API_KEY


def test_azures_header_does_not_follow_a_redirect(provider):
    moved = Raw(b"", 307, {"Location": f"{provider.url}/elsewhere"})

    fault_of(provider, moved, llm_base_url=f"{provider.url}?api-version=1")

    assert len(provider.requests) == 1
