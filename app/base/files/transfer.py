"""Files over HTTP, for the API and the console alike."""

import io
from typing import Any

from flask import Response, request, send_file
from marshmallow import Schema
from werkzeug.exceptions import RequestEntityTooLarge

from app.base.files.basics import MEGABYTE, File, ImportLimits, megabytes, read_limited
from app.base.web.api import runtime
from app.core.errors import Invalid, TooLarge
from engines.messages import Message

MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "gift": "text/plain",
    "yaml": "application/yaml",
}
BINARY = {"type": "string", "format": "binary"}


def uploaded() -> File:
    """The multipart field `file`. Call it before anything else reads the form."""
    limits = runtime().settings.of(ImportLimits)
    request.max_content_length = request.max_form_memory_size = limits.import_max_bytes + MEGABYTE
    try:
        file = request.files.get("file")
    except RequestEntityTooLarge:
        most = megabytes(limits.import_max_bytes)
        raise TooLarge(
            Message("upload_too_large", "An upload is at most {most}.", most=most)
        ) from None
    if file is None:
        raise Invalid.field(
            "file", Message("upload_field_missing", "Send the file as the multipart field `file`.")
        )
    return File(file.filename or "", read_limited(file.stream, limits))


def download(file: File) -> Response:
    media_type = MEDIA_TYPES[file.name.rpartition(".")[2]]
    response = send_file(io.BytesIO(file.data), media_type, True, file.name, conditional=False)
    response.headers["Cache-Control"] = "no-store"
    return response


def describe_upload(options: type[Schema]) -> dict[str, Any]:
    form = {"type": "object", "properties": {"file": BINARY}, "required": ["file"]}
    return {
        "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": form}}},
        "parameters": [{"in": "query", "schema": options}],
    }


def describe_download(*formats: str) -> dict[str, Any]:
    return describe_file(*(MEDIA_TYPES[format] for format in formats))


def describe_file(*media_types: str) -> dict[str, Any]:
    """Generators know few media types. They take the first that they know, here plain bytes."""
    content: dict[str, Any]
    if all(kind.startswith("text/") for kind in media_types):
        content = {kind: {"schema": {"type": "string"}} for kind in media_types}
    else:
        content = {"application/octet-stream": {"schema": BINARY}}
        content |= {kind: {} for kind in media_types}
    return {"responses": {200: {"description": "The file", "content": content}}}
