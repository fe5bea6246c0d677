from playwright.sync_api import expect

from tests.console.browser import HOSTILE, PHONE
from tests.support.classroom import Classroom, behave
from tests.support.model_replies import question, quiz, scores
from tests.support.scripted_model import ScriptedServer


def test_a_volunteer_mends_a_models_drafts_and_approves_them(new_site, sign_in):
    with ScriptedServer() as model:
        behave(model)
        model.on("write_reading", {"title": HOSTILE, "body": f"Hard sums: $1/4$. {HOSTILE}"})
        miskeyed = question(7, right_answer="3/14", wrong_answer_1="3/7", why_wrong_1=HOSTILE)
        model.on("write_quiz", quiz(question(5, explanation=HOSTILE), miskeyed, question(8)))
        model.on(
            "review", lambda asked: scores(HOSTILE, accuracy=60 if "3/14" in str(asked) else 95)
        )
        site = new_site(**model.variables)
        site.start("serve")
        room = Classroom(site.new_school())
        run = room.produce().wait()

    visitor = sign_in(room.volunteer, PHONE)
    page = visitor.page
    visitor.check("volunteer-queue")
    page.get_by_role("link", name="Fractions").click()
    expect(page.locator("article math")).to_be_visible()
    expect(page.locator(".diff del").last).to_contain_text("going")
    expect(page.get_by_text("Needs 90%")).to_be_visible()
    expect(page.get_by_text("Check the key")).to_have_count(1)
    visitor.check("volunteer-review")

    page.get_by_role("link", name="Edit", exact=True).first.click()
    visitor.check("volunteer-edit-reading")
    page.get_by_label("Title").fill("Equal parts")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Edit", exact=True).last.click()
    visitor.check("volunteer-edit-quiz")
    for place, option in enumerate(run.read()["items"][1]["questions"][1]["options"]):
        tick = page.locator(f"[name='drafts.0.questions.1.options.{place}.correct']")
        tick.set_checked(option["text"] == "3/7")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Check the key")).to_have_count(0)

    page.get_by_label("Why should a draft").fill(f"I mended the key. {HOSTILE}")
    page.get_by_role("button", name="Approve and publish").click()
    expect(page.get_by_text("Published", exact=True)).to_be_visible()
    visitor.check("volunteer-published")
    reading, sums = run.read()["items"]
    assert room.live() == {reading["id"], sums["id"]}
    assert reading["title"] == "Equal parts"
    assert [one["text"] for one in sums["questions"][1]["options"] if one["correct"]] == ["3/7"]

    page.goto("/reviews?lang=vi")
    expect(page.get_by_text("Không có gì cần duyệt")).to_be_visible()
    visitor.check("volunteer-empty-queue")
