"""The shape that a model is asked to reply in, and the reading of what it sends."""

import json
import re
from typing import Any

from marshmallow import EXCLUDE, Schema, ValidationError, fields

from app.base.llm.faults import ModelFault
from app.core.errors import Invalid
from engines.messages import Message

NOT_JSON = Message("model_reply_not_json", "The model's reply is not JSON.")
UNUSABLE = Message("model_reply_unusable", "The model's reply is unusable. {problem}")
FENCE = re.compile(r"\A```(?:json)?|```\Z")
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
    try:
        document = _with_tex_restored(json.loads(FENCE.sub("", content.strip()), strict=False))
    except (ValueError, RecursionError):
        raise ModelFault("invalid_json", NOT_JSON) from None
    try:
        return schema.load(document)
    except ValidationError as error:
        problem = Invalid.fields(error.messages).message
        raise ModelFault("invalid_output", UNUSABLE.format(problem=problem)) from None


def _described(field: fields.Field[Any]) -> dict[str, Any]:
    notes = {
        name: field.metadata[name] for name in ("description", "enum") if name in field.metadata
    }
    if isinstance(field, fields.Nested):
        return strict_json_schema(field.schema) | notes
    if isinstance(field, fields.List):
        return {"type": "array", "items": _described(field.inner)} | notes
    return {"type": "integer" if isinstance(field, fields.Integer) else "string"} | notes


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
