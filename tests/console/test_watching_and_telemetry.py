"""What `watch.js` and `activity.js` do in a real browser."""

import threading

from playwright.sync_api import expect

from tests.support.classroom import Classroom, behave
from tests.support.model_replies import READING
from tests.support.scripted_model import ScriptedServer, completion
from tests.support.servers import until


def test_approving_just_after_a_send_back_follows_the_new_round(new_site, sign_in):
    with ScriptedServer() as model:
        behave(model)
        site = new_site(**model.variables)
        site.start("serve")
        run = Classroom(site.new_school()).produce().wait()
        visitor = sign_in(run.room.volunteer)
        page, written = visitor.page, threading.Event()
        page.goto(f"/reviews/{run.id}")
        model.on("write_reading", completion(READING, hold=written))
        run.decide("reject", reason="Too short.", feedback="Too short.")

        with page.expect_response(lambda reply: reply.request.resource_type == "fetch") as poll:
            page.get_by_role("button", name="Approve and publish").click()
        assert poll.value.status == 200
        visitor.was_refused(409)
        written.set()
        expect(page.get_by_role("button", name="Approve and publish")).to_be_visible(timeout=20_000)
        assert run.room.live() == {"old"}


def test_a_reload_or_another_language_is_no_dropout_but_leaving_is(sqlite_school, sign_in):
    room = Classroom(sqlite_school)
    page = sign_in(room.student).page

    def dropouts():
        return sqlite_school.count("evd_content_telemetry", "event_type = 'dropout'")

    def starts():
        return sqlite_school.count("evd_content_telemetry", "event_type = 'start'")

    page.goto("/study/activities/old")
    until(lambda: starts() == 1)
    page.reload()
    until(lambda: starts() == 2)
    page.get_by_text("Tiếng Việt").click()
    until(lambda: starts() == 3)
    assert dropouts() == 0

    page.goto("/study")
    assert until(dropouts) == 1
