"""A teacher's work from the login page to its result. Every name and answer is hostile."""

import csv
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.console.browser import HOSTILE
from tests.console.every_type import QUESTIONS
from tests.console.staff.schools import MISKEYED, sit_the_miskeyed_quiz


def upload(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def click(page, name, role="link"):
    page.get_by_role(role, name=name, exact=True).first.click()


def press(page, name):
    click(page, name, "button")


def cell_of(student, quiz_id):
    lines = student.school.admin.get("/api/classes/class/gradebook")["students"]
    return next(line["cells"][quiz_id] for line in lines if line["student_id"] == student.id)


def test_a_teacher_sets_up_a_course_and_a_class(sqlite_school, sign_in):
    [teacher] = sqlite_school.users("teacher")
    visitor = sign_in(teacher, timezone_id="Asia/Ho_Chi_Minh")
    page, cell = visitor.page, '"' + HOSTILE.replace('"', '""') + '"'
    visitor.check("teacher-no-classes")

    click(page, "Make a course")
    page.get_by_label("Title").fill(f"Maths {HOSTILE}")
    visitor.check("teacher-courses")
    press(page, "Make the course")
    click(page, "Import")
    visitor.check("teacher-import")
    skills = f"name,prerequisites\nDivision,\n{cell},Division\n"
    page.locator("#sheet").set_input_files(upload("skills.csv", skills))
    press(page, "Preview the skills")
    visitor.check("teacher-skills-preview")
    press(page, "Import")
    visitor.check("teacher-skills")
    click(page, HOSTILE)
    expect(page.get_by_label("Division")).to_be_checked()
    visitor.check("teacher-skill")
    press(page, "Save")

    click(page, "Import")
    bank = f"[plain]{HOSTILE.replace('=', ' ')} {{=Yes ~No}}\n\n11 ÷ 4? {{#2.75}}\n\nBroken {{#x}}"
    page.locator("#bank").set_input_files(upload("Sharing.gift", bank))
    page.get_by_label("Skill", exact=True).fill("Division")
    press(page, "Preview the questions")
    expect(page.get_by_text("Left out (1)")).to_be_visible()
    visitor.check("teacher-bank-preview")
    assert teacher.get("/api/quizzes")["total"] == 0
    press(page, "Import")
    expect(page.get_by_text("Questions added: 2.")).to_be_visible()
    visitor.check("teacher-quizzes")

    click(page, "Knowledge packages")
    click(page, "Write a package")
    page.get_by_label("Title").fill(f"Sharing {HOSTILE}")
    page.get_by_label("Definition").fill("To divide is to share equally: $6 \\div 2 = 3$.")
    page.get_by_label("Core principles").fill("Shares are equal.\nDivision undoes multiplication.")
    page.get_by_label("Common misconceptions").fill("The order does not matter.")
    press(page, "Save and draft lessons")
    expect(page.get_by_role("button", name="Approve and publish")).to_be_visible()
    visitor.check("teacher-drafted")
    [package] = teacher.get("/api/knowledge-packages")["items"]
    page.goto(f"/courses/{package['course_id']}/packages")
    visitor.check("teacher-packages")
    click(page, f"Sharing {HOSTILE}")
    visitor.check("teacher-package")

    click(page, "Classes")
    page.get_by_label("Name").fill(f"6A {HOSTILE}")
    press(page, "Make the class")
    roster = f"id,name\n007,Học Sinh Một\n008,{cell}\n,No Id\n"
    page.locator("[type=file]").set_input_files(upload("6A.csv", roster))
    press(page, "Preview")
    visitor.check("teacher-roster-preview")
    press(page, "Import")
    visitor.check("teacher-login-links")
    expect(page.get_by_role("button", name="Print")).to_be_visible()
    with page.expect_download() as download:
        click(page, "Download CSV")
    rows = list(csv.DictReader(Path(download.value.path()).read_text("utf-8-sig").splitlines()))
    assert [row["login_url"] for row in rows] == page.locator(".slip code").all_inner_texts()
    click(page, "Back to the students")
    visitor.check("teacher-roster")

    click(page, "Quizzes")
    click(page, "Sharing")
    page.get_by_label("Homework").check()
    page.get_by_label("Closes").fill("2099-01-31T16:00")
    press(page, "Set the quiz")
    page.get_by_label("Student", exact=True).select_option("008")
    page.get_by_label("Until", exact=True).fill("2099-02-02T07:00")
    press(page, "Give the extension")
    expect(page.get_by_label("Closes")).to_have_value("2099-01-31T16:00")
    visitor.check("teacher-set-quiz")
    [quiz] = teacher.get("/api/quizzes")["items"]
    [extension] = teacher.get(f"/api/quizzes/{quiz['id']}/extensions")["items"]
    assert (extension["student_id"], extension["closes_at"]) == ("008", "2099-02-02T00:00:00Z")

    page.goto(rows[0]["login_url"])
    expect(page.get_by_text("Học Sinh Một").first).to_be_visible()


def test_a_teacher_reads_a_class_fixes_a_key_and_marks(sqlite_school, sign_in):
    teacher, students = sit_the_miskeyed_quiz(sqlite_school, HOSTILE)
    every_type = {"id": "all", "title": HOSTILE, "questions": QUESTIONS, "closes_at": "2020-01-01"}
    teacher.put("/api/courses/course", {"quizzes": [every_type]})
    answers = [{"question_id": id, "answer_text": HOSTILE} for id in ("top", "why")]
    essay = students[0].take("all", answers)
    visitor = sign_in(teacher)
    page = visitor.page
    visitor.check("teacher-classes")

    click(page, "class")
    expect(page.locator(".heat-map tbody tr")).to_have_count(len(students))
    expect(page.locator(".heat-map td.weak").first).to_have_text(re.compile(r"^\d+$"))
    visitor.check("teacher-heat-map")
    for tab in ("Quizzes", "Settings", "Skill graph", "Groups"):
        click(page, tab)
        visitor.check(f"teacher-class-{tab.lower().replace(' ', '-')}")
    click(page, "The whole class on this skill")
    visitor.check("teacher-class-skill")
    page.locator("tbody a").first.click()
    expect(page.get_by_role("cell", name="Needs work")).to_be_visible()
    visitor.check("teacher-learner")

    page.goto("/classes/class/gradebook")
    visitor.check("teacher-gradebook")
    with page.expect_download() as download:
        click(page, "Download XLSX")
    assert download.value.suggested_filename.endswith(".xlsx")
    click(page, "Quiz 0")
    visitor.check("teacher-analysis")
    click(page, "Fix the key and regrade")
    expect(page.get_by_text("mostly answered")).to_be_visible()
    visitor.check("teacher-question")
    page.get_by_role("group", name="Option 1").get_by_label("Right answer").check()
    page.get_by_role("group", name="Option 2").get_by_label("Right answer").uncheck()
    press(page, "Save and regrade")
    expect(page.get_by_text("Completed")).to_be_visible()
    expect(page.locator("tbody tr").first).to_be_visible()
    visitor.check("teacher-regrade")
    best = cell_of(students[0], "quiz0")
    assert best["score"] == best["max_score"]
    assert teacher.get(f"/api/questions/{MISKEYED}")["version"] == 2

    click(page, "Marking")
    expect(page.locator(".typed")).to_have_text(HOSTILE)
    visitor.check("teacher-marking")
    page.get_by_label("Feedback").fill(HOSTILE)
    page.keyboard.press("Tab")
    page.keyboard.type("2.5")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing to mark")).to_be_visible()
    page.goto("/classes/class/late")
    press(page, "Accept late work")
    visitor.check("teacher-late")
    page.goto(f"/submissions/{essay['submission_id']}")
    visitor.check("teacher-submission")
    assert cell_of(students[0], "all")["score"] == 2.5

    for name, path in {
        "analysis-of-every-type": "/quizzes/all?lang=vi",
        "new-package": "/courses/course/new-package",
        "new-skill": "/courses/course/new-skill",
        "quiz-settings": "/quizzes/all/settings",
        "course-settings": "/courses/course/settings",
    }.items():
        page.goto(path)
        expect(page.locator("html")).to_have_attribute("lang", "vi")
        visitor.check(f"teacher-{name}")
