import pytest

from tests.support.courses import ladder, picks
from tests.support.receiver import DRIP
from tests.support.servers import until


def test_a_private_receiver_is_refused_by_default(sqlite_school, new_receiver):
    receiver = new_receiver()
    for url in (receiver.url, receiver.url.replace("127.0.0.1", "localhost")):
        error = sqlite_school.admin.refused(422, "POST", "/api/webhooks", {"url": url})
        assert "QUIZLOOP_WEBHOOK_PRIVATE_HOSTS" in error["message"]
    assert sqlite_school.admin.get("/api/webhooks")["total"] == 0


@pytest.mark.parametrize(
    "url",
    ["words", "ftp://127.0.0.1", "http://", "http://[::1", "http://127.0.0.1:99999", "http://a..b"],
)
def test_what_is_no_web_address_is_refused(sqlite_school, url):
    error = sqlite_school.admin.refused(422, "POST", "/api/webhooks", {"url": url})
    assert "URL" in error["details"]["url"][0]


def test_webhooks_are_their_own_admins_and_a_secret_is_shown_once(new_site, new_receiver):
    site = new_site(QUIZLOOP_WEBHOOK_PRIVATE_HOSTS="127.0.0.1", QUIZLOOP_WEBHOOK_MAX_ENDPOINTS=1)
    school, other = site.new_school(in_process=True), site.new_school(in_process=True)
    receiver = new_receiver()
    hook = receiver.subscribe(school)
    ping = school.admin.post(f"{hook}/ping")
    school.admin.refused(409, "POST", "/api/webhooks", {"url": receiver.url})
    school.users("teacher")[0].refused(403, "GET", hook)
    others = receiver.subscribe(other)
    for path in (hook, f"{hook}/deliveries", f"{others}/deliveries/{ping['id']}"):
        other.admin.refused(404, "GET", path)

    changed = school.admin.patch(hook, {"events": ["workflow.failed"], "description": "Pager"})
    assert school.admin.get("/api/webhooks")["items"] == [changed]
    assert (changed["events"], "secret" in changed) == (["workflow.failed"], False)
    school.admin.delete(hook)
    school.admin.refused(404, "GET", f"{hook}/deliveries/{ping['id']}")


@pytest.mark.parametrize("scaled", [False, True], ids=["embedded", "scaled"])
def test_receivers_that_hang_delay_neither_grading_nor_another_receiver(
    request, new_site, new_receiver, scaled
):
    site = new_site(
        "postgres" if scaled else "sqlite",
        REDIS_URL=request.getfixturevalue("redis").url if scaled else "",
        QUIZLOOP_WEBHOOK_PRIVATE_HOSTS="127.0.0.1",
        QUIZLOOP_WEBHOOK_TIMEOUT_SECONDS=600,
    )
    site.start("worker" if scaled else "serve")
    school = site.new_school(in_process=scaled)
    _, [student] = school.open_class(ladder())
    dead, alive = new_receiver(DRIP), new_receiver()
    for _ in range(9):
        school.admin.post(dead.subscribe(school) + "/ping")
    until(lambda: len(dead.calls) == 9, "the calls that hang")

    alive.subscribe(school, events=["submission.processed"])
    results = student.take("quiz0", picks(0, "aaab"))
    [message] = until(alive.messages, "the notice")
    assert (message["type"], message["organization_id"]) == ("submission.processed", school.id)
    told = {"submission_id": results["submission_id"], "student_id": student.id, "score": 3}
    assert told.items() <= message["data"].items()
    assert len(dead.calls) == 9
