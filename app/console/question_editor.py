"""A question of any type as a form to edit. `parts/question_editor.html` draws it.

A field is named by its path in the question, such as `options.2.text`, which is also how a refusal
names it. What the form does not show stays as it was.
"""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from flask import request
from flask_babel import lazy_gettext

from app.console.inputs import retyped
from app.courses.quizzes.question_schemas import Form


@dataclass(frozen=True)
class Parts:
    """One of a question's lists. A row whose `columns` are all left blank is removed."""

    name: str
    label: str
    # None for a list of plain texts.
    columns: tuple[str, ...] | None = None
    # Shown only for a question that uses them already.
    rare: tuple[str, ...] = ()
    has_tick: bool = False


@dataclass(frozen=True)
class Row:
    path: str
    # By column: the field's name and its text.
    fields: dict[str, tuple[str, Any]]
    correct: bool


_OPTIONS = Parts("options", lazy_gettext("Option"), ("text",), ("credit",), has_tick=True)
_ANSWER = lazy_gettext("Accepted answer")
_NUMBER_COLUMNS = ("tolerance_percent", "min", "max", "credit")
PARTS = {
    "single_choice": [_OPTIONS],
    "true_false": [_OPTIONS],
    "multiple_choice": [_OPTIONS],
    "numeric": [Parts("answers", _ANSWER, ("value", "tolerance"), _NUMBER_COLUMNS)],
    "short_text": [Parts("answers", _ANSWER, ("text",), ("credit",))],
    "matching": [
        Parts("pairs", lazy_gettext("Pair"), ("prompt", "match")),
        Parts("distractors", lazy_gettext("Wrong match")),
    ],
    "ordering": [Parts("items", lazy_gettext("Place"))],
    "statements": [Parts("statements", lazy_gettext("Statement"), ("text",), has_tick=True)],
    "essay": [],
}
_NO_PART_WITHOUT = ("text", "value", "min", "max", "prompt", "match")


def editor_for(form: Form, prefix: str = "") -> list[tuple[Parts, list[Row]]]:
    return [(parts, list(_rows(form, parts, prefix))) for parts in PARTS[form["type"]]]


def typed_changes(form: Form, prefix: str = "") -> Form:
    """The fields that the editor shows, as they were sent. None stands for a blank."""
    own = ("text", "points", "guidance" if form["type"] == "essay" else "feedback")
    changes: Form = {name: retyped(prefix + name, form.get(name)) for name in own}
    for parts in PARTS[form["type"]]:
        changes[parts.name] = list(_kept_parts(form, parts, prefix).values())
    return changes


def path_in_form(form: Form, path: str, prefix: str = "") -> str:
    """The form's field for a path in `typed_changes`, which does not count emptied rows."""
    for parts in PARTS[form["type"]]:
        for index, row_path in enumerate(_kept_parts(form, parts, prefix)):
            typed_path = f"{parts.name}.{index}"
            if f"{path}.".startswith(f"{typed_path}."):
                return row_path + path.removeprefix(typed_path)
    return prefix + path


def _kept_parts(form: Form, parts: Parts, prefix: str) -> dict[str, Any]:
    """What each row that was not left empty holds, by the row's path."""
    before = [*form.get(parts.name, ()), None]
    rows = zip(_rows(form, parts, prefix), before, strict=False)
    return {row.path: part for row, old in rows if (part := _part(parts, row, old))}


def _rows(form: Form, parts: Parts, prefix: str) -> Iterator[Row]:
    """With an empty one at the end, for adding to the list."""
    given: list[Any] = form.get(parts.name, [])
    columns = [*(parts.columns or ()), *(c for c in parts.rare if any(c in one for one in given))]
    if parts.name != "pairs":
        columns.append("feedback")
    blank: list[Any] = [] if form["type"] == "true_false" else [{}]
    for place, part in enumerate(given + blank):
        path = f"{prefix}{parts.name}.{place}"
        if parts.columns is None:
            yield Row(path, {"text": (path, part or None)}, False)
        else:
            fields = {column: (f"{path}.{column}", part.get(column)) for column in columns}
            yield Row(path, fields, part.get("correct", False))


def _part(parts: Parts, row: Row, old: Any) -> Any:
    sent = {column: retyped(*field) for column, field in row.fields.items()}
    if parts.columns is None:
        return sent["text"]
    if all(sent.get(column) is None for column in _NO_PART_WITHOUT):
        return None
    if parts.has_tick:
        # Never an id that was used before: old answers would be taken for this part.
        sent |= {"id": old["id"] if old else secrets.token_hex(3)}
        sent |= {"correct": f"{row.path}.correct" in request.form}
    return sent
