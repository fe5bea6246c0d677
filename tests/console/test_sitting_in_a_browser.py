"""Sitting a quiz in a real browser, on a network that comes and goes."""

from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.attempts.exams import (
    answers,
    course,
    move_deadlines,
    quiz,
    results_of,
    start,
    timed_exam,
    url,
)
from tests.console.browser import HOSTILE, PHONE
from tests.console.forms.tabs import end_sessions
from tests.console.forms.test_in_a_browser import sign_in_again
from tests.support.courses import choice
from tests.support.servers import until

EXAM = "/study/quizzes/exam"
# Each is worth twice the one before, so the score tells which answers were counted.
QUESTIONS = [
    *(choice(f"q{n}", points=2 ** (n - 1)) for n in range(1, 6)),
    {
        "id": "q6",
        "type": "short_text",
        "text": "Say so.",
        "answers": [{"text": "so"}],
        "points": 32,
    },
]


def option(page, question, id):
    return page.locator(f"[name='answer/{question}'][value={id}]")


def status(page, question):
    return page.locator(f"[data-answer={question}] [data-status]")


def answer(page, question, id, then="Saved"):
    option(page, question, id).check()
    expect(status(page, question)).to_have_text(then)


def poll_now(page):
    """A page that comes back into view asks the server at once."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def another_device(visit, site, visitor):
    """With the same session, and nothing stored or cached."""
    other = visit(site.url)
    other.page.context.add_cookies(visitor.page.context.cookies())
    return other


def started(visitor):
    visitor.page.goto(EXAM)
    visitor.page.get_by_role("button", name="Start").click()
    expect(visitor.page.get_by_role("timer")).to_be_visible()
    return visitor.page


def open_attempt(student):
    return {"id": student.get("/api/quizzes/exam")["open_attempt_id"]}


def test_an_exam_survives_a_lost_network_and_a_change_of_device(sqlite_school, sign_in, visit):
    school = sqlite_school
    _, [student] = school.open_class(course(quiz(questions=QUESTIONS, time_limit_seconds=600)))
    phone = sign_in(student, PHONE)
    laptop = another_device(visit, school.site, phone)
    phone.page.clock.set_system_time(datetime.now(UTC) + timedelta(hours=7))
    phone.page.goto(EXAM)
    phone.check("sitting-rules")
    small, large = started(phone), laptop.page
    attempt = open_attempt(student)
    expect(small.get_by_role("timer")).to_contain_text("09:")
    answer(small, "q1", "a")

    phone.lose_network()
    answer(small, "q2", "a", "Not saved")
    answer(small, "q3", "b", "Not saved")
    small.get_by_label("Come back to this").nth(2).check()
    small.get_by_text("Go to a question").click()
    expect(small.get_by_role("link", name="3 answered to come back to")).to_be_visible()
    phone.check("sitting-offline")
    small.get_by_role("button", name="Hand in").click()
    expect(small.get_by_text("so the quiz is not handed in")).to_be_visible()

    large.goto("/study/quizzes")
    large.get_by_role("link", name="Continue").click()
    expect(option(large, "q1", "a")).to_be_checked()
    answer(large, "q3", "a")
    answer(large, "q4", "b")

    phone.regain_network()
    expect(status(small, "q2")).to_have_text("Saved")
    expect(option(small, "q3", "a")).to_be_checked()  # The phone's own answer was the older.

    phone.lose_network()
    answer(small, "q5", "a", "Not saved")
    large.get_by_role("textbox").fill("so")
    expect(status(large, "q6")).to_have_text("Saved")
    move_deadlines(school, 1)
    poll_now(large)
    expect(large.get_by_text("Your saved answers are being handed in.")).to_be_visible()
    expect(large.get_by_role("textbox")).to_be_disabled()
    expect(large.get_by_text("Your saved answers are handed in.")).to_be_visible(timeout=40_000)

    phone.regain_network()
    expect(small.locator("[data-notice=missed]")).to_contain_text("Tell your teacher. Question 5")
    phone.check("sitting-time-up")
    assert results_of(student, attempt)["score"] == 1 + 2 + 4 + 32
    small.get_by_role("link", name="See your result").click()
    expect(small.locator(".score")).to_have_text("39 / 63")
    expect(small.locator("[data-missed]")).to_contain_text("Question 5")
    phone.check("sitting-result")


def test_a_flag_on_a_stale_page_replaces_no_newer_answer(sqlite_school, sign_in):
    _, [student] = sqlite_school.open_class(
        course(quiz(questions=QUESTIONS, time_limit_seconds=600))
    )
    phone = sign_in(student)
    page, attempt = started(phone), open_attempt(student)
    answer(page, "q1", "b")
    phone.lose_network()
    student.put(url(attempt, "/answers"), answers(q1="a", q2="a"))
    for number in range(3):
        page.get_by_label("Come back to this").nth(number).check()
    phone.regain_network()
    expect(status(page, "q3")).not_to_have_text("Not saved")
    expect(option(page, "q1", "a")).to_be_checked()
    expect(option(page, "q2", "a")).to_be_checked()
    page.reload()
    expect(page.get_by_label("Come back to this").nth(2)).to_be_checked()


def test_held_answers_outlast_a_reload_and_an_ended_session(sqlite_school, sign_in):
    essay = {"id": "why", "type": "essay", "text": "Why?"}
    _, [student] = sqlite_school.open_class(course(quiz(questions=[essay], time_limit_seconds=600)))
    visitor = sign_in(student)
    page = started(visitor)
    visitor.lose_network("**/study/attempts/*")
    page.get_by_role("textbox").fill("So")
    page.reload()
    expect(page.get_by_role("textbox")).to_have_value("So")
    page.get_by_role("textbox").fill(HOSTILE)
    expect(status(page, "why")).to_have_text("Not saved")

    end_sessions(sqlite_school)
    visitor.regain_network()
    page.get_by_role("link", name="Sign in to save them").click()
    sign_in_again(page, student)
    page.wait_for_url(f"**{EXAM}")
    until(lambda: page.evaluate("localStorage.length") == 0, "the save")
    [saved] = student.get(f"/api/attempts/{open_attempt(student)['id']}")["answers"]
    assert saved["answer_text"] == HOSTILE


def test_the_page_follows_added_time_a_hand_in_and_a_reopening(sqlite_school, sign_in):
    teacher, [student] = sqlite_school.open_class(timed_exam())
    visitor = sign_in(student)
    page = started(visitor)
    attempt = f"/api/attempts/{open_attempt(student)['id']}"
    teacher.post(f"{attempt}/add-time", {"minutes": 5})
    poll_now(page)
    expect(page.get_by_text("given more time. Minutes left: 15")).to_be_visible()

    visitor.lose_network()
    answer(page, "sum0", "a", "Not saved")
    teacher.post(f"{attempt}/hand-in")
    visitor.regain_network()
    expect(page.get_by_text("handed in, by your teacher")).to_be_visible()

    teacher.post(f"{attempt}/reopen", {"minutes": 1})
    poll_now(page)
    expect(status(page, "sum0")).to_have_text("Saved")
    answer(page, "sum1", "a")


def test_handing_in_one_of_a_few_attempts_asks_first(sqlite_school, sign_in):
    _, [student] = sqlite_school.open_class(course(quiz(questions=QUESTIONS[:1], mode="exam")))
    page = sign_in(student).page
    page.goto(EXAM)
    answer(page, "q1", "a")
    with page.expect_event("dialog") as asked:
        page.get_by_role("button", name="Hand in").click()
    assert "You cannot change your answers" in asked.value.message
    page.wait_for_url("**/study/results/*")


def test_a_device_that_slept_shows_the_time_that_is_left(sqlite_school, sign_in):
    _, [student] = sqlite_school.open_class(timed_exam())
    visitor = sign_in(student)
    visitor.page.clock.install()
    page = started(visitor)
    visitor.lose_network()
    page.clock.set_system_time(datetime.now(UTC) + timedelta(minutes=5, seconds=10))
    expect(page.get_by_role("timer")).to_contain_text("04:")
    expect(page.get_by_text("Minutes left: 5")).to_be_visible()

    # A clock that only jumped ends nothing.
    page.clock.set_system_time(datetime.now(UTC) + timedelta(hours=1))
    expect(option(page, "sum0", "a")).to_be_disabled()
    visitor.regain_network()
    answer(page, "sum0", "a")
    expect(page.get_by_role("timer")).to_contain_text("09:")


def test_a_first_answer_to_a_quiz_that_has_changed_brings_the_new_one(sqlite_school, sign_in):
    teacher, [student] = sqlite_school.open_class(course(quiz(questions=QUESTIONS[:1])))
    page = sign_in(student).page
    page.goto(EXAM)
    teacher.patch("/api/quizzes/exam", {"questions": QUESTIONS[:2]})
    answer(page, "q1", "b")
    expect(page.get_by_text("Your teacher changed this quiz")).to_be_visible()
    expect(option(page, "q1", "b")).to_be_checked()
    answer(page, "q2", "a")


def test_a_page_that_was_opened_before_the_start_catches_up(sqlite_school, sign_in):
    _, [student] = sqlite_school.open_class(course(quiz()))
    page = sign_in(student).page
    page.goto(EXAM)
    student.put(url(start(student), "/answers"), answers(sum0="b"))
    poll_now(page)
    expect(option(page, "sum0", "b")).to_be_checked()


def test_a_first_visit_to_a_long_paper_is_under_150_kb(sqlite_school, sign_in, visit):
    number = {"type": "numeric", "text": r"$\frac{3}{4} + 2$?", "answers": [{"value": "2.75"}]}
    paper = [*(choice(f"c{n}") for n in range(35)), *(number | {"id": f"n{n}"} for n in range(5))]
    _, [student] = sqlite_school.open_class(course(quiz(questions=paper)))
    page = another_device(visit, sqlite_school.site, sign_in(student)).page
    page.goto(EXAM, wait_until="networkidle")
    sizes = page.evaluate("performance.getEntries().map((one) => one.decodedBodySize ?? 0)")
    assert 50_000 < sum(sizes) < 150_000


def test_answers_given_while_the_script_is_still_loading_are_saved(sqlite_school, sign_in):
    school = sqlite_school
    _, [student] = school.open_class(course(quiz(questions=QUESTIONS, time_limit_seconds=600)))
    visitor = sign_in(student, PHONE)
    page = started(visitor)
    answer(page, "q1", "a")
    page.route("**/study/attempts/*", lambda route: route.abort("internetdisconnected"))
    answer(page, "q2", "a", "Not saved")

    delayed = []
    page.route("**/quiz.js*", lambda route: delayed.append(route))
    page.reload(wait_until="commit")
    page.get_by_label("Come back to this").nth(1).check()
    option(page, "q3", "b").check()
    page.get_by_role("textbox").fill("so")
    page.unroute("**/study/attempts/*")
    [script] = delayed
    script.continue_()

    expect(page.locator("[data-overall]")).to_have_text("Saved")
    saved = student.get(url(open_attempt(student)))["answers"]
    assert {
        one["question_id"]: (one.get("selected_option_id") or one["answer_text"], "flagged" in one)
        for one in saved
    } == {"q1": ("a", False), "q2": ("a", True), "q3": ("b", False), "q6": ("so", False)}
