"""Reads the JSON that a platform sends. Platforms differ, so only what is needed is checked."""

from collections.abc import Mapping
from typing import Any

import httpx2
import msgspec

from app.core.errors import RequestError
from app.core.fields import UNSTORABLE
from app.features.lti.addresses import origin_of
from engines.messages import Message

# The standard's limit for an id.
LONGEST_ID = 255
LONGEST_NAME = 200
LONGEST_URL = 8000

BAD_FIELD = Message("lti_bad_field", "The LMS sent no valid “{name}”.")
BAD_STATUS = Message("lti_bad_status", "The LMS answered {url} with the status {status}.")
NOT_JSON = Message("lti_not_json", "The LMS did not answer {url} with JSON.")


class LmsFailed(RequestError):
    status = 502
    code = "lms_failed"


class Document:
    """A JSON object. Anything else reads as an empty one, since PHP writes that as `[]`."""

    def __init__(self, value: object) -> None:
        self.values: Mapping[str, Any] = value if isinstance(value, dict) else {}

    @classmethod
    def of_reply(cls, reply: httpx2.Response, url: str) -> "Document":
        if not reply.is_success:
            raise LmsFailed(BAD_STATUS.format(url=url, status=reply.status_code))
        try:
            return cls(msgspec.json.decode(reply.content))
        except (ValueError, RecursionError):
            raise LmsFailed(NOT_JSON.format(url=url)) from None

    def part(self, name: str) -> "Document":
        return Document(self.values.get(name))

    def parts(self, name: str) -> list["Document"]:
        if not isinstance(listed := self.values.get(name), list):
            raise bad_field(name)
        return list(map(Document, listed))

    def text(self, name: str, longest: int = LONGEST_ID) -> str | None:
        """A whole number counts as its digits."""
        if (value := self.values.get(name)) in (None, ""):
            return None
        if type(value) not in (str, int) or not _is_storable(text := str(value), longest):
            raise bad_field(name)
        return text

    def required(self, name: str, longest: int = LONGEST_ID) -> str:
        if text := self.text(name, longest):
            return text
        raise bad_field(name)

    def texts(self, name: str) -> list[str]:
        listed = self.values.get(name)
        items = listed if isinstance(listed, list) else []
        return [item for item in items if isinstance(item, str) and _is_storable(item, LONGEST_URL)]

    def url(self, name: str) -> str | None:
        """An LMS leaves a variable such as `$LineItem.url` as it is when it has no value."""
        url = self.text(name, LONGEST_URL)
        if not url or url.startswith("$"):
            return None
        if not origin_of(url):
            raise bad_field(name)
        return url

    def required_url(self, name: str) -> str:
        if url := self.url(name):
            return url
        raise bad_field(name)

    def label(self, *names: str) -> str | None:
        """These fields as one line for people to read. An odd one is tidied, and not refused."""
        texts = (text for name in names if isinstance(text := self.values.get(name), str))
        return " ".join(UNSTORABLE.sub("", " ".join(texts)).split())[:LONGEST_NAME] or None


def bad_field(name: str) -> RequestError:
    return RequestError(BAD_FIELD.format(name=name.rpartition("/")[2]))


def _is_storable(text: str, longest: int) -> bool:
    return len(text) <= longest and not UNSTORABLE.search(text)
