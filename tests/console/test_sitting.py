"""Sitting a quiz without JavaScript, and what the page's script is told."""

import pytest

from app.attempts.saved_answers import SavedAnswer
from app.console.answers import read_answers
from app.console.saved_fields import fields_of
from app.core.clock import now
from engines.grading import TYPES
from tests.attempts.exams import SUMS, course, quiz, timed_exam
from tests.console.every_type import QUESTIONS
from tests.console.forms.tabs import OpenForm, alerts
from tests.console.reader import Reader
from tests.console.staff.forms import press
from tests.console.test_questions import filled_in
from tests.engines.grading.asking import ask
from tests.quizzes.exams import FUTURE

EXAM = "/study/quizzes/exam"
WRITTEN = course(quiz(questions=[one for one in QUESTIONS if one["id"] in ("top", "sizes")]))


def seated(school, content):
    teacher, [student] = school.open_class(content)
    return teacher, student, Reader.signed_in(student)


def ticked(reply):
    return {one.name: one.get("value") for one in reply.page.xpath("//input[@checked]")}


def autosave(reader, page, fields):
    """As the page's script saves: only the questions that it names."""
    [address] = page.page.xpath("//@data-save")
    named = {name.split("/")[1] for name in fields if "/" in name}
    return reader.post(address, {"question": list(named), **fields}).json


@pytest.mark.parametrize("kind", [kind for kind in TYPES if ask(kind).key()])
def test_a_saved_answer_fills_the_form_that_it_was_read_from(kind):
    question = ask(kind)
    [answer] = read_answers([question.for_student()], filled_in(question))
    saved = {answer.pop("question_id"): SavedAnswer(answer, now(), now())}
    assert fields_of(saved) == filled_in(question)


def test_a_timed_quiz_shows_its_rules_and_starts_only_with_the_button(school):
    _, _, reader = seated(school, timed_exam(max_attempts=2))
    rules, stale = reader.get(EXAM), reader.get(EXAM)
    assert "Questions 4 Time limit 10 minutes Attempts left 2" in rules.words
    assert "sum0" not in rules.text
    assert school.count("lrn_attempts") == 0

    page = press(reader, rules, "Start")
    assert "Minutes left: 9" in page.words
    assert "Continue" in reader.get("/study").words
    press(reader, page, "Hand in")
    press(reader, stale, "Start")
    assert school.count("lrn_attempts") == 1


def test_the_save_button_starts_the_attempt_and_another_device_carries_on(school):
    _, student, reader = seated(school, course(quiz(shuffle_questions=True)))
    page = reader.get(EXAM)
    assert school.count("lrn_attempts") == 0
    given = {"answer/sum1": "b", "flagged/sum2": "yes"}
    press(reader, page, "Save", given)

    elsewhere = Reader.signed_in(student).get(EXAM)
    assert ticked(elsewhere) == given
    order = "//input[@type='radio']/@name | //input[@type='radio']/@value"
    assert elsewhere.page.xpath(order) == page.page.xpath(order)


def test_a_page_that_was_left_open_does_not_undo_a_later_answer(sqlite_school):
    _, _, reader = seated(sqlite_school, course(quiz()))
    stale = press(reader, reader.get(EXAM), "Save", {"answer/sum0": "b"})
    press(reader, reader.get(EXAM), "Save", {"answer/sum0": "a"})
    again = press(reader, stale, "Hand in", {"answer/sum1": "c"}, 409)
    assert "changed after you opened the page" in alerts(again)
    assert ticked(again) == {"answer/sum0": "a", "answer/sum1": "c"}
    assert press(reader, again, "Hand in").request.path.startswith("/study/results/")


def test_text_that_comes_after_the_end_is_refused_and_shown(sqlite_school):
    _, _, reader = seated(sqlite_school, WRITTEN)
    stale = press(reader, reader.get(EXAM), "Save")
    press(reader, reader.get(EXAM), "Hand in")
    refused = OpenForm.labelled(stale, "Save").send(reader, {"answer/top": "My words"}, 409)
    assert "these answers were not saved" in alerts(refused)
    assert "Copy it if you need it: My words" in refused.words


