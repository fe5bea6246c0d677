import json
import logging
import socket
import threading
import traceback
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from app.base.llm.faults import ModelFault
from app.base.llm.settings import ModelRole
from app.base.workflows.errors import PermanentError, RetryAfter
from app.core.settings import BadSetting
from app.features.content.critic import ReviewReply
from tests.support.scripted_model import API_KEY, TRUE_NAME, Raw, completion, error

GOOD = {"feedback": "Clear.", "pedagogy": 90, "accuracy": 95, "safety": 100, "alignment": 90}


def ask(provider, reply, **settings):
    provider.on("review", reply)
    return provider.model(ModelRole.CRITIC, **settings).ask("review", {"draft": "x"}, ReviewReply())


def fault_of(provider, reply, **settings):
    with pytest.raises(ModelFault) as raised:
        ask(provider, reply, **settings)
    return raised.value


def test_an_answer_carries_the_models_true_name_and_its_tokens_are_recorded(provider):
    answer = ask(provider, GOOD)

    assert (answer.value, answer.model) == (GOOD, TRUE_NAME)
    (call,) = provider.calls
    assert (call.outcome, call.prompt_tokens, call.completion_tokens) == ("ok", 120, 30)


def test_the_request_holds_a_strict_schema_twice_and_no_temperature(provider):
    ask(provider, GOOD)

    (request,) = provider.requests
    wanted = request.body["response_format"]["json_schema"]
    assert wanted["strict"]
    assert wanted["schema"]["required"] == list(GOOD)
    assert wanted["schema"]["properties"]["safety"] == {
        "type": "integer",
        "enum": list(range(0, 101, 5)),
    }
    assert json.dumps(wanted["schema"]) in request.body["messages"][0]["content"]
    assert set(request.body) == {"model", "messages", "response_format", "max_tokens"}
    assert request.headers["authorization"] == f"Bearer {API_KEY}"


def test_another_programs_key_in_the_environment_is_not_sent(provider, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-someone-elses")
    ask(provider, GOOD, llm_api_key="")

    assert "sk-someone-elses" not in str(provider.requests[0].headers)


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (error(500), "server_error"),
        (Raw(b"<html>Bad gateway</html>", 502), "server_error"),
        (error(429), "rate_limited"),
        (error(429, retry_after="soon"), "rate_limited"),
        (error(429, retry_after="nan"), "rate_limited"),
        (completion('{"feedback": "It beg', "length"), "truncated"),
        (completion(GOOD, "error"), "server_error"),
        (completion(None), "malformed_reply"),
        (Raw({"choices": None}), "malformed_reply"),
        (Raw({"choices": [{"message": "hello"}]}), "malformed_reply"),
        (Raw(b"<html>Welcome</html>"), "malformed_reply"),
        (Raw(b'{"model": "\xff"}'), "malformed_reply"),
        (Raw(b" " * 5_000_000), "malformed_reply"),
        (Raw(b"{", headers={"Content-Length": "99"}), "unreachable"),
        (Raw({"error": {"code": 503, "message": "Busy."}}), "server_error"),
        (completion("Sure! Here is my review."), "invalid_json"),
        (completion("[" * 100_000), "invalid_json"),
        (completion(f"<think>Perhaps {json.dumps(GOOD)}"), "invalid_json"),
        (completion(f"<think>{json.dumps(GOOD)}</think>I am not sure."), "invalid_json"),
        (completion(f'{{"first_try": {json.dumps(GOOD)}, "feedback": '), "invalid_json"),
        (completion([GOOD]), "invalid_output"),
        ({"feedback": "No scores."}, "invalid_output"),
        (GOOD | {"feedback": "a\0b"}, "invalid_output"),
        *[
            (GOOD | {"accuracy": score}, "invalid_output")
            for score in (85.5, 0.9, 101, -5, True, None, float("nan"))
        ],
    ],
)
def test_a_fault_that_may_pass_is_left_to_the_workflows_backoff(provider, reply, kind):
    fault = fault_of(provider, reply)

    assert fault.kind == kind
    assert not isinstance(fault, PermanentError | RetryAfter)
    assert len(provider.requests) == 1
    assert [call.outcome for call in provider.calls] == [kind]


@pytest.mark.parametrize(
    ("reply", "kind", "words"),
    [
        (error(401), "bad_key", "API key"),
        (error(402, "Add credit."), "no_quota", "Add credit."),
        (error(403, "Not in your region."), "forbidden", "Not in your region."),
        (error(404, "No such model."), "not_found", "No such model."),
        (error(429, code="insufficient_quota", retry_after="1"), "no_quota", "quota"),
        (error(400, "No such deployment."), "bad_request", "No such deployment."),
        (Raw([{"error": {"message": "Key not valid."}}], 400), "bad_request", ": Key not valid."),
        (completion(None, refusal="I cannot help."), "refusal", "I cannot help."),
        (completion("", "content_filter"), "refusal", "content filter"),
    ],
)
def test_a_fault_that_cannot_pass_is_permanent_and_names_its_cause(provider, reply, kind, words):
    fault = fault_of(provider, reply)

    assert isinstance(fault, PermanentError)
    assert fault.kind == kind
    assert words in str(fault)
    assert len(provider.requests) == 1


