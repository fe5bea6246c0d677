"""Reads the fields of a knowledge package that `parts/package_fields.html` draws."""

from collections.abc import Mapping
from typing import Any

from flask import request

from app.console.inputs import retyped, typed

TEXTS = ("definition", "mental_model", "visual_analogy")
LISTS = ("core_principles", "examples", "counter_examples", "common_misconceptions")


def typed_package(before: Mapping[str, Any], **more: Any) -> dict[str, Any]:
    """A blank that was never filled in is left out, so that it makes no new version."""
    written: dict[str, Any] = {name: retyped(name, before.get(name)) or "" for name in TEXTS}
    written |= {name: [text for _, text in typed_list(name, before)] for name in LISTS}
    filled = {name: it for name, it in (written | more).items() if it or before.get(name)}
    return typed("title") | filled


def typed_list(name: str, before: Mapping[str, Any]) -> list[tuple[Any, str]]:
    """Read a list as (old entry, new text). Old entries have a field each, new ones a line each."""
    fields = {f"{name}.{number}": old for number, old in enumerate(before.get(name) or ())}
    kept = [(old, text) for field, old in fields.items() if (text := retyped(field, old))]
    added = filter(None, map(str.strip, request.form.get(name, "").splitlines()))
    return kept + [(None, line) for line in added]
