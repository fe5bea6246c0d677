"""Reads a whole course from a JSON or YAML file."""

from typing import Any

import msgspec

from app.base.files.basics import text_of
from app.core.errors import Invalid
from app.core.fields import load
from app.courses.schemas import CourseSchema
from app.features.course_files.course_yaml import parse_yaml
from engines.messages import Message


def read_course_file(name: str, data: bytes) -> dict[str, Any]:
    """JSON if the name says so, and otherwise YAML."""
    parse = _parse_json if name.lower().endswith(".json") else parse_yaml
    return load(CourseSchema(), parse(data))


def _parse_json(data: bytes) -> object:
    try:
        return msgspec.json.decode(text_of(data))
    except (ValueError, RecursionError) as error:
        raise Invalid(
            Message("import_not_json", "This is not JSON: {detail}", detail=str(error))
        ) from None
