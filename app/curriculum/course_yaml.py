"""A course as YAML, in and out.

Both ways go by libyaml's events. PyYAML's tree of nodes would take five times the memory of the
course itself, and could be refused only once it was whole.
"""

import sys
from collections.abc import Iterator
from itertools import chain
from typing import Any, NoReturn

import yaml

from app.core.errors import Refusal, TooLarge
from app.curriculum.schemas import MAX_COURSE_BYTES, MAX_PARTS

MAX_DEPTH = 32
# Keys count too. A course of nothing but short questions has one in every ten bytes.
MAX_VALUES = MAX_COURSE_BYTES // 8
NULLS = ("", "~", "null", "Null", "NULL")
TEXT = "tag:yaml.org,2002:str"


def parse_yaml(text: bytes) -> Any:
    """Scalars stay as they were typed, for the schemas to read.

    YAML's own guesses make `007` a 7, the option `No` a boolean, and `1:30` ninety.
    """
    try:
        return _Reader(text).document()
    except yaml.YAMLError as error:
        raise Refusal(f"This is not YAML: {error}", code="malformed_body") from None


class _Reader:
    def __init__(self, text: bytes) -> None:
        self._events: Iterator[Any] = yaml.parse(text, yaml.CBaseLoader)
        self._values_left = MAX_VALUES

    def document(self) -> Any:
        starts = (event for event in self._events if isinstance(event, yaml.DocumentStartEvent))
        document = self._value(next(self._events), 1) if next(starts, None) else None
        if second := next(starts, None):
            _refuse(second, "starts a second document")
        return document

    def _value(self, event: Any, depth: int) -> Any:
        self._values_left -= 1
        if self._values_left < 0:
            raise TooLarge(f"The YAML has more than {MAX_VALUES:,} keys and values. Split it.")
        if isinstance(event, yaml.AliasEvent):  # They can multiply a small file without limit.
            _refuse(event, "uses an alias; spell it out")
        if event.tag not in (None, "!", TEXT):
            _refuse(event, "has a tag; leave it out, or put text that starts with ! in quotes")
        if isinstance(event, yaml.ScalarEvent):
            return None if event.implicit[0] and event.value in NULLS else event.value
        if depth > MAX_DEPTH:
            _refuse(event, "is nested too deeply")
        if isinstance(event, yaml.SequenceStartEvent):
            return [self._value(entry, depth + 1) for entry in self._entries(event)]
        return self._mapping(event, depth + 1)

    def _mapping(self, start: Any, depth: int) -> dict[str, Any]:
        mapping = {}
        for entry in self._entries(start):
            if not isinstance(key := self._value(entry, depth), str):
                _refuse(entry, "has a key that is not text; put text that starts with { in quotes")
            if key in mapping:
                _refuse(entry, f"gives {key!r} a second time")
            mapping[sys.intern(key)] = self._value(next(self._events), depth)
        return mapping

    def _entries(self, start: Any) -> Iterator[Any]:
        """The first event of each item or key. The caller reads the rest of it."""
        for count, event in enumerate(self._events):
            if isinstance(event, yaml.CollectionEndEvent):
                return
            if count == MAX_PARTS:
                line = start.start_mark.line + 1
                raise TooLarge(f"Line {line} starts a list of more than {MAX_PARTS:,} entries.")
            yield event


def _refuse(event: Any, problem: str) -> NoReturn:
    raise yaml.YAMLError(f"line {event.start_mark.line + 1} {problem}.")


def write_yaml(course: dict[str, Any]) -> str:
    """Text that any reader of YAML would take for something else is put in quotes."""
    dumper: Any = yaml.SafeDumper(None)  # type: ignore[arg-type]

    def events(value: Any) -> Iterator[yaml.Event]:
        if isinstance(value, dict):
            yield yaml.MappingStartEvent(None, None, True)
            for pair in value.items():
                for part in pair:
                    yield from events(part)
            yield yaml.MappingEndEvent()
        elif isinstance(value, list):
            yield yaml.SequenceStartEvent(None, None, True)
            for item in value:
                yield from events(item)
            yield yaml.SequenceEndEvent()
        else:
            node = dumper.represent_data(value)
            needs_no_quotes = node.tag == dumper.resolve(yaml.ScalarNode, node.value, (True, False))
            style = "|" if "\n" in node.value else None
            yield yaml.ScalarEvent(None, None, (needs_no_quotes, True), node.value, style=style)

    opening = yaml.StreamStartEvent(), yaml.DocumentStartEvent()
    closing = yaml.DocumentEndEvent(), yaml.StreamEndEvent()
    stream = chain(opening, events(course), closing)
    text: str = yaml.emit(stream, Dumper=yaml.CSafeDumper, allow_unicode=True, width=100)
    return text
