"""Every type of question, from the course file to the export. A new type needs only its shape."""

import pytest
import yaml

from engines.grading import TYPES
from tests.console.reader import Reader
from tests.console.staff.forms import press
from tests.console.test_questions import filled_in
from tests.engines.grading.asking import ask, form


@pytest.fixture(scope="module")
def people(sqlite_site):
    """Each type has a quiz of one question. The quiz and the question have the type as their id."""
    quizzes = [{"id": kind, "title": kind, "questions": [form(kind, id=kind)]} for kind in TYPES]
    teacher, [student] = sqlite_site.new_school().open_class({"title": "C", "quizzes": quizzes})
    return teacher, Reader.signed_in(teacher), Reader.signed_in(student, served=True)


@pytest.mark.parametrize("kind", TYPES)
def test_a_student_answers_and_the_teacher_sees_the_work(people, kind):
    teacher, teacher_pages, student_pages = people
    question = ask(kind, id=kind)
    inputs = filled_in(question).to_dict(flat=False) or {f"answer/{kind}": "For the teacher."}
    result = press(student_pages, student_pages.get(f"/study/quizzes/{kind}"), "Hand in", inputs)
    teacher.school.settle()

    [work] = teacher.get(f"/api/submissions?quiz_id={kind}")["items"]
    expected = ("graded", 1) if question.key() else ("awaiting_marking", 0)
    assert (work["status"], work["score"]) == expected
    assert "No answer" not in student_pages.get(result.request.path).words
    for path in (f"/submissions/{work['submission_id']}", f"/quizzes/{kind}"):
        assert "No answer" not in teacher_pages.get(path).words
    [item] = teacher.get(f"/api/quizzes/{kind}/analysis")["items"]
    assert item["facility"] == (1 if question.key() else None)


@pytest.mark.parametrize("kind", TYPES)
def test_the_editor_saves_an_untouched_question_unchanged(people, kind):
    teacher, pages, _ = people
    before = teacher.get(f"/api/questions/{kind}")
    press(pages, pages.get(f"/questions/{kind}"), "Save for future attempts")
    assert teacher.get(f"/api/questions/{kind}") == before


@pytest.mark.parametrize("kind", TYPES)
def test_gift_holds_the_question_or_says_that_it_is_left_out(people, kind):
    gift = people[0].call("GET", f"/api/quizzes/{kind}/export.gift").text
    assert f"[id:{kind}]" in gift or f"the type {kind}, so it is left out" in gift


def test_an_exported_course_loads_back_the_same(people):
    teacher = people[0]
    before = teacher.get("/api/courses/course")
    exported = teacher.call("GET", "/api/courses/course/export.yaml").text
    teacher.put("/api/courses/course", yaml.safe_load(exported))
    assert teacher.get("/api/courses/course") == before
