"""Reads a submitted quiz form into answers as the API takes them.

An input is named `answer/QUESTION`, or `answer/QUESTION/PART` if the question has parts. No id
contains a slash. The ids are not checked here, because submitting checks them.

A question's template draws these inputs for its type's `answered_with`. The parts are listed by
its `for_student`, each as `{id, text}`.

    answer_text, selected_option_id   one, called `name`
    selected_option_ids               checkboxes, all called `name`
    matches                           `name/ID` for each of `prompts`, with the id of a choice
    order                             `name/ID` for each of `items`, with a position from 1
    verdicts                          `name/ID` for each of `statements`, with `true` or `false`
    gaps                              `name/ID` for each of `gaps`, as for the gap's type

Another form of answer needs a field in `Response` and in `AnswerSchema`, and a reader here.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

from werkzeug.datastructures import MultiDict

from app.console.numbers import misreading
from app.core.errors import Invalid
from engines.grading import TYPES
from engines.grading.cloze import ABOUT_GAP
from engines.messages import Message

Asked = Mapping[str, Any]
"""A question as `Question.for_student` gives it."""

Form: TypeAlias = "MultiDict[str, str]"

ONE_UNCLEAR = Message("answer_unclear", "Not handed in yet: look at question {numbers} again.")
SEVERAL_UNCLEAR = Message(
    "answers_unclear", "Not handed in yet: look at questions {numbers} again."
)
SHARED_PLACE = Message("ordering_shared_place", "Give each item a different place.")
MISSING_PLACE = Message(
    "ordering_missing_place", "Give every item a place, or leave them all without one."
)


def read_answers(questions: Iterable[Asked], form: Form) -> list[dict[str, Any]]:
    """One answer for each question that was not left blank."""
    answers = []
    for question in questions:
        if given := _read(question, form):
            answer = {"question_id": question["id"], _field_of(question): given}
            if seconds := form.get(f"seconds/{question['id']}", type=float):
                answer["time_spent_seconds"] = seconds
            answers.append(answer)
    return answers


def require_clear_answers(questions: Sequence[Asked], form: Form, locale: str) -> None:
    """Send the form back if an answer could only be graded by guessing what the student meant.

    `locale` is the one in which their numbers will be read.
    """
    problems = {}
    numbers = []
    for number, question in enumerate(questions, 1):
        if problem := _problem_with(question, form, locale):
            problems[question["id"]] = [problem]
            numbers.append(str(number))
    if problems:
        summary = ONE_UNCLEAR if len(problems) == 1 else SEVERAL_UNCLEAR
        raise Invalid(summary.format(numbers=", ".join(numbers)), problems)


def _problem_with(question: Asked, form: Form, locale: str) -> Message | None:
    if question["type"] == "cloze":
        for number, gap in enumerate(_gaps_as_questions(question).values(), 1):
            if problem := _problem_with(gap, form, locale):
                return ABOUT_GAP.format(number=number, remark=problem)
    if question["type"] == "numeric":
        return _unseen_reading(question, form, locale)
    if "order" not in TYPES[question["type"]].answered_with:
        return None
    places = list(_parts(question, form, "items").values())
    if len(set(places)) < len(places):
        return SHARED_PLACE
    return MISSING_PLACE if 0 < len(places) < len(question["items"]) else None


def _unseen_reading(question: Asked, form: Form, locale: str) -> Message | None:
    """A number that may be misread is sent back once, unless the page has shown its reading."""
    typed = _text(question, form)
    was_seen = form.get(f"seen/{question['id']}", "").strip() == typed
    return None if was_seen else misreading(typed, locale, question.get("units", ()))


def _field_of(question: Asked) -> str:
    return TYPES[question["type"]].answered_with[0]


def _read(question: Asked, form: Form) -> object:
    return _READERS[_field_of(question)](question, form)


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


def _order(question: Asked, form: Form) -> list[str]:
    places = _parts(question, form, "items")
    return sorted(places, key=lambda item: places[item].zfill(4))


def _verdicts(question: Asked, form: Form) -> dict[str, bool]:
    return {id: said == "true" for id, said in _parts(question, form, "statements").items()}


def _gaps_as_questions(question: Asked) -> dict[str, Asked]:
    """By id. A gap's inputs are named as if it were a question with the id `QUESTION/GAP`."""
    return {gap["id"]: gap | {"id": f"{question['id']}/{gap['id']}"} for gap in question["gaps"]}


def _gaps(question: Asked, form: Form) -> dict[str, object]:
    gaps = _gaps_as_questions(question)
    return {id: given for id, gap in gaps.items() if (given := _read(gap, form))}


# By the field of `Response` that a type is answered with.
_READERS: dict[str, Callable[[Asked, Form], object]] = {
    "selected_option_id": _one,
    "selected_option_ids": _several,
    "answer_text": _text,
    "matches": partial(_parts, parts="prompts"),
    "order": _order,
    "verdicts": _verdicts,
    "gaps": _gaps,
}
