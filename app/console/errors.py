"""Words a request's error in the reader's language, and finds the field that it is about."""

from collections.abc import Iterator
from itertools import pairwise

from flask import request

from app.console.language import translated
from app.core.errors import InvalidFields, RequestError
from engines.messages import Message

MOST_PROBLEMS_SHOWN = 10

# The lists in a course file, by their keys.
NUMBERED_PARTS = {
    "skills": Message("course_file_skill", "skill {number}"),
    "quizzes": Message("course_file_quiz", "quiz {number}"),
    "questions": Message("course_file_question", "question {number}"),
    "options": Message("course_file_option", "option {number}"),
    "activities": Message("course_file_activity", "activity {number}"),
    "knowledge_packages": Message("course_file_package", "knowledge package {number}"),
    "images": Message("course_file_image", "image {number}"),
}


def in_words(error: RequestError) -> str:
    """The text to show above the form."""
    if not isinstance(error, InvalidFields):
        return translated(error.message)
    sentences = list(dict.fromkeys(_with_location(path, one) for path, one in error.problems()))
    if (more := len(sentences) - MOST_PROBLEMS_SHOWN) > 0:
        rest = Message("problems_not_shown", "Problems not shown: {count:,}.", count=more)
        sentences[MOST_PROBLEMS_SHOWN:] = [translated(rest)]
    return " ".join(sentences)


def problems_of(error: RequestError) -> dict[str, str]:
    """The text to show beside each field, by the field's name."""
    found: dict[str, list[str]] = {}
    for path, problem in error.problems():
        found.setdefault(_field_at(path), []).append(translated(problem))
    return {name: " ".join(dict.fromkeys(problems)) for name, problems in found.items()}


def _field_at(path: str) -> str:
    """A problem with one value of a field, such as `teacher_ids.2`, is shown beside that field."""
    name, _, index = path.rpartition(".")
    is_one_value = index.isdecimal() and name in request.form and path not in request.form
    return name if is_one_value else path


def _with_location(path: str, problem: Message) -> str:
    """Prefix a problem in an uploaded file with where it is. A form's fields need no prefix."""
    if isinstance(path, Message):
        location = translated(path)
    elif any(request.files.values()) and path not in (*request.form, *request.files, "body"):
        location = ", ".join(_location_in_file(path.split(".")))
    else:
        location = ""
    return (
        f"{location[0].upper()}{location[1:]}: {translated(problem)}"
        if location
        else translated(problem)
    )


def _location_in_file(steps: list[str]) -> Iterator[str]:
    """Name each step of a path into a course file, such as "quiz 2". Numbers start at 1."""
    for key, index in pairwise([*steps, ""]):
        if key in NUMBERED_PARTS and index.isdecimal():
            yield translated(NUMBERED_PARTS[key].format(number=int(index) + 1))
        elif not key.isdecimal():
            yield f"“{key}” {int(index) + 1}" if index.isdecimal() else f"“{key}”"
