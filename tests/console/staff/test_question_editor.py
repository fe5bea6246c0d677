import pytest

from tests.console.every_type import QUESTIONS
from tests.console.reader import Reader
from tests.console.staff.forms import press

SAVE = "Save for future attempts"
UNUSUAL = [
    {
        "id": "weighted",
        "type": "multiple_choice",
        "scheme": "weighted",
        "title": "Not in the form",
        "text": "    code\n\nTwo paragraphs.\n",
        "indicator_id": "ind",
        "points": 0.5,
        "options": [
            {"id": "a", "text": "A", "correct": True, "credit": 1, "feedback": "Yes\nindeed"},
            {"id": "b", "text": "0", "credit": 0},
        ],
    },
    {
        "id": "ranges",
        "type": "numeric",
        "text": "?",
        "answers": [{"value": "0", "tolerance": "0"}, {"min": "1", "max": "2", "credit": 0.5}],
    },
]


@pytest.fixture(scope="module")
def course(sqlite_site):
    skills = [{"id": "k", "name": "K", "indicators": [{"id": "ind", "name": "I"}]}]
    quiz = {"id": "quiz", "title": "Quiz", "questions": QUESTIONS + UNUSUAL}
    course = {"title": "Course", "skills": skills, "quizzes": [quiz]}
    teacher, _ = sqlite_site.new_school().open_class(course)
    return teacher, Reader.signed_in(teacher)


def edited(course, id, changes=None):
    teacher, reader = course
    press(reader, reader.get(f"/questions/{id}"), SAVE, changes)
    return teacher.get(f"/api/questions/{id}")


@pytest.mark.parametrize("id", [question["id"] for question in QUESTIONS + UNUSUAL])
def test_saving_an_untouched_form_changes_nothing(course, id):
    before = course[0].get(f"/api/questions/{id}")
    assert edited(course, id) == before


def test_a_new_option_never_takes_the_id_of_a_removed_one(course):
    options = edited(course, "sum", {"options.2.text": "", "options.3.text": "New"})["options"]
    assert [one["id"] for one in options[:2]] == ["o0", "o1"]
    assert options[2]["text"] == "New"
    assert options[2]["id"] not in ("o0", "o1", "o2")


def test_the_key_of_each_type_can_be_fixed(course):
    number = edited(course, "divide", {"answers.0.value": "3", "answers.0.tolerance": "0.5"})
    assert number["answers"] == [{"value": "3", "tolerance": "0.5"}]
    assert edited(course, "top", {"answers.1.text": "top"})["answers"][1] == {"text": "top"}
    names = edited(course, "names", {"pairs.0.match": "0.2", "distractors.0": ""})
    assert (names["pairs"][0]["match"], names.get("distractors")) == ("0.2", None)
    assert edited(course, "sizes", {"items.0": "", "items.3": "one"})["items"][1:] == [
        "two thirds",
        "one",
    ]
    ticks = {"statements.0.correct": None, "statements.1.correct": "yes"}
    assert [one["correct"] for one in edited(course, "claims", ticks)["statements"]] == [
        False,
        True,
    ]
    essay = edited(course, "why", {"skill_id": "k", "voided": "yes"})
    assert (essay["skill_id"], essay["voided"]) == ("k", True)


def test_a_refused_edit_keeps_what_was_typed_and_marks_the_field(course):
    _, reader = course
    typed = {"text": "Reworded", "answers.0.value": "three"}
    page = press(reader, reader.get("/questions/divide"), SAVE, typed, 422).page
    assert page.get_element_by_id("text").text.strip() == "Reworded"
    assert page.xpath("//*[@aria-invalid]/@name") == ["answers.0.value"]


def test_a_refusal_marks_its_own_row_also_after_an_emptied_one(course):
    _, reader = course
    typed = {"answers.0.value": "", "answers.1.value": "three"}
    page = press(reader, reader.get("/questions/divide"), SAVE, typed, 422).page
    assert page.xpath("//*[@aria-invalid]/@name") == ["answers.1.value"]


def test_a_form_opened_before_someone_elses_edit_does_not_undo_it(course):
    teacher, reader = course
    opened = reader.get("/questions/half")
    teacher.patch("/api/questions/half", {"text": "Newer"})
    press(reader, press(reader, opened, SAVE, status=409), SAVE)
    assert teacher.get("/api/questions/half")["text"] == "Newer"
