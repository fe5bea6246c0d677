from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.console.browser import HOSTILE, PHONE
from tests.console.every_type import QUESTIONS
from tests.console.reader import Reader
from tests.support.courses import ladder, picks
from tests.support.servers import until

WIDE = "+".join(map(str, range(30)))
SVG = "PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciIHdpZHRoPSI5IiBoZWlnaHQ9IjkiLz4="


def every_type():
    course = ladder(2)
    course["title"] = course["skills"][1]["name"] = course["quizzes"][1]["title"] = HOSTILE
    course["quizzes"][0]["questions"] = [
        {**question, "skill_id": "k0", "feedback": HOSTILE} for question in QUESTIONS
    ]
    course["images"] = [{"name": "dot.svg", "media_type": "image/svg+xml", "data": SVG}]
    course["knowledge_packages"] = [
        {"id": "kp", "skill_id": "k0", "title": "T", "definition": "D", "mental_model": HOSTILE}
    ]
    course["activities"][0] |= {
        "body": f"# Halves\n\n$$\\frac{{1}}{{2}}$$\n\n![A dot](image:dot.svg) {HOSTILE}\n\n"
        f"So ${WIDE}$, and\n\n$${WIDE}$$",
        "knowledge_package_id": "kp",
    }
    return course


def answer_everything(page):
    """By keyboard alone."""
    for label in ("three quarters", "Yes", "2/4", "0.5"):
        page.get_by_label(label, exact=True).press("Space")
    for place, text in enumerate(["11/4", "denominator", HOSTILE]):
        page.get_by_role("textbox").nth(place).press_sequentially(text)
    page.get_by_role("textbox").first.press("Enter")
    chosen = {"a fifth": "1/5", "a tenth": "1/10", "one eighth": "1", "one sixth": "2"}
    for label, text in (chosen | {"two thirds": "3"}).items():
        page.get_by_label(label).press_sequentially(text)
    for claim, verdict in (("It is positive.", "True"), ("It is a fraction.", "False")):
        page.get_by_role("radiogroup", name=claim).get_by_label(verdict).press("Space")


def events(school):
    rows = "SELECT activity_id, event_type FROM {} WHERE organization_id = :id"
    return set(map(tuple, school.site.sql(rows.format("evd_content_telemetry"), id=school.id)))


def test_a_student_reads_and_takes_every_type_of_question_on_a_phone(sqlite_school, sign_in):
    school = sqlite_school
    _, [student] = school.open_class(every_type(), name=HOSTILE)
    visitor = sign_in(student, PHONE)
    page = visitor.page
    visitor.check("student-home")

    page.get_by_role("link", name="My skills").click()
    page.get_by_role("link", name="Skill 0").click()
    page.get_by_role("link", name="Read 0").click()
    page.get_by_text("Think of it another way").click()
    visitor.check("student-activity")
    assert page.get_by_alt_text("A dot").evaluate("image => image.naturalWidth") == 9
    page.get_by_role("button", name="I have finished").click()
    expect(page.get_by_role("heading", name="Practise 0")).to_be_visible()

    page.get_by_role("link", name="Start").click()
    page.wait_for_load_state()  # The script counts the seconds.
    answer_everything(page)
    page.reload()
    expect(page.locator("[data-answered]")).to_have_text("9")
    visitor.check("student-quiz")
    page.get_by_role("button", name="Hand in").click()
    expect(page.locator(".score")).to_have_text("7 / 12", timeout=20_000)
    expect(page.locator("[data-watch]")).to_have_count(0, timeout=20_000)
    expect(page.get_by_text("numerator")).to_be_visible()
    visitor.check("student-result")
    assert page.evaluate("localStorage.length") == 0

    [(seconds,)] = school.site.sql(
        "SELECT seconds_spent FROM lrn_submissions WHERE organization_id = :id", id=school.id
    )
    assert all(f'"{question["id"]}"' in seconds for question in QUESTIONS)
    sent = {("read0", "start"), ("read0", "hint"), ("read0", "complete"), ("practise0", "complete")}
    until(lambda: sent <= events(school), "the telemetry")
    assert ("read0", "dropout") not in events(school)

    for name in ("quizzes", "results", "skills", "skills/k0", "skills?as=map"):
        page.goto(f"/study/{name}")
        visitor.check("student-" + name.replace("/", "-").replace("?as=", "-"))


