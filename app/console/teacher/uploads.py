"""A file is sent twice: first for a preview, and then by the preview's form to be imported.

So nothing is kept on the server in between, and what is imported is what was previewed.
"""

import base64

from flask import request

from app.base.files.basics import File, ImportLimits
from app.base.files.transfer import uploaded
from app.base.web.api import MEGABYTE, runtime
from app.console.forms import receipts
from app.core.errors import Invalid
from engines.messages import Message

INCOMPLETE = Message("upload_incomplete", "The file did not arrive whole. Choose it again.")


def largest_upload() -> int:
    """The largest request, allowing for Base64, which makes a file a third longer."""
    return runtime().settings.of(ImportLimits).import_max_bytes * 4 // 3 + MEGABYTE


def is_preview() -> bool:
    return "previewed" not in request.form


def sent_file() -> File:
    if is_preview():
        return uploaded()
    try:
        return File(request.form.get("file_name", ""), base64.b64decode(request.form["previewed"]))
    except ValueError:
        raise Invalid(INCOMPLETE) from None


def fields_to_resend(file: File) -> dict[str, str]:
    """The hidden fields that send the file again."""
    receipts.skip()
    return {"file_name": file.name, "previewed": base64.b64encode(file.data).decode()}
