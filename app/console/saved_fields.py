"""Converts between an attempt's saved answers and the fields of its form.

Beside the fields that `answers.py` reads, each question has `flagged/QUESTION`.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from werkzeug.datastructures import MultiDict

from app.attempts.saved_answers import Given, SavedAnswer, by_question
from app.console.answers import Asked, Form, read_answers, require_clear_answers
from app.core.errors import Invalid
from app.core.fields import Sparse, load
from app.pipeline.schemas import SavedAnswerSchema
from engines.messages import Message

ANSWER = Sparse(SavedAnswerSchema)


def fields_of(answers: Mapping[str, SavedAnswer]) -> Form:
    """The form that shows these answers."""
    return MultiDict([field for id, one in answers.items() for field in _fields(id, one)])


def read_saves(
    questions: Iterable[Asked], form: Form, locale: str
) -> tuple[Given, dict[str, Message]]:
    """The answers to save, blank ones too, and the problem with each one that cannot be saved."""
    answers, problems = [], {}
    for question in questions:
        try:
            answers.append(_read(question, form, locale))
        except Invalid as error:
            problems[question["id"]] = next(problem for _, problem in error.problems())
    return by_question(answers), problems


def _read(question: Asked, form: Form, locale: str) -> dict[str, Any]:
    id = question["id"]
    # A null response clears the saved one. With only `flagged`, it would stay.
    [answer] = read_answers([question], form) or [{"question_id": id, "answer_text": None}]
    if "order" in answer:  # An order cannot hold a place that is missing or used twice.
        require_clear_answers([question], form, locale)
    extras = {"flagged": f"flagged/{id}" in form, "answered_at": form.get(f"answered_at/{id}")}
    return load(ANSWER, answer | extras)


def _fields(question_id: str, answer: SavedAnswer) -> Iterator[tuple[str, str]]:
    for field, given in answer.response.items():
        if field == "order":
            given = {item: str(place) for place, item in enumerate(given, 1)}
        yield from _flattened(f"answer/{question_id}", given)
    if answer.flagged:
        yield f"flagged/{question_id}", "yes"
    if answer.time_spent_seconds:
        yield f"seconds/{question_id}", str(answer.time_spent_seconds)


def _flattened(name: str, given: object) -> Iterator[tuple[str, str]]:
    match given:
        case dict():
            for part, value in given.items():
                yield from _flattened(f"{name}/{part}", value)
        case list():
            yield from ((name, value) for value in given)
        case bool():
            yield name, str(given).lower()
        case str():
            yield name, given
