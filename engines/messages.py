"""Sentences for people, which can be put into the reader's language later."""

from collections.abc import Mapping
from string import Formatter
from typing import Any, Self


class Message(str):
    """An English sentence that keeps its code and its parameters.

        Message("too_long", "Longer than {most:,} characters.", most=200)

    Write the code and the template as literals, because the catalogue of translations is made
    from them. A parameter may be another `Message`. Joining or slicing gives a plain `str`, which
    cannot be translated.
    """

    code: str
    template: str
    parameters: Mapping[str, Any]

    def __new__(cls, code: str, template: str, /, **parameters: Any) -> Self:
        """With no parameters, the template's placeholders stay open for `format`."""
        message = super().__new__(cls, template.format(**parameters) if parameters else template)
        message.code, message.template, message.parameters = code, template, parameters
        return message

    def format(self, /, **parameters: Any) -> "Message":  # type: ignore[override]
        """Fill in the placeholders. A validation library calls this on the messages it is given.

        Values that have no placeholder are dropped, since one of them may be a refused password.
        """
        places = {place for _, place, _, _ in Formatter().parse(self.template)}
        placed = {name: value for name, value in parameters.items() if name in places}
        return Message(self.code, self.template, **{**self.parameters, **placed})

    def __getnewargs_ex__(self) -> tuple[tuple[str, str], dict[str, Any]]:
        return (self.code, self.template), dict(self.parameters)
