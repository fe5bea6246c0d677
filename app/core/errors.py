"""The ways a request can be refused. The API, the console and the CLI each present them once."""

from collections.abc import Iterator
from typing import Any

from app.core.nouns import NOUNS
from engines.messages import Message


class OperatorError(Exception):
    """A setting or a command is wrong. Only the operator reads the cause, so it is in English."""


class RequestError(Exception):
    """Something that the caller can fix. The message names the cause."""

    status = 400
    code = "bad_request"
    retry_after: int | None = None

    def __init__(self, message: Message, details: Any = None, *, code: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.details = details or {}
        self.code = code or self.code

    def problems(self) -> Iterator[tuple[str, Message]]:
        """Each field's path with each of its problems. Other details are left out."""
        for path, problems in self.details.items():
            if isinstance(problems, list):
                yield from ((path, problem) for problem in problems if isinstance(problem, Message))


class Unauthenticated(RequestError):
    status = 401
    code = "unauthenticated"


class Forbidden(RequestError):
    status = 403
    code = "forbidden"


class NotFound(RequestError):
    """Also raised for what belongs to someone else, so the caller cannot learn that it exists."""

    status = 404
    code = "not_found"

    def __init__(self, kind: str, id: str) -> None:
        super().__init__(no_such(kind, id))


def no_such(kind: str, id: str) -> Message:
    """`kind` is one of `NOUNS`, or a `Message`."""
    return Message("no_such_thing", "There is no {kind} {id!r}.", kind=NOUNS.get(kind, kind), id=id)


class Conflict(RequestError):
    status = 409
    code = "conflict"


class TooLarge(RequestError):
    status = 413
    code = "too_large"


class Invalid(RequestError):
    status = 422
    code = "invalid"

    @staticmethod
    def field(path: str, problem: Message) -> "InvalidFields":
        """`path` is a field's, or a `Message` that names a place in a file."""
        return InvalidFields({path: [problem]})

    @staticmethod
    def fields(messages: Any) -> "InvalidFields":
        """From marshmallow's nested messages, flattened to paths like `answers.0.question_id`."""
        return InvalidFields(_flatten(messages, ""))


class InvalidFields(Invalid):
    """Its details hold each field's problems, and its message only quotes the first."""

    def __init__(self, details: dict[str, list[Message]]) -> None:
        path, problems = next(iter(details.items()))
        message = Message("field_problem", "{path}: {problem}", path=path, problem=problems[0])
        if more := len(details) - 1:
            message = Message(
                "field_problems", "{first} (and {more} more)", first=message, more=more
            )
        super().__init__(message, details)


class TooManyRequests(RequestError):
    status = 429
    code = "too_many_requests"

    def __init__(self, message: Message, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Unavailable(RequestError):
    status = 503
    code = "unavailable"
    retry_after = 2


def _flatten(messages: Any, path: str) -> dict[str, list[Message]]:
    if not isinstance(messages, dict):
        problems = messages if isinstance(messages, list) else [messages]
        return {path or "body": [_as_message(problem) for problem in problems]}
    flat: dict[str, list[Message]] = {}
    for key, inner in messages.items():
        flat |= _flatten(inner, _joined(path, key))
    return flat


def _as_message(problem: str) -> Message:
    """A library's own sentence is passed on in English, rather than lost."""
    if isinstance(problem, Message):
        return problem
    return Message("field_other_problem", "{problem}", problem=problem)


def _joined(path: str, key: object) -> str:
    if key == "_schema":
        return path
    if path:
        return f"{path}.{key}"
    return key if isinstance(key, Message) else str(key)
