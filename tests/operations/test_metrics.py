import re
from pathlib import Path

import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from app.base.llm.models import LlmCall
from app.core.clock import new_id, now
from app.operations import counters
from app.pipeline.steps import POST_QUIZ
from tests.support.courses import ladder, picks
from tests.support.faults import refusing
from tests.support.school import Client
from tests.workflows.conftest import Crank

TYPE = POST_QUIZ.name


@pytest.fixture
def site(new_site, database):
    return new_site(database, QUIZLOOP_METRICS_TOKEN="for-prometheus")


def scrape(client):
    reply = client.call("GET", "/metrics")
    assert reply.status_code == 200, reply.text
    return {
        (sample.name.removeprefix("quizloop_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(reply.text)
        for sample in family.samples
    }


def hand_in(site, students):
    school = site.new_school(in_process=True)
    _, pupils = school.open_class(ladder(), students)
    return school, [pupil.hand_in("quiz0", picks(0, "ab")) for pupil in pupils]


def test_the_operator_sees_every_school_an_admin_their_own_and_others_nothing(site):
    (school, _), _ = hand_in(site, 2), hand_in(site, 3)
    counters.advance(site.runtime, now())
    everything, own = scrape(Client(school, "", "for-prometheus")), scrape(school.admin)
    assert (everything["backlog", TYPE], everything["submissions_total",]) == (5, 5)
    assert (own["backlog", TYPE], own["submissions_total",]) == (2, 2)
    for token in ("", "for-promethéus"):
        Client(school, "", token).refused(401, "GET", "/metrics")
    school.users("teacher")[0].refused(403, "GET", "/metrics")


def test_they_follow_a_cohort_with_a_retry_and_a_failure(site):
    school, accepted = hand_in(site, 4)
    before = scrape(school.admin)
    assert before["oldest_waiting_seconds", TYPE] > 0
    assert before["workflows", "pending", TYPE] == 4

    crank = Crank(site)
    with refusing(site, "evd_evidence", [accepted[0]["submission_id"]]):
        ticket = crank.run(crank.claim(), 0, 1, retries=0)
    with refusing(site, "evd_diagnoses", [accepted[1]["submission_id"]]):
        crank.finish(ticket, start=2)

    after = scrape(school.admin)
    assert (after["workflow_failures_total",], after["step_retries_total",]) == (1, 1)
    assert (after["workflows", "failed", TYPE], after["backlog", TYPE]) == (1, 1)
    assert after["cohort_size", "1", TYPE] == 4
    assert all(after["step_seconds", "0.5", step.name, TYPE] > 0 for step in POST_QUIZ.steps)
    assert ("cohort_size", "1", TYPE) not in scrape(site.new_school(in_process=True).admin)

    rules = yaml.safe_load((Path(__file__).parents[2] / "deploy/alerts.yml").read_text())
    watched = set(re.findall(r"quizloop_(\w+)", str(rules)))
    assert len(watched) > 5
    assert watched <= {name for name, *_ in after}


def test_a_counter_counts_each_row_once_and_outlives_it(site):
    school, _ = hand_in(site, 2)
    for _ in range(2):
        counters.advance(site.runtime, now())
    site.sql("DELETE FROM lrn_submissions")
    _, [late] = school.open_class(id="another")
    late.hand_in("quiz0", picks(0, "a"))
    assert scrape(school.admin)["submissions_total",] == 3
    counters.advance(site.runtime, now())
    assert scrape(school.admin)["submissions_total",] == 3


def test_model_tokens_are_summed_by_model(site):
    school = site.new_school(in_process=True)
    call = {"workflow_id": "wf", "role": "author", "prompt": "p", "model": "small", "seconds": 1}
    for outcome, tokens in (("ok", 70), ("timeout", None), ("ok", 30)):
        counters.advance(site.runtime, now())
        with school.writing() as db:
            db.add(LlmCall(id=new_id("llm"), outcome=outcome, prompt_tokens=tokens, **call))
    metrics = scrape(school.admin)
    assert metrics["model_prompt_tokens_total", "small"] == 100
    assert metrics["model_calls_total", "small", "timeout"] == 1
