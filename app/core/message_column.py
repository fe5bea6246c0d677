"""A text column that gives a `Message` back as a `Message`, so that it can still be translated."""

import msgspec
from sqlalchemy import Dialect
from sqlalchemy.types import TypeDecorator

from app.core.tables import STRING
from engines.messages import Message

# Starts a stored `Message`. Plain text that starts with it is stored with it doubled.
MARKER = "\x1e"


class _Parts(msgspec.Struct):
    code: str
    template: str
    parameters: "dict[str, str | int | float | _Parts]"


class MessageText(TypeDecorator[str]):
    """Plain text is stored as it is. A message's parameters are texts, numbers or messages."""

    impl = STRING
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if isinstance(value, Message):
            return MARKER + msgspec.json.encode(_to_parts(value)).decode()
        return MARKER + value if value and value.startswith(MARKER) else value

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        if not value or not value.startswith(MARKER):
            return value
        try:
            return _to_message(msgspec.json.decode(value[1:], type=_Parts))
        except msgspec.DecodeError:
            return value[1:]


def _to_parts(message: Message) -> _Parts:
    parameters = {
        name: _to_parts(value) if isinstance(value, Message) else _plain(value)
        for name, value in message.parameters.items()
    }
    return _Parts(message.code, message.template, parameters)


def _plain(value: object) -> str | int | float:
    return value if isinstance(value, int | float) and not isinstance(value, bool) else str(value)


def _to_message(parts: _Parts) -> Message:
    parameters = {
        name: _to_message(value) if isinstance(value, _Parts) else value
        for name, value in parts.parameters.items()
    }
    return Message(parts.code, parts.template, **parameters)
