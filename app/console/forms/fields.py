"""Reads a form's fields from its HTML, so that all are found however a template wrote them."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from flask_babel import gettext
from lxml import etree

from app.console.inputs import tidy

CONTROLS = ("input", "select", "textarea")
CHECKABLE = ("checkbox", "radio")


class Kind(StrEnum):
    TEXT = "text"
    CHOICE = "choice"
    HIDDEN = "hidden"
    # Passwords and files, which are never kept or shown again.
    PRIVATE = "private"


EDITABLE = (Kind.TEXT, Kind.CHOICE)
KINDS = {
    "hidden": Kind.HIDDEN,
    "password": Kind.PRIVATE,
    "file": Kind.PRIVATE,
    "select": Kind.CHOICE,
    **dict.fromkeys(CHECKABLE, Kind.CHOICE),
}


@dataclass(frozen=True)
class Field:
    """All the elements of one name, such as a group of checkboxes."""

    elements: list[Any]

    @property
    def kind(self) -> Kind:
        kinds = {KINDS.get(_type(element), Kind.TEXT) for element in self.elements}
        return kinds.pop() if len(kinds) == 1 else next(kind for kind in Kind if kind in kinds)

    @property
    def values(self) -> list[str]:
        """A drop-down with no selected option has none: its first option is not stored."""
        return [value for element in self.elements for value in _values(element)]

    @property
    def label(self) -> str:
        first = self.elements[0]
        legend = first.xpath("normalize-space(ancestor::fieldset[1]/legend)")
        own = _label(first) if len(self.elements) == 1 else ""
        return " · ".join(filter(None, [legend, own]))

    @property
    def in_words(self) -> str:
        """The value as a person sees it."""
        first = self.elements[0]
        if _type(first) == "select":
            return ", ".join(first.xpath(".//option[@selected]/text()"))
        if _type(first) not in CHECKABLE:
            return tidy("\n".join(self.values))
        if len(self.elements) == 1:
            return str(gettext("ticked") if self.values else gettext("not ticked"))
        return ", ".join(_label(one) for one in self.elements if "checked" in one.attrib)


def read_fields(content: str) -> dict[str, Field]:
    # A hidden field can hold a whole file, which is over the parser's usual limit.
    root: Any = etree.fromstring(f"<form>{content}</form>", etree.HTMLParser(huge_tree=True))
    named: dict[str, list[Any]] = {}
    for element in root.iter(*CONTROLS):
        if (name := element.get("name")) is not None and element.get("disabled") is None:
            named.setdefault(name, []).append(element)
    return {name: Field(elements) for name, elements in named.items()}


def digest(values: Iterable[str]) -> str:
    """A short hash of a field's values. White space at their ends makes no difference."""
    given = sorted(filter(None, map(tidy, values)))
    return hashlib.blake2b(repr(given).encode(), digest_size=6).hexdigest() if given else ""


def _type(element: Any) -> str:
    return str(element.get("type", "text") if element.tag == "input" else element.tag)


def _values(element: Any) -> list[str]:
    match _type(element):
        case "select":
            return [one.get("value", one.text) for one in element.xpath(".//option[@selected]")]
        case "textarea":
            return [(element.text or "").removeprefix("\n")]
        case "checkbox" | "radio":
            return [element.get("value", "on")] if "checked" in element.attrib else []
    return [element.get("value", "")]


def _label(element: Any) -> str:
    label = "normalize-space((//label[@for = $id] | ancestor::label)[1])"
    return str(element.get("aria-label") or element.xpath(label, id=element.get("id", "")))
