"""From an empty grid to printed report cards. Every name and title is hostile."""

import re

from playwright.sync_api import expect

from tests.console.browser import HOSTILE
from tests.console.staff.test_teacher_in_a_browser import click, press
from tests.support.courses import picks
from tests.term_marks.book import vietnamese


def test_a_teacher_types_marks_and_prints_a_page_for_each_family(sqlite_school, sign_in):
    teacher, students = sqlite_school.open_class(vietnamese({"mode": "exam"}), 3, name=HOSTILE)
    for student in students:
        student.take("quiz0", picks(0, "aaab"))
    visitor = sign_in(teacher)
    page = visitor.page
    page.goto("/classes/class/marks")
    for title in (HOSTILE, "Oral"):
        page.get_by_label("Title").fill(title)
        press(page, "Add the column")

    page.get_by_label("Oral,").first.focus()
    page.wait_for_load_state()  # The script moves down at Enter.
    page.keyboard.type("8,5\nx\n66\n\n")
    expect(page.get_by_role("alert")).to_contain_text("at most 10")
    visitor.was_refused(422)
    expect(page.get_by_label("Oral,").last).to_be_focused()
    visitor.check("teacher-marks-refused")
    page.keyboard.press("Control+A")
    page.keyboard.type("6.25\n\n")
    term_marks = page.locator("td b")
    expect(term_marks).to_have_text(["8.0", "7.5", "6.9"])
    visitor.check("teacher-marks")

    click(page, "Quiz 0")
    page.get_by_label("Quiz 0,").last.fill("-")
    page.get_by_label("Category").select_option("final")
    press(page, "Save")
    press(page, "Save the marks")
    expect(term_marks).to_have_text(["7.8", "7.5", "1.6"])
    visitor.check("teacher-mark-column")

    page.get_by_role("link", name="Term 1").click()
    click(page, "Term settings")
    page.get_by_label("Category 4").fill(HOSTILE)
    page.get_by_label("Weight 4").fill("1,5")
    press(page, "Save")
    expect(page.get_by_label("Weight 4")).to_have_value("1.5")
    visitor.check("teacher-term-settings")

    page.get_by_role("link", name="Term 1").click()
    click(page, "Report cards")
    press(page, "Make the cards")
    expect(page.locator(".report-card .score")).to_have_text(["7,8", "7,5", "1,6"])
    expect(page.get_by_role("button", name="Print")).to_be_visible()
    visitor.check("teacher-report-cards")
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == len(students)
