"""A quiz form, as the templates in `questions/` name its fields, read into the API's answers.

A field is `answer/QUESTION`, or `answer/QUESTION/PART` where a question has parts; no id holds a
slash. Whether the ids exist is for the submission's own checks to say.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from flask_babel import gettext
from werkzeug.datastructures import MultiDict

Asked = Mapping[str, Any]
"""A question as `Question.for_student` gives it."""

Form: TypeAlias = "MultiDict[str, str]"


def read_answers(questions: Iterable[Asked], form: Form) -> list[dict[str, Any]]:
    """One answer for each question that was not left blank."""
    answers = []
    for question in questions:
        field, read = _READERS[question["type"]]
        if given := read(question, form):
            answer = {"question_id": question["id"], field: given}
            if seconds := form.get(f"seconds/{question['id']}", type=float):
                answer["time_spent_seconds"] = seconds
            answers.append(answer)
    return answers


def shared_places(questions: Iterable[Asked], form: Form) -> dict[str, list[str]]:
    """By question id, the orderings that put two items in one place: any reading is a guess."""
    return {
        question["id"]: [gettext("Give each item a different place.")]
        for question in questions
        if question["type"] == "ordering"
        and len(set((places := _parts(question, form, "items")).values())) < len(places)
    }


def _one(question: Asked, form: Form) -> str:
    return form.get(f"answer/{question['id']}", "")


def _several(question: Asked, form: Form) -> list[str]:
    return form.getlist(f"answer/{question['id']}")


def _text(question: Asked, form: Form) -> str:
    return _one(question, form).replace("\r\n", "\n").strip()


def _parts(question: Asked, form: Form, parts: str) -> dict[str, str]:
    return {
        part["id"]: value
        for part in question[parts]
        if (value := form.get(f"answer/{question['id']}/{part['id']}"))
    }


def _matches(question: Asked, form: Form) -> dict[str, str]:
    return _parts(question, form, "prompts")


def _order(question: Asked, form: Form) -> list[str]:
    places = _parts(question, form, "items")
    return sorted(places, key=lambda item: places[item].zfill(4))


def _verdicts(question: Asked, form: Form) -> dict[str, bool]:
    return {id: said == "true" for id, said in _parts(question, form, "statements").items()}


_READERS: dict[str, tuple[str, Callable[[Asked, Form], object]]] = {
    "single_choice": ("selected_option_id", _one),
    "true_false": ("selected_option_id", _one),
    "multiple_choice": ("selected_option_ids", _several),
    "numeric": ("answer_text", _text),
    "short_text": ("answer_text", _text),
    "essay": ("answer_text", _text),
    "matching": ("matches", _matches),
    "ordering": ("order", _order),
    "statements": ("verdicts", _verdicts),
}
