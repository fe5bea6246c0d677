import json
import logging
import sys

import pytest

from app.core.logs import JsonLines, add_log_context, log_context


def line(message, *arguments, **fields):
    record = logging.makeLogRecord(
        {"msg": message, "args": arguments, "levelname": "INFO"} | fields
    )
    return JsonLines().format(record)


def test_a_line_carries_its_subject_and_only_while_that_lasts():
    with log_context(request_id="req_1"):
        add_log_context(workflow_id="wf_1")
        inside = json.loads(line("Hello", status=202))
    assert {"request_id": "req_1", "workflow_id": "wf_1", "status": 202}.items() < inside.items()
    assert "request_id" not in json.loads(line("Hello"))


def test_any_text_stays_on_one_line():
    written = line("%s", 'Điểm\n{"level": "error"}\ud800', odd=object())
    assert "\n" not in written
    assert json.loads(written)["message"] == 'Điểm\n{"level": "error"}?'


@pytest.mark.parametrize(
    "quoted",
    [
        "Authorization: Bearer SECRET",
        "ql_SECRET" + "x" * 26,
        "whsec_SECRET+/=",
        "GET '/login/link/SECRET'",
        "redis://:SECRET@127.0.0.1/0",
        "postgresql://quizloop:a@SECRET@127.0.0.1/quizloop",
    ],
)
def test_a_secret_that_an_error_quotes_is_hidden(quoted):
    try:
        raise ValueError(quoted)
    except ValueError:
        written = line(quoted, exc_info=sys.exc_info())
    assert ("SECRET" in written, written.count("[hidden]")) == (False, 2)
