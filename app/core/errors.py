"""The ways a request can be refused. The API, the console and the CLI each present them once."""

from typing import Any


class Refusal(Exception):
    """Something that the caller can mend. The message names the cause."""

    status = 400
    code = "bad_request"
    retry_after: int | None = None

    def __init__(self, message: str, details: Any = None, *, code: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.details = details or {}
        self.code = code or self.code


class Unauthenticated(Refusal):
    status = 401
    code = "unauthenticated"


class Forbidden(Refusal):
    status = 403
    code = "forbidden"


class NotFound(Refusal):
    """Also someone else's thing: whether it exists is none of the caller's business."""

    status = 404
    code = "not_found"

    def __init__(self, kind: str, id: str) -> None:
        super().__init__(f"There is no {kind} {id!r}.")


class Conflict(Refusal):
    status = 409
    code = "conflict"


class TooLarge(Refusal):
    status = 413
    code = "too_large"


class Invalid(Refusal):
    status = 422
    code = "invalid"

    @classmethod
    def field(cls, path: str, problem: str) -> "Invalid":
        return cls(f"{path}: {problem}", {path: [problem]})

    @classmethod
    def fields(cls, messages: Any) -> "Invalid":
        """From marshmallow's nested messages, flattened to paths like `answers.0.question_id`."""
        details = _flatten(messages, "")
        path, problems = next(iter(details.items()))
        more = f" (and {len(details) - 1} more)" if len(details) > 1 else ""
        return cls(f"{path}: {problems[0]}{more}", details)


class TooManyRequests(Refusal):
    status = 429
    code = "too_many_requests"

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Unavailable(Refusal):
    status = 503
    code = "unavailable"
    retry_after = 2


def _flatten(messages: Any, path: str) -> dict[str, list[str]]:
    if not isinstance(messages, dict):
        problems = messages if isinstance(messages, list) else [messages]
        return {path or "body": list(problems)}
    flat: dict[str, list[str]] = {}
    for key, inner in messages.items():
        flat |= _flatten(inner, path if key == "_schema" else f"{path}.{key}".lstrip("."))
    return flat
