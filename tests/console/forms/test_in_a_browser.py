from playwright.sync_api import expect

from tests.console.browser import HOSTILE, PHONE
from tests.console.forms.tabs import end_sessions
from tests.console.forms.test_sending import ESSAY_COURSE, QUIZ
from tests.console.reader import PASSWORD
from tests.support.school import link_for


def sign_in_again(page, user):
    page.get_by_label("ID or e-mail").fill(user.id)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()


def marking_three_essays(school, sign_in):
    teacher, students = school.open_class(ESSAY_COURSE, students=3)
    for student in students:
        student.take("quiz0", [{"question_id": "essay", "answer_text": "So."}])
    visitor = sign_in(teacher)
    visitor.page.goto("/marking")
    for number, field in enumerate(visitor.page.get_by_label("Feedback").all()):
        field.fill(f"Note {number} {HOSTILE}")
    for field in visitor.page.get_by_label("Score").all():
        field.fill("2")
    return teacher, visitor


def test_saving_one_mark_keeps_the_others_and_still_notices_a_colleagues(sqlite_school, sign_in):
    teacher, visitor = marking_three_essays(sqlite_school, sign_in)
    page, second = visitor.page, teacher.get("/api/marking-queue")["items"][1]["submission_id"]
    page.get_by_role("button", name="Save the mark").first.click()
    expect(page.get_by_label("Feedback")).to_have_count(2)
    expect(page.get_by_label("Feedback").first).to_have_value(f"Note 1 {HOSTILE}")
    expect(page.get_by_text("not saved yet")).to_have_count(2)
    visitor.check("marking-kept")

    teacher.put(f"/api/submissions/{second}/answers/essay/mark", {"score": 5, "feedback": HOSTILE})
    page.get_by_role("button", name="Save the mark").first.click()
    expect(page.get_by_role("alert")).to_contain_text("Score, out of 5: 5")
    visitor.was_refused(409)
    visitor.check("marking-changed")
    page.get_by_role("button", name="Save the mark").click()
    expect(page.get_by_label("Feedback")).to_have_value(f"Note 2 {HOSTILE}")


def test_marks_typed_when_the_session_ended_are_all_there_after_signing_in(sqlite_school, sign_in):
    teacher, visitor = marking_three_essays(sqlite_school, sign_in)
    page = visitor.page
    end_sessions(sqlite_school)
    page.get_by_role("button", name="Save the mark").first.click()
    sign_in_again(page, teacher)
    expect(page.get_by_role("alert")).to_contain_text("Not saved yet")
    expect(page.get_by_label("Feedback")).to_have_value(f"Note 0 {HOSTILE}")
    page.get_by_role("button", name="Save the mark").click()
    expect(page.get_by_label("Feedback")).to_have_count(2)
    expect(page.get_by_label("Feedback").last).to_have_value(f"Note 2 {HOSTILE}")


def test_a_student_is_told_that_the_quiz_was_not_handed_in(sqlite_school, sign_in):
    _, [student] = sqlite_school.open_class(ESSAY_COURSE)
    visitor = sign_in(student, PHONE)
    page = visitor.page
    page.goto(QUIZ)
    page.get_by_role("textbox").fill("My own words")
    end_sessions(sqlite_school)
    page.get_by_role("button", name="Hand in").click()
    sign_in_again(page, student)
    expect(page.get_by_role("alert")).to_contain_text("Not handed in yet")
    expect(page.get_by_role("textbox")).to_have_value("My own words")
    visitor.check("quiz-not-handed-in")
    page.get_by_role("button", name="Hand in").click()
    page.wait_for_url("**/study/results/*")


def test_reloading_the_page_of_a_new_link_shows_the_same_link(sqlite_school, sign_in):
    [user], page = sqlite_school.users("teacher"), sign_in(sqlite_school.admin).page
    page.goto(f"/admin/users/{user.id}")
    page.get_by_role("button", name="Make a sign-in link").click()
    link = page.locator("#secret").input_value()
    page.reload()
    expect(page.locator("#secret")).to_have_value(link)


def test_a_new_password_can_be_shown_while_it_is_typed(sqlite_school, visit):
    [user], page = sqlite_school.users("student"), visit(sqlite_school.site.url, PHONE).page
    page.goto(link_for(sqlite_school, user.id))
    for type in ("text", "password"):
        page.get_by_role("button", name="Show what I type").click()
        expect(page.get_by_label("New password")).to_have_attribute("type", type)
