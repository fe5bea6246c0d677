"""Reads and writes a course as YAML.

Both use libyaml's event stream. PyYAML's tree of nodes would take five times the memory of the
course itself, and a file that is too large could be rejected only after it was all read.
"""

import sys
from collections.abc import Iterator
from itertools import chain
from typing import Any, NoReturn

import yaml

from app.core.errors import RequestError, TooLarge
from app.courses.schemas import MAX_COURSE_BYTES, MAX_PARTS
from engines.messages import Message

MAX_DEPTH = 32
# Keys count too. A course of nothing but short questions has one in every ten bytes.
MAX_VALUES = MAX_COURSE_BYTES // 8
NULLS = ("", "~", "null", "Null", "NULL")
TEXT = "tag:yaml.org,2002:str"

NOT_YAML = Message("yaml_unreadable", "This is not YAML: {cause}")
AT_LINE = Message("yaml_problem_at_line", "line {line} {problem}.")
SECOND_DOCUMENT = Message("yaml_second_document", "starts a second document")
ALIAS = Message("yaml_alias", "uses an alias; spell it out")
TAG = Message("yaml_tag", "has a tag; leave it out, or put text that starts with ! in quotes")
TOO_DEEP = Message("yaml_too_deep", "is nested too deeply")
KEY_NOT_TEXT = Message(
    "yaml_key_not_text", "has a key that is not text; put text that starts with {sign} in quotes"
)
KEY_TWICE = Message("yaml_key_twice", "gives {key!r} a second time")
BAD_SYNTAX = Message("yaml_bad_syntax", "cannot be read; check its indentation, colons and quotes")
BAD_CHARACTERS = Message("yaml_bad_characters", "it is not UTF-8, or holds a control character.")
TOO_MANY_VALUES = Message(
    "yaml_too_many_values", "The YAML has more than {most:,} keys and values. Split it."
)
LIST_TOO_LONG = Message(
    "yaml_list_too_long", "Line {line} starts a list of more than {most:,} entries."
)


def parse_yaml(text: bytes) -> Any:
    """Parse a document, leaving each scalar as text for the schemas to convert.

    YAML's own guesses make `007` a 7, the option `No` a boolean, and `1:30` ninety.
    """
    try:
        return _Reader(text).document()
    except yaml.MarkedYAMLError as error:
        # A quote that is never closed is noticed far from where it opens.
        is_unclosed = isinstance(error, yaml.scanner.ScannerError) and error.context_mark
        mark: Any = error.context_mark if is_unclosed else error.problem_mark
        raise _not_yaml(AT_LINE.format(line=mark.line + 1, problem=BAD_SYNTAX), error) from None
    except yaml.YAMLError as error:
        raise _not_yaml(BAD_CHARACTERS, error) from None


class _Reader:
    def __init__(self, text: bytes) -> None:
        self._events: Iterator[Any] = yaml.parse(text, yaml.CBaseLoader)
        self._values_left = MAX_VALUES

    def document(self) -> Any:
        starts = (event for event in self._events if isinstance(event, yaml.DocumentStartEvent))
        document = self._value(next(self._events), 1) if next(starts, None) else None
        if second := next(starts, None):
            _refuse(second, SECOND_DOCUMENT)
        return document

    def _value(self, event: Any, depth: int) -> Any:
        self._values_left -= 1
        if self._values_left < 0:
            raise TooLarge(TOO_MANY_VALUES.format(most=MAX_VALUES))
        if isinstance(event, yaml.AliasEvent):  # They can multiply a small file without limit.
            _refuse(event, ALIAS)
        if event.tag not in (None, "!", TEXT):
            _refuse(event, TAG)
        if isinstance(event, yaml.ScalarEvent):
            return None if event.implicit[0] and event.value in NULLS else event.value
        if depth > MAX_DEPTH:
            _refuse(event, TOO_DEEP)
        if isinstance(event, yaml.SequenceStartEvent):
            return [self._value(entry, depth + 1) for entry in self._entries(event)]
        return self._mapping(event, depth + 1)

    def _mapping(self, start: Any, depth: int) -> dict[str, Any]:
        mapping = {}
        for entry in self._entries(start):
            if not isinstance(key := self._value(entry, depth), str):
                _refuse(entry, KEY_NOT_TEXT.format(sign="{"))
            if key in mapping:
                _refuse(entry, KEY_TWICE.format(key=key))
            mapping[sys.intern(key)] = self._value(next(self._events), depth)
        return mapping

    def _entries(self, start: Any) -> Iterator[Any]:
        """The first event of each item or key. The caller reads the rest of it."""
        for count, event in enumerate(self._events):
            if isinstance(event, yaml.CollectionEndEvent):
                return
            if count == MAX_PARTS:
                line = start.start_mark.line + 1
                raise TooLarge(LIST_TOO_LONG.format(line=line, most=MAX_PARTS))
            yield event


def _refuse(event: Any, problem: Message) -> NoReturn:
    raise _not_yaml(AT_LINE.format(line=event.start_mark.line + 1, problem=problem))


def _not_yaml(cause: Message, error: yaml.YAMLError | None = None) -> RequestError:
    """The parser's own words are only in English, so they go into the details."""
    details = {"parser": str(error)} if error else {}
    return RequestError(NOT_YAML.format(cause=cause), details, code="malformed_body")


def write_yaml(course: dict[str, Any]) -> str:
    """Write a course. Text that a YAML reader could take for another type is put in quotes."""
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
