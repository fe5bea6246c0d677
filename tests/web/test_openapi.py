"""Schemathesis against the OpenAPI document. QUIZLOOP_FUZZ_EXAMPLES makes it look for longer."""

import os
import re

import hypothesis
import pytest
import requests
import schemathesis
from schemathesis.checks import not_a_server_error
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi import checks

from app.base.web.openapi import operations
from tests.web.furnished import furnish

EXAMPLES = int(os.environ.get("QUIZLOOP_FUZZ_EXAMPLES", 4))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.mark.parametrize("database", ["postgres"] if EXAMPLES < 10 else ["sqlite", "postgres"])
def test_no_input_gives_a_500_or_a_reply_outside_its_schema(open_site, receiver):
    ours = furnish(open_site.new_school(), receiver.url)
    document = schemathesis.openapi.from_dict(ours.people["admin"].get("/api/openapi.json"))
    http = requests.Session()
    http.trust_env = False
    faults = {}
    # What destroys comes last, so that the rest meet real rows.
    order = {"GET": 0, "POST": 1, "PUT": 1, "PATCH": 2, "DELETE": 3}
    for method, rule, operation in sorted(operations(open_site.app), key=lambda o: order[o[0]]):
        client = ours.people["admin" if "admin" in operation.roles else operation.roles[0]]
        described = document[re.sub(r"<(\w+)>", r"{\1}", rule.rule)][method]
        faults |= fuzz(described, client, ours.ids_for(rule), http, receiver.url)
    assert not faults, "\n".join(f"{route}: {fault}" for route, fault in faults.items())


def fuzz(described, client, ids, http, receiver_url):
    modes = [described.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

    @hypothesis.given(hypothesis.strategies.one_of(modes), hypothesis.strategies.integers(0, 3))
    @hypothesis.settings(
        max_examples=EXAMPLES,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    def attempt(case, dice):
        if dice < 3:
            case.path_parameters = {name: ids[name] for name in case.path_parameters or ()}
        if isinstance(case.body, dict):
            if isinstance(case.body.get("url"), str):
                case.body["url"] = receiver_url  # The server must call no made-up host.
            case.body.pop("retired", None)
        headers = {"Authorization": f"Bearer {client.token}"}
        try:
            case.call_and_validate(client.school.site.url, http, headers, checks=CHECKS)
        except FailureGroup as failures:
            faults[described.label] = failures.message[:900]

    faults = {}
    attempt()
    return faults


def test_the_docs_page_loads_nothing_from_outside(sqlite_school):
    page = sqlite_school.admin.call("GET", "/api/docs").text
    sources = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert sources
    assert all(sqlite_school.admin.call("GET", source).ok for source in sources)