def test_a_result_arrives_without_a_reload(sqlite_school, sign_in):
    school = sqlite_school
    _, [student] = school.open_class(ladder())
    done = student.take("quiz0", picks(0, "aabb"))

    def set_status(status):
        change = "UPDATE ops_workflows SET status = :status WHERE id = :id"
        school.site.sql(change, status=status, id=done["workflow_id"])

    page = sign_in(student).page
    set_status("running")  # With no lease, so that nothing picks it up.
    page.goto(f"/study/results/{done['submission_id']}")
    expect(page.get_by_text("on its way")).to_be_visible()
    set_status("completed")
    expect(page.get_by_text("on its way")).to_be_hidden(timeout=20_000)


class Sitting:
    """An open quiz page, without a browser."""

    def __init__(self, student, quiz_id="quiz0"):
        self.reader, self.path = Reader.signed_in(student), f"/study/quizzes/{quiz_id}"
        self.hidden = dict(self.reader.get(self.path).page.forms[-1].form_values())

    def hand_in(self, options, status=200):
        answers = {f"answer/q0_{place}": option for place, option in enumerate(options)}
        return self.reader.post(self.path, self.hidden | answers, status)


def test_a_double_click_or_a_stale_tab_uses_no_second_attempt(school):
    _, [student] = school.open_class(ladder(max_attempts=2))
    sitting = Sitting(student)
    assert sitting.hand_in("aaaa").request.path == sitting.hand_in("aaaa").request.path
    assert "has ended" in sitting.hand_in("bbbb", 409).words
    assert school.count("lrn_submissions") == 1


def test_a_quiz_that_changed_meanwhile_comes_back_with_its_answers(sqlite_school):
    course = ladder()
    _, [student] = sqlite_school.open_class(course)
    sitting = Sitting(student)
    course["quizzes"][0]["questions"][3]["text"] = "Another question"
    sqlite_school.admin.put("/api/courses/course", course)
    again = dict(sitting.hand_in("ab", 409).page.forms[-1].form_values())
    assert (again["answer/q0_0"], again["answer/q0_1"]) == ("a", "b")
    assert sitting.reader.post(sitting.path, again).request.path.startswith("/study/results/")


@pytest.mark.parametrize(("show_answers", "shown"), [("always", True), ("never", False)])
def test_keys_show_only_when_the_quiz_allows(sqlite_school, show_answers, shown):
    _, [student] = sqlite_school.open_class(ladder(show_answers=show_answers))
    done = student.take("quiz0", picks(0, "abbb"))
    words = Reader.signed_in(student).get(f"/study/results/{done['submission_id']}").words
    assert "1 / 4" in words
    assert words.count("Not right") == (3 if shown else 0)
    assert ("are not shown" in words) is not shown


def test_a_student_opens_nothing_that_is_not_theirs_yet(school):
    course = ladder()
    course["quizzes"][1]["opens_at"] = (datetime.now(UTC) + timedelta(days=1)).isoformat()
    _, [student, classmate] = school.open_class(course, students=2)
    theirs = classmate.take("quiz0", picks(0, "aaaa"))
    reader = Reader.signed_in(student)
    reader.get(f"/study/results/{theirs['submission_id']}", 404)
    assert "Opens" in reader.get("/study/quizzes").words
    assert "sẽ mở lúc" in reader.get("/study/quizzes/quiz1?lang=vi", 409).words
    outsider = Reader.signed_in(school.users("student")[0])
    assert "not in a class yet" in outsider.get("/").words
    for path in ("quizzes/quiz0", "activities/read0", "skills/k0"):
        outsider.get(f"/study/{path}", 404)


def test_the_chosen_course_is_remembered(sqlite_school):
    _, [student] = sqlite_school.open_class(ladder())
    admin = sqlite_school.admin
    admin.put("/api/courses/music", {"title": "Music"})
    admin.put("/api/classes/m", {"name": "M", "course_id": "music", "student_ids": [student.id]})
    reader = Reader.signed_in(student)
    assert "Nothing to suggest" in reader.get("/study?course=music").words
    assert "no quizzes yet" in reader.get("/study/quizzes").words


def test_the_limit_on_a_students_writes_holds_here_but_they_can_sign_out(new_site):
    school = new_site(QUIZLOOP_STUDENT_WRITES_PER_MINUTE=1).new_school(in_process=True)
    sitting = Sitting(school.open_class(ladder())[1][0])
    sitting.reader.post("/study/activities/read0/events", {"event_type": "start"}, 204)
    assert dict(sitting.hand_in("b", 429).page.forms[-1].form_values())["answer/q0_0"] == "b"
    assert sitting.reader.post("/logout").request.path == "/login"
