"""The form that edits a question, built from its type's schema.

`parts/question_editor.html` draws it. An input is named by its path in the question, such as
`options.2.text`, and a validation error uses the same path. What the form omits is not changed.
"""

import secrets
from collections.abc import Iterator
from typing import Any, NamedTuple

from flask import request
from marshmallow import fields

from app.console.inputs import retyped
from app.courses.quizzes.question_schemas import SCHEMAS, Form

# A row that has nothing but these columns counts as empty.
_SECONDARY_COLUMNS = {"feedback", "credit", "tolerance", "tolerance_percent"}


class EditorRow(NamedTuple):
    """One entry of a list, such as an option."""

    path: str
    # By column: the input's name and its value.
    inputs: dict[str, tuple[str, Any]]
    # The entry as it is stored. None in the empty row at the end.
    stored: Any
    # The fields of the entry's schema. Empty if the list holds plain values.
    declared: dict[str, Any]


class Editor(NamedTuple):
    """The fields that the form shows besides the question's text and points, by name."""

    lists: dict[str, list[EditorRow]]
    checkboxes: list[str]
    texts: list[str]


def editor_for(form: Form, prefix: str = "") -> Editor:
    editor = Editor(lists={}, checkboxes=[], texts=[])
    for name, field in SCHEMAS[form["type"]].editable_fields().items():
        if isinstance(field, fields.List):
            editor.lists[name] = list(_rows(form, name, field.inner, prefix))
        elif isinstance(field, fields.Boolean):
            editor.checkboxes.append(name)
        else:
            editor.texts.append(name)
    return editor


def typed_changes(form: Form, prefix: str = "") -> Form:
    """The fields that the editor shows, as they were sent. A blank field is None."""
    editor = editor_for(form, prefix)
    texts = ("text", "points", *editor.texts)
    changes: Form = {name: retyped(prefix + name, form.get(name)) for name in texts}
    for name in editor.checkboxes:
        if (is_ticked := prefix + name in request.form) != form.get(name, False):
            changes[name] = is_ticked
    return changes | {name: list(_entries(rows).values()) for name, rows in editor.lists.items()}


def path_in_form(form: Form, path: str, prefix: str = "") -> str:
    """The input for a path in `typed_changes`. They differ when an earlier row was emptied."""
    for name, rows in editor_for(form, prefix).lists.items():
        for index, row_path in enumerate(_entries(rows)):
            if f"{path}.".startswith(f"{name}.{index}."):
                return row_path + path.removeprefix(f"{name}.{index}")
    return prefix + path


def _rows(form: Form, name: str, member: Any, prefix: str) -> Iterator[EditorRow]:
    """A row for each entry of the list, and an empty one for adding an entry."""
    entries: list[Any] = form.get(name, [])
    declared, hidden = {}, {"id", "correct"}
    if isinstance(member, fields.Nested):
        declared = member.schema.fields
        rare = getattr(member.schema, "rarely_used", ())
        hidden |= {column for column in rare if not any(column in entry for entry in entries)}
    for index, entry in enumerate(entries if form["type"] == "true_false" else [*entries, None]):
        path = f"{prefix}{name}.{index}"
        inputs = {c: (f"{path}.{c}", (entry or {}).get(c)) for c in declared if c not in hidden}
        yield EditorRow(path, inputs or {"text": (path, entry)}, entry, declared)


def _entries(rows: list[EditorRow]) -> dict[str, Any]:
    """What was sent in each row that is not empty, by the row's path."""
    return {row.path: entry for row in rows if (entry := _entry(row)) is not None}


def _entry(row: EditorRow) -> Any:
    sent = {column: retyped(name, old) for column, (name, old) in row.inputs.items()}
    if not row.declared:
        return sent["text"]
    if all(sent[column] is None for column in sent.keys() - _SECONDARY_COLUMNS):
        return None
    if "id" in row.declared:
        # A new entry never gets an old id, or earlier answers would seem to have chosen it.
        sent["id"] = row.stored["id"] if row.stored else secrets.token_hex(3)
    if "correct" in row.declared:
        sent["correct"] = f"{row.path}.correct" in request.form
    return sent