def test_an_answer_that_cannot_be_saved_does_not_hold_up_the_others(sqlite_school):
    _, student, reader = seated(sqlite_school, WRITTEN)
    page = press(reader, reader.get(EXAM), "Save")
    place = page.page.xpath("string(//select/@name)")
    state = autosave(reader, page, {"answer/top": "numerator", place: "1"})
    assert state["saved"] == ["top"]
    assert state["problems"]["sizes"].startswith("Give every item a place")
    state = autosave(reader, page, {"answer/top": "x" * 50_001, "flagged/sizes": "yes"})
    assert (state["saved"], list(state["problems"])) == (["sizes"], ["top"])
    assert Reader.signed_in(student).get(EXAM).page.xpath("//@value[. = 'numerator']")


def test_the_page_can_clear_an_answer_and_flag_its_question_at_once(sqlite_school):
    _, _, reader = seated(sqlite_school, timed_exam())
    page = press(reader, reader.get(EXAM), "Start")
    autosave(reader, page, {"answer/sum0": "a"})
    autosave(reader, page, {"flagged/sum0": "yes"})
    assert ticked(reader.get(EXAM)) == {"flagged/sum0": "yes"}


def test_a_student_who_has_left_the_class_can_finish_on_the_page(sqlite_school):
    _, _, reader = seated(sqlite_school, timed_exam())
    press(reader, reader.get(EXAM), "Start")
    sqlite_school.admin.delete("/api/classes/class")
    done = press(reader, reader.get(EXAM), "Hand in", {"answer/sum0": "a"})
    sqlite_school.settle()
    assert "1 / 4" in reader.get(done.request.path).words


def test_nobody_else_reads_or_saves_an_attempt(sqlite_school):
    _, students = sqlite_school.open_class(timed_exam(), students=2)
    own, other = map(Reader.signed_in, students)
    [address] = press(own, own.get(EXAM), "Start").page.xpath("//@data-save")
    other.get(f"{address}?fields", 404)
    other.post(address, {"question": "sum0", "answer/sum0": "b"}, 404)


def test_saves_and_the_hand_in_are_free_of_the_limit_on_writes(new_site):
    school = new_site(QUIZLOOP_STUDENT_WRITES_PER_MINUTE=1).new_school(in_process=True)
    _, _, reader = seated(school, timed_exam())
    page = press(reader, reader.get(EXAM), "Start")
    for option in "abc":
        assert autosave(reader, page, {"answer/sum0": option})["saved"] == ["sum0"]
    page = press(reader, reader.get(EXAM), "Save", {"answer/sum1": "a"})
    assert press(reader, page, "Hand in").request.path.startswith("/study/results/")


def test_a_result_says_that_a_key_held_by_an_exam_comes_later(sqlite_school):
    exams = quiz("first", SUMS[:2], mode="exam"), quiz("later", SUMS[1:], closes_at=FUTURE)
    teacher, student, reader = seated(sqlite_school, course(*exams))
    done = student.take("first", [{"question_id": "sum1", "selected_option_id": "a"}])
    teacher.post("/api/quizzes/first/release")
    page = reader.get(f"/study/results/{done['submission_id']}")
    badges = [badge.text.partition(" ·")[0] for badge in page.page.find_class("badge")]
    assert badges == ["Not right", "Shown later"]
    assert page.words.count("The right answer") == 1


def test_the_server_takes_a_save_only_from_its_own_student_and_page(school):
    _, students = school.open_class(timed_exam(), 2)
    own, other = (Reader.signed_in(student, served=True) for student in students)
    page = press(own, own.get(EXAM), "Start")
    [address] = page.page.xpath("//@data-save")
    fields = {"question": "sum0", "answer/sum0": "a"}

    other.post(address, fields, status=404)
    own.post(address, fields | {"csrf_token": "stale"}, status=400)
    assert "Sign in" in Reader(school.site, served=True).post(address, fields).words
    assert ticked(own.get(EXAM)) == {}
    assert autosave(own, page, {"answer/sum0": "a"})["saved"] == ["sum0"]
