"""Teachers are warned about the maths of their own questions."""

import pytest

from app.features.authoring import warnings
from tests.console.reader import Reader
from tests.exchange.uploads import upload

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


def test_adding_and_importing_questions_gives_their_warnings(sqlite_school):
    teacher, _ = sqlite_school.open_class({"title": "Sums"})
    right = WRONG | {"id": "right", "answers": [{"value": 56}]}
    gift = upload("sums.gift", "What is 7 × 8? {#54}\n\nWhat is 7 × 9? {#63}")

    added = teacher.post("/api/courses/course/questions", {"questions": [right, WRONG]})
    imported = teacher.call("POST", "/api/courses/course/questions/import", **gift).json()

    for [listed] in (added["to_check"], imported["to_check"]):
        stored = teacher.get(f"/api/questions/{listed['question_id']}")
        assert listed["warnings"] == stored["warnings"]
        assert listed["warnings"][0]["message"] == MESSAGE
    paper = {"text": "1. What is 7 × 8?\nA. 54\nB. 56\nAnswer: A"}
    reader, page = Reader.signed_in(teacher), "/courses/course/import/questions"
    assert MESSAGE in reader.post(page, paper).words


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


def test_a_question_with_too_much_maths_does_not_keep_the_others_from_being_checked():
    forms = [WRONG | {"id": "long", "hints": ["So 2 + 2 = 4. " * 700]}, WRONG | {"id": "next"}]
    warnings.warnings_of(forms, "en")
    assert [each.rule for each in warnings.warnings_of(forms, "en")["next"]] == ["wrong_key"]