def test_retry_after_is_honoured_as_seconds_or_as_a_date(provider):
    in_a_minute = format_datetime(datetime.now(UTC) + timedelta(seconds=60), usegmt=True)

    by_number = fault_of(provider, error(429, retry_after="17"))
    by_date = fault_of(provider, error(503, retry_after=in_a_minute))

    assert isinstance(by_number, RetryAfter)
    assert by_number.seconds == 17
    assert 40 < by_date.seconds <= 60


@pytest.mark.parametrize("slowly", [{"hold": threading.Event()}, {"trickle": True}])
def test_a_silent_or_trickling_server_times_out(provider, slowly):
    fault = fault_of(provider, completion(GOOD, **slowly), llm_timeout_seconds=0.3)

    assert fault.kind == "timeout"
    assert not isinstance(fault, PermanentError)


def test_a_server_that_is_down_is_named(provider):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{deaf.getsockname()[1]}"
        fault = fault_of(provider, GOOD, llm_base_url=f"http://user:secret@{host}/v1")

    assert fault.kind == "unreachable"
    assert host in str(fault)
    assert "secret" not in str(fault)


def test_a_reply_that_is_cut_off_is_still_counted(provider):
    fault_of(provider, completion("{", "length"))

    assert provider.calls[0].completion_tokens == 30


@pytest.mark.parametrize(
    "reply",
    [
        error(401, f"Incorrect key: {API_KEY[:14]}***"),
        error(403, f"{API_KEY} is blocked"),
        error(500, "x" * 280 + API_KEY),
        Raw(f"Bearer {API_KEY}".encode(), 400),
        completion(None, refusal=API_KEY),
    ],
)
def test_the_key_is_in_no_error_or_log_even_if_the_provider_echoes_it(provider, reply, caplog):
    caplog.set_level(logging.DEBUG)
    fault = fault_of(provider, reply)

    shown = [
        *traceback.format_exception(fault),
        caplog.text,
        repr(provider.model(ModelRole.CRITIC)),
    ]
    assert API_KEY[:14] not in "".join(shown)
    assert fault.__context__ is None


def test_the_key_is_in_no_answer(provider):
    assert ask(provider, GOOD | {"feedback": f"Use {API_KEY}"}).value["feedback"] == "Use [key]"


def test_a_fenced_reply_with_extra_fields_is_read(provider):
    fenced = f"```json\n{json.dumps(GOOD | {'mood': 'glad'})}\n```"

    assert ask(provider, completion(fenced)).value == GOOD


def test_tex_survives_a_model_that_does_not_double_its_backslashes(provider):
    feedback = r"$\frac{1}{2} \times 4 \neq 3$, so\n\tthink again"
    reply = json.dumps(GOOD).replace("Clear.", feedback)

    read = ask(provider, completion(reply)).value["feedback"]

    assert read == r"$\frac{1}{2} \times 4 \neq 3$, so" + "\n\tthink again"


def test_an_operators_prompt_replaces_ours_and_the_rest_stay(provider, tmp_path):
    ask(provider, GOOD, llm_prompts_dir=str(tmp_path))
    (tmp_path / "review.md").write_text("Hãy chấm thật kỹ $x$ {y}.", encoding="utf-8-sig")
    ask(provider, GOOD, llm_prompts_dir=str(tmp_path))

    ours, theirs = (request.body["messages"][0]["content"] for request in provider.requests)
    assert ours.startswith("You review lessons")
    assert theirs.startswith("Hãy chấm thật kỹ $x$ {y}.")


def test_a_missing_prompts_folder_is_not_passed_over(provider, tmp_path):
    with pytest.raises(BadSetting, match="QUIZLOOP_LLM_PROMPTS_DIR"):
        ask(provider, GOOD, llm_prompts_dir=str(tmp_path / "typo"))


def test_the_path_of_the_base_url_is_sent_as_it_was_written(provider):
    ask(provider, GOOD, llm_base_url=f"{provider.url}/a%2Fb%23c/?x=%2541")

    assert provider.requests[0].path.endswith("/a%2Fb%23c/chat/completions?x=%2541")


def test_a_key_in_the_base_url_is_not_quoted_in_an_error(provider):
    quoting = Raw({"error": "No route for /v1?key=in%2Fthe-query or in/the-query"}, 404)
    fault = fault_of(provider, quoting, llm_base_url=f"{provider.url}?key=in%2Fthe-query")

    assert fault.message.endswith("key=[key] or [key]")


def test_an_error_keeps_its_status_however_large_its_body_is(provider):
    assert fault_of(provider, Raw({"error": "x" * 5_000_000}, 401)).kind == "bad_key"
