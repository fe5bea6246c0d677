"""A question with variables, from the attempt to the regrade."""

import pytest

from tests.attempts.exams import course, quiz, results_of, start, url
from tests.console.reader import Reader

MISKEYED = {
    "id": "product",
    "type": "numeric",
    "variables": [{"name": name, "min": 11, "max": 99} for name in "ab"],
    "text": "<<a>> × <<b>>",
    "answers": [{"value": "<<a+b>>"}],
    "hints": ["SECRET"],
}
FIX = {"text": "Work out <<a>> × <<b>>", "answers": [{"value": "<<a*b>>"}]}


@pytest.fixture
def sat(sqlite_school):
    """The teacher, and three students with the attempt in which each gave the product."""
    teacher, students = sqlite_school.open_class(course(quiz(questions=[MISKEYED])), students=3)
    attempts = list(map(start, students))
    for student, attempt in zip(students, attempts, strict=True):
        assert "SECRET" not in str(attempt)
        a, b = map(int, attempt["questions"][0]["text"].split(" × "))
        answer = {"question_id": "product", "answer_text": str(a * b)}
        student.post(url(attempt, "/submit"), {"answers": [answer]})
    sqlite_school.settle()
    return teacher, list(zip(students, attempts, strict=True))


def regraded(sat, changes):
    teacher, attempts = sat
    teacher.patch("/api/questions/product", changes)
    teacher.school.wait_for(teacher.post("/api/quizzes/exam/regrade", {})["workflow_id"])
    return [results_of(*attempt)["score"] for attempt in attempts]


def test_a_regrade_sees_the_values_that_each_student_had(sat):
    [item] = sat[0].get("/api/quizzes/exam/analysis")["items"]
    assert (item["facility"], item["wrong_answers"]) == (0, [])
    assert regraded(sat, FIX) == [1, 1, 1]


def test_an_answer_is_never_graded_by_other_values_but_may_be_voided(sat):
    smaller = {"variables": [{"name": name, "min": 2, "max": 9} for name in "ab"]}
    assert regraded(sat, smaller | {"points": 2}) == [0, 0, 0]
    assert regraded(sat, {"voided": True}) == [1, 1, 1]
    assert regraded(sat, {"voided": False}) == [0, 0, 0]


def test_a_right_answer_is_still_right_after_its_question_was_voided_for_a_while(sat):
    assert regraded(sat, FIX) == [1, 1, 1]
    smaller = {"variables": [{"name": name, "min": 2, "max": 9} for name in "ab"]}
    assert regraded(sat, smaller | {"voided": True}) == [1, 1, 1]
    assert regraded(sat, {"voided": False}) == [1, 1, 1]
    assert regraded(sat, {"variables": MISKEYED["variables"], "points": 2}) == [2, 2, 2]


def test_a_regrade_says_how_many_submissions_keep_other_values(sat):
    teacher, _ = sat
    smaller = {"variables": [{"name": name, "min": 2, "max": 9} for name in "ab"]}
    for changes, kept in ((smaller, 3), ({"variables": MISKEYED["variables"]} | FIX, 0)):
        teacher.patch("/api/questions/product", changes)
        id = teacher.post("/api/quizzes/exam/regrade", {})["workflow_id"]
        assert teacher.school.wait_for(id)["output"]["kept_version"] == kept
        page = Reader.signed_in(teacher).get(f"/regrades/{id}").words
        assert ("keep an old version" in page) == bool(kept)


def test_a_corrected_key_applies_although_the_values_were_changed_after_it(sat):
    sat[0].patch("/api/questions/product", FIX)
    smaller = {"variables": [{"name": name, "min": 2, "max": 9} for name in "ab"]}
    assert regraded(sat, smaller) == [1, 1, 1]
