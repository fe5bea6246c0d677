import re

from tests.console.browser import HOSTILE, PHONE
from tests.console.forms.tabs import OpenForm, alerts
from tests.console.reader import Reader
from tests.practice.sessions import WRONG, Session, course, evidence
from tests.support.courses import ladder, picks


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).click()


def test_a_student_practises_on_a_phone_until_the_teacher_is_needed(sqlite_school, sign_in):
    content = course(skills=1, questions=20)
    content["skills"] += [{"id": "bare", "name": "Without questions"}]
    for question in content["questions"]:
        question["text"] = f"What is $2^3$? {HOSTILE}"
    teacher, [student] = sqlite_school.open_class(content)
    phone = sign_in(student, PHONE)
    page = phone.page
    phone.check("practice-home")
    press(page, "Start practising")
    page.get_by_role("radio", name="B").check()
    press(page, "Show a hint")
    assert page.get_by_text("First hint.").is_visible()
    phone.check("practice-question")
    assert page.get_by_role("radio", name="B").is_checked()
    assert not page.get_by_text("not saved yet").count()
    press(page, "Check my answer")
    assert page.get_by_text("Because of A.").is_visible()
    phone.check("practice-result")
    while not page.get_by_text("Ask your teacher").count():
        if page.get_by_text("I have finished").count():
            phone.check("practice-lesson")
        press(page, re.compile("^(Go on|I do not know|I have finished)"))
    phone.check("practice-ending")
    sqlite_school.settle()

    desk = sign_in(teacher)
    desk.page.goto("/classes/class/needs-you")
    assert desk.page.get_by_text("Their answer").count() == 3
    desk.check("practice-needs-you")
    press(desk.page, "I have helped them")
    assert desk.page.get_by_text("Nobody is waiting for you").is_visible()
    press(desk.page, "Current topics")
    desk.page.get_by_label("Add a topic").select_option("bare")
    press(desk.page, "Add the topic")
    desk.check("practice-topics")
    assert teacher.get("/api/classes/class/topics")["skill_ids"] == ["bare"]
    desk.page.goto(f"/classes/class/students/{student.id}/practice")
    desk.check("practice-of-student")


def test_without_scripts_an_unreadable_answer_comes_back_to_be_retyped(sqlite_school):
    numeric = {"id": "sum", "type": "numeric", "text": "2 + 2?", "answers": [{"value": 4}]}
    bank = {"questions": [numeric | {"skill_id": "k0"}]}
    _, [student] = sqlite_school.open_class(course(skills=1) | bank, locale="vi")
    reader = Reader.signed_in(student, served=True)
    reply = OpenForm.labelled(reader.get("/study"), "Bắt đầu luyện tập").send(reader)
    for typed in ("", "4..0"):
        reply = OpenForm.labelled(reply, "Kiểm tra").send(reader, {"answer/sum": typed}, 422)
        assert "Chưa kiểm tra" in alerts(reply)
        assert reply.page.xpath("//*[@class='problem']")
    assert reply.page.xpath("//input[@name='answer/sum']/@value") == ["4..0"]
    OpenForm.labelled(reply, "Kiểm tra").send(reader, {"answer/sum": "4"}, 200)
    assert [one["outcome"] for one in evidence(student)] == [1]


def test_placement_goes_on_where_it_stopped_and_says_what_it_found(sqlite_school):
    _, [student] = sqlite_school.open_class(course(skills=8, questions=3))
    reader = Reader.signed_in(student, served=True)

    def start():
        return OpenForm.labelled(reader.get("/study"), "Find my level first").send(reader)

    def answer(reply):
        form = OpenForm.labelled(reply, "Go on")
        name = form.visible[0].name
        return form.send(reader, {name: "a" if name < "answer/q4" else "b"}, 200)

    second = answer(start())
    reply = start()
    assert reply.request.path == second.request.path
    while "See where you stand" not in reply.words:
        reply = answer(reply)
    sqlite_school.settle()
    found = reader.get("/study/placement").words
    assert "You probably know 4 of the course's 8 skills." in found
    assert "Where to start Skill 4" in found
    assert "Find my level" not in reader.get("/study").words


def test_the_recommendation_after_a_quiz_leads_into_practice(sqlite_school):
    content = ladder(skills=1) | {
        "questions": [q | {"id": f"b{q['id']}"} for q in course(1)["questions"]]
    }
    _, [student] = sqlite_school.open_class(content)
    result = student.take("quiz0", picks(0, "bbbb"))
    reader = Reader.signed_in(student, served=True)
    page = reader.get(f"/study/results/{result['submission_id']}")
    lesson = OpenForm.labelled(page, "Practise this skill").send(reader)
    assert "Check my answer" in OpenForm.labelled(lesson, "I have finished").send(reader).words
    assert sqlite_school.count("evd_learner_models", "finished IS NOT NULL AND repeated = '{}'")


def test_a_lesson_that_becomes_a_draft_is_not_shown_and_practice_goes_on(sqlite_school):
    teacher, [student] = sqlite_school.open_class(content := course(skills=1))
    session = Session(student, "k0")
    while session.step["type"] == "question":
        session.finish(WRONG)
    draft = content["activities"][0] | {"status": "draft", "body": "Unfinished."}
    teacher.put("/api/courses/course", {"activities": [draft]})
    reader, page = Reader.signed_in(student), session.step_url.replace("/api", "/study")
    words = reader.get(page := page.replace("/steps", "")).words
    assert ("taken this lesson back" in words, "Unfinished." in words) == (True, False)
    assert reader.post(page).request.path != page
