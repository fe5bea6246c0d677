"""Teachers are warned about the maths of their own questions."""

import pytest

from app.features.authoring import warnings
from tests.console.reader import Reader

WRONG = {"id": "q", "type": "numeric", "text": "What is 7 × 8?", "answers": [{"value": 54}]}
MESSAGE = "The key “54” is wrong. Computed: 56"
COURSE = {"title": "Sums", "quizzes": [{"id": "quiz", "title": "Quiz", "questions": [WRONG]}]}


def test_the_api_saves_a_wrong_key_and_warns_only_the_teacher_until_it_is_mended(sqlite_school):
    teacher, [student] = sqlite_school.open_class(COURSE)

    question = teacher.get("/api/questions/q")
    warning = {"rule": "wrong_key", "message": MESSAGE, "is_error": True, "field": "answers.0"}
    assert question["warnings"] == [warning]
    assert teacher.get("/api/questions?quiz_id=quiz")["items"] == [question]
    assert "Computed" not in str(student.get("/api/quizzes/quiz"))
    assert teacher.patch("/api/questions/q", question | {"points": 2})["warnings"] == [warning]
    assert "warnings" not in teacher.patch("/api/questions/q", {"answers": [{"value": 56}]})


def test_the_console_warns_wherever_the_question_is_shown_and_while_it_is_typed(sqlite_school):
    reader = Reader.signed_in(sqlite_school.open_class(COURSE)[0], served=True)

    for path in (
        "/questions/q",
        "/courses/course/bank",
        "/quizzes/quiz",
        "/quizzes/quiz/questions",
    ):
        assert MESSAGE in reader.get(path).words
    typed = {"text": "What is 7 × 8?", "answers.0.value": "55"}
    preview = reader.post("/courses/course/questions/preview?type=numeric", typed)
    assert "The key “55” is wrong." in preview.words


@pytest.mark.parametrize(("locale", "count"), [("en", 0), ("vi", 1)])
def test_the_courses_language_decides_how_an_option_is_read(locale, count):
    options = [{"id": "a", "text": "1.500", "correct": True}, {"id": "b", "text": "1500"}]
    form = {"id": "q", "type": "single_choice", "text": "How far?", "options": options}
    assert len(warnings.warnings_of([form], locale)["q"]) == count


def test_a_request_says_what_it_had_no_time_for_and_the_next_goes_further(monkeypatch):
    monkeypatch.setattr(warnings, "STEPS_FOR_A_REQUEST", 1000)
    forms = [WRONG | {"id": f"many_{n}"} for n in range(30)]

    def unchecked():
        found = warnings.warnings_of(forms, "en").values()
        return [finding.rule for [finding] in found].count("not_all_checked")

    assert 30 > unchecked() > unchecked()
