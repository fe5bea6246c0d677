"""A newcomer who has only what the demo prints."""

import re

from playwright.sync_api import expect

from tests.support.servers import until


def test_a_newcomer_sits_a_timed_maths_exam_and_practises(new_site, visit):
    site = new_site(migrate=False)
    site.start("demo", "--port", "0")
    until(lambda: "Serving." in site.log.read_text(), "the demo", seconds=120)

    def printed(words):
        return re.search(rf"{words} +(\S+)", site.log.read_text())[1]

    def sign_in(login, password, address):
        page = visit(printed("Console")).page
        page.goto(address)
        page.get_by_label("ID or e-mail").fill(login)
        page.get_by_label("Password").fill(password)
        page.get_by_role("button", name="Sign in").click()
        return page

    page = sign_in("student", printed("the password"), printed("Start practising"))
    expect(page.get_by_role("link", name="Maths exam")).to_be_visible()
    page.goto(printed("maths exam"))
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"(09|10):\d\d"))
    equation = page.locator("[data-answer=q_exam_solve]")
    times, plus, total = map(int, equation.locator("mn").all_text_contents())
    equation.get_by_role("textbox").fill(f"x = {(total - plus) // times}")
    expect(equation.locator("[data-status]")).to_have_text("Saved")
    page.get_by_role("button", name="Hand in").click()
    expect(page.get_by_text("1 / 6")).to_be_visible()
    expect(page.get_by_text("The right answer").first).to_be_visible()

    page.goto(printed("Start practising"))
    expect(page.get_by_role("link", name="Maths exam")).to_have_count(0)
    page.get_by_role("button", name="Start practising").click()
    page.get_by_role("button", name="I have finished").click()
    page.get_by_role("button", name="I do not know").click()
    expect(page.get_by_text("The right answer")).to_be_visible()

    page = sign_in("teacher", printed("\n teacher"), printed("class's mastery"))
    expect(page.get_by_role("columnheader", name="Equations")).to_be_visible()
