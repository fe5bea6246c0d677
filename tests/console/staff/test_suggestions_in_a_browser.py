"""From a raw bank to one whose questions all have a skill. A name and a question are hostile."""

from playwright.sync_api import expect

from tests.console.browser import HOSTILE
from tests.console.staff.test_teacher_in_a_browser import click, press
from tests.suggestions.bank import SKILLS, outline, propose_well, raw_course, skills_of
from tests.support.scripted_model import ScriptedServer


def test_a_teacher_gives_examples_and_accepts_the_suggestions(sqlite_school, sign_in):
    course = raw_course(skills=[SKILLS[0], {"id": "area", "name": HOSTILE}])
    course["quizzes"][0]["questions"][-1]["text"] = f"Why? {HOSTILE}"
    teacher, _ = sqlite_school.open_class(course)
    visitor = sign_in(teacher)
    page = visitor.page
    page.goto("/courses/course/skill-suggestions")
    visitor.check("teacher-suggestions-without-examples")

    click(page, "Choose examples")
    for words in ("solve", "radius"):
        page.get_by_label("Find questions like").fill(words)
        press(page, "Search")
        page.wait_for_load_state()
        for box in page.get_by_role("checkbox").all()[:2]:
            box.check()
        visitor.check("teacher-skill-examples")
        press(page, "Save and go on")

    expect(page.get_by_text("Give a few examples first")).to_have_count(0)
    visitor.check("teacher-suggestions")
    page.get_by_role("group", name="Why?").get_by_label("Or another skill").fill("Linear equations")
    press(page, "Save the chosen skills")
    expect(page.get_by_text("Every question has a skill")).to_be_visible()
    expected = {f"{kind}{n}": kind for kind in ("solve", "area") for n in range(4)}
    assert skills_of(teacher) == expected | {"area3": "solve"}


def test_a_teacher_asks_a_model_and_reviews_its_proposal(new_site, sign_in):
    with ScriptedServer() as provider:
        propose_well(provider)
        needs = {"Linear equations": [], "Circle areas": ["Linear equations"], HOSTILE: []}
        provider.on("propose_skills", outline(needs))
        site = new_site(**provider.variables)
        site.start("serve")
        teacher, _ = site.new_school().open_class(raw_course(each=2, skills=[]))
        visitor = sign_in(teacher)
        page = visitor.page
        page.goto("/courses/course/skill-suggestions")
        click(page, "Ask the language model")
        press(page, "Ask for a proposal")
        page.get_by_role("checkbox").last.uncheck()
    visitor.check("teacher-skill-proposal")
    press(page, "Add what is ticked")
    visitor.check("teacher-proposed-tags")
    press(page, "Save the chosen skills")
    assert len(teacher.get("/api/courses/course")["skills"]) == 2
    assert len(skills_of(teacher)) == 4
