"""The shape that a model is asked to reply in, and the reading of what it sends."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from marshmallow import EXCLUDE, Schema, ValidationError, fields

from app.base.llm.faults import NOT_JSON, ModelFault
from app.core.errors import Invalid
from engines.messages import Message

UNUSABLE = Message("model_reply_unusable", "The model's reply is unusable. {problem}")
# Some servers leave the opening tag out, because their own template wrote it.
REASONING_ENDS = re.compile(r"</(?:think|thinking|thought|reasoning)>|\[/THINK\]")
REASONING_BEGINS = re.compile(r"\s*(?:<(?:think|thinking|thought|reasoning)>|\[THINK\])")
OBJECT_BEGINS = re.compile(r'\{\s*"')
MOST_OBJECTS = 50
# A backslash with the JSON escape that it begins, or alone if it begins none, as in \sqrt.
BACKSLASH = re.compile(r'\\(["\\/bfnrt]|u[0-9a-fA-F]{4})?')
JSON_TYPES = {fields.Integer: "integer", fields.Number: "number", fields.Boolean: "boolean"}
MATHS = re.compile(r"\$\$[^$]+\$\$|\$[^$]+\$")
# A backslash that a model forgets to double is still valid JSON: \frac is a form feed and "rac".
SWALLOWED_COMMAND = re.compile(r"[\x08\f\r\t](?=[a-z])|\n(?=(?:eq|ot|otin|abla)\b)")


class ReplySchema(Schema):
    """A model's extra fields are dropped: they are not worth paying for the call again."""

    class Meta:
        unknown = EXCLUDE


def strict_json_schema(schema: Schema) -> dict[str, Any]:
    """A JSON Schema that every server accepts. It has no bounds, so marshmallow checks those."""
    properties = {name: _described(field) for name, field in schema.fields.items()}
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def read_reply(content: str, schema: Schema) -> Any:
    """The last document in the text that fits: a model may think aloud before it answers."""
    problems = []
    with suppress(RecursionError):
        for document in reversed(list(_documents(content))):
            try:
                return schema.load(_with_tex_restored(document))
            except ValidationError as error:
                problems.append(Invalid.fields(error.messages).message)
    if problems:
        raise ModelFault("invalid_output", UNUSABLE.format(problem=problems[0]))
    raise ModelFault("invalid_json", NOT_JSON)


def _documents(content: str) -> Iterator[Any]:
    """The text itself if it is JSON. Otherwise, the objects that follow the model's reasoning."""
    decoder = json.JSONDecoder(strict=False)
    text = BACKSLASH.sub(lambda found: found[0] if found[1] else r"\\", content)
    with suppress(ValueError):
        yield decoder.decode(text)
        return
    text, position = REASONING_ENDS.split(text)[-1], 0
    if REASONING_BEGINS.match(text):
        return
    for _ in range(MOST_OBJECTS):
        if not (start := OBJECT_BEGINS.search(text, position)):
            return
        try:
            document, position = decoder.raw_decode(text, start.start())
        except ValueError as error:
            # Go on from the fault, so that no part of a broken object is taken for the answer.
            position = max(start.end(), getattr(error, "pos", 0))
        else:
            yield document


def _described(field: fields.Field[Any]) -> dict[str, Any]:
    notes = {
        name: field.metadata[name] for name in ("description", "enum") if name in field.metadata
    }
    if isinstance(field, fields.Nested):
        return strict_json_schema(field.schema) | notes
    if isinstance(field, fields.List):
        return {"type": "array", "items": _described(field.inner)} | notes
    names = (name for kind, name in JSON_TYPES.items() if isinstance(field, kind))
    return {"type": next(names, "string")} | notes


def _with_tex_restored(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _with_tex_restored(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [_with_tex_restored(inner) for inner in value]
    if isinstance(value, str):
        return MATHS.sub(lambda maths: SWALLOWED_COMMAND.sub(_as_escape, maths[0]), value)
    return value


def _as_escape(control: re.Match[str]) -> str:
    return json.dumps(control[0]).strip('"')
