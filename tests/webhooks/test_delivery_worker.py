"""The courier is called by hand here, so that each attempt can be looked at."""

from contextlib import closing, suppress
from datetime import datetime, timedelta

import pytest
from standardwebhooks import WebhookVerificationError

from app.base.webhooks import delivery_worker
from app.base.webhooks.outbox import emit
from app.core.clock import now
from app.core.runtime import Runtime
from tests.support.courses import ladder, picks
from tests.support.faults import refusing
from tests.support.receiver import DRIP
from tests.support.site import Site
from tests.support.statements import statements
from tests.workflows.conftest import Crank

PUBLISHED = {
    "workflow_id": "workflow",
    "course_id": "Phân số",
    "knowledge_package_id": "package",
    "activities": [],
    "retired_activities": [],
}


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def site(request, tmp_path_factory):
    url = request.getfixturevalue("migrated_postgres")() if request.param == "postgres" else ""
    settings = {
        "QUIZLOOP_WEBHOOK_PRIVATE_HOSTS": "127.0.0.1",
        "QUIZLOOP_WEBHOOK_ATTEMPTS": 3,
        "QUIZLOOP_WEBHOOK_TIMEOUT_SECONDS": 2,
    }
    with closing(Site(tmp_path_factory.mktemp("site"), DATABASE_URL=url, **settings)) as site:
        yield site


@pytest.fixture
def school(site):
    return site.new_school(in_process=True)


def happen(school, times=1, event="content.published"):
    with school.writing() as db:
        emit(db, event, (PUBLISHED | {"version": n} for n in range(times)))


def run_worker(school, hook, runtime=None):
    """Returns the webhook's deliveries afterwards."""
    delivery_worker.deliver(runtime or school.site.runtime, school.id, hook.rpartition("/")[2])
    return school.admin.get(f"{hook}/deliveries")["items"]


def let_time_pass(school):
    past = "'2000-01-01 00:00:00'"
    school.site.sql(f"UPDATE ops_webhook_deliveries SET due_at = {past} WHERE status = 'pending'")
    school.site.sql(f"UPDATE ops_webhook_endpoints SET free_at = {past}")


def test_an_event_costs_one_statement_unheard_and_one_more_for_any_number_heard(
    school, new_receiver
):
    def sent():
        with statements(school.site) as seen:
            happen(school, 200)
        return [sql.split()[0] for sql in seen if not sql.startswith("BEGIN")]

    assert sent() == ["SELECT"]
    new_receiver().subscribe(school)
    new_receiver().subscribe(school)
    assert sent() == ["SELECT", "INSERT"]
    assert school.count("ops_webhook_deliveries") == 400


def test_only_committed_events_of_its_own_school_and_choice_reach_a_receiver(school, new_receiver):
    receiver = new_receiver()
    hook = receiver.subscribe(school, events=["content.published"])
    happen(school.site.new_school())
    happen(school, event="review.requested")
    with suppress(ZeroDivisionError), school.writing() as db:
        emit(db, "content.published", [PUBLISHED | {"version": -1}])
        raise ZeroDivisionError
    happen(school, 2)

    assert [delivery["status"] for delivery in run_worker(school, hook)] == ["delivered"] * 2
    run_worker(school, hook)
    heard = sorted((m["data"]["version"], m["data"]["course_id"]) for m in receiver.messages())
    assert heard == [(0, "Phân số"), (1, "Phân số")]


def test_a_refused_call_is_retried_with_backoff_then_fails_and_can_be_resent(school, new_receiver):
    receiver = new_receiver(500)
    hook = receiver.subscribe(school)
    happen(school)
    for attempts, wait in ((1, 5), (2, 20)):
        began = now()
        run_worker(school, hook)
        [delivery] = run_worker(school, hook)
        assert (delivery["attempts"], delivery["response_status"]) == (attempts, 500)
        failed_at = datetime.fromisoformat(delivery["due_at"]) - timedelta(seconds=wait)
        assert began < failed_at < now()
        let_time_pass(school)
    assert run_worker(school, hook)[0]["status"] == "failed"

    receiver.status = 204
    assert school.admin.post(f"{hook}/resend") == {"resent": 1}
    assert run_worker(school, hook)[0]["status"] == "delivered"
    school.admin.post(f"{hook}/deliveries/{delivery['id']}/resend")
    run_worker(school, hook)
    assert [headers["webhook-id"] for headers, _ in receiver.calls] == [delivery["id"]] * 5


def test_a_reply_that_drips_is_cut_off_and_its_receiver_is_left_to_rest(school, new_receiver):
    receiver = new_receiver(DRIP)
    hook = receiver.subscribe(school)
    happen(school, 40)
    run_worker(school, hook)
    errors = [delivery["error"] for delivery in run_worker(school, hook) if delivery["attempts"]]
    assert errors == ["No reply within 2 s."] * 16
    assert school.admin.get(hook)["rounds_down"] == 1


def test_a_redirect_is_not_followed_and_gone_disables_the_webhook(school, new_receiver):
    receiver = new_receiver(307)
    hook = receiver.subscribe(school)
    school.admin.post(f"{hook}/ping")
    assert run_worker(school, hook)[0]["error"] == "The receiver answered 307."
    assert len(receiver.calls) == 1

    receiver.status = 410
    let_time_pass(school)
    run_worker(school, hook)
    happen(school)
    assert len(run_worker(school, hook)) == 1
    school.admin.refused(409, "POST", f"{hook}/ping")


def test_the_address_is_checked_again_at_every_call(school, new_receiver):
    receiver = new_receiver()
    hook = receiver.subscribe(school)
    happen(school)
    strict = Runtime(school.site.runtime.settings.but(QUIZLOOP_WEBHOOK_PRIVATE_HOSTS=None))
    with closing(strict.database):
        assert "private address" in run_worker(school, hook, strict)[0]["error"]
    assert receiver.calls == []


def test_a_courier_that_died_holds_the_endpoint_only_until_its_lease_ends(school, new_receiver):
    hook = new_receiver().subscribe(school)
    happen(school)
    school.site.sql("UPDATE ops_webhook_endpoints SET lease_token = 'x', free_at = '2999-01-01'")
    assert run_worker(school, hook)[0]["status"] == "pending"
    let_time_pass(school)
    assert run_worker(school, hook)[0]["status"] == "delivered"


def test_a_rotated_secret_signs_from_then_on(school, new_receiver):
    receiver = new_receiver()
    hook = receiver.subscribe(school)
    happen(school)
    rotated = school.admin.post(f"{hook}/rotate-secret")["secret"]
    run_worker(school, hook)
    with pytest.raises(WebhookVerificationError):
        receiver.messages()
    receiver.secret = rotated
    assert len(receiver.messages()) == 1


def test_a_workflow_that_fails_alerts_the_admin(school, new_receiver):
    receiver, crank = new_receiver(), Crank(school.site)
    hook = receiver.subscribe(school, events=["workflow.failed"])
    _, [student] = school.open_class(ladder())
    accepted = student.hand_in("quiz0", picks(0, "a"))
    with refusing(school.site, "evd_evidence", [accepted["submission_id"]]):
        crank.run(crank.claim(), 0, 1, retries=0)
    run_worker(school, hook)
    [alert] = receiver.messages()
    assert (alert["type"], alert["data"]["step"]) == ("workflow.failed", "Process Evidence")
    assert alert["data"]["workflow_id"] == accepted["workflow_id"]
