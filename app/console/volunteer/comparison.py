"""Compares drafts with the live lessons that they would replace."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from app.console.diff import text_diff
from app.features.content.reviews import DraftView, LiveActivity, RunDetails

# Fields that only identify things, and are of no use to a reader of the text.
_NOT_COMPARED = ("id", "type", "skill_id", "indicator_id")


@dataclass(frozen=True)
class Differences:
    # By draft id. A draft that replaces nothing has no entry, and an unchanged one has None.
    drafts: dict[str, Markup | None]
    unmatched: list[LiveActivity]
    # By the name of each field that the run changes.
    package: dict[str, Markup | None]


def compare(details: RunDetails) -> Differences:
    """Pair each draft with the live lesson of its type and title, or else the next of its type."""
    left, pairs = list(details.replaces), {}
    kept = [draft for draft in details.items if draft.status != "discarded"]
    for by_title in (True, False):
        for draft in kept:
            alike = (
                live
                for live in left
                if live.type == draft.type and (live.title == draft.title or not by_title)
            )
            if draft.id not in pairs and (live := next(alike, None)):
                left.remove(live)
                pairs[draft.id] = _difference(_content(live), _content(draft))
    old, new = details.base_version.content, details.version.content
    package = {name: _difference(old.get(name), new.get(name)) for name in details.changed_fields}
    return Differences(pairs, left, package)


def _content(lesson: DraftView | LiveActivity) -> dict[str, Any]:
    return {"title": lesson.title, "body": lesson.body, "questions": lesson.questions}


def _difference(live: Any, draft: Any) -> Markup | None:
    old, new = ("".join(f"{line}\n" for line in _lines(each)) for each in (live, draft))
    return None if old == new else text_diff(old, new)


def _lines(content: Any) -> Iterator[str]:
    """All the text in it, with the right options ticked, so that a moved key shows too."""
    if isinstance(content, Mapping):
        if "correct" in content and "text" in content:
            yield f"{'☑' if content['correct'] else '☐'} {content['text']}"
            yield from _lines(content.get("feedback"))
        else:
            leading = sorted(content, key=lambda name: (name not in ("title", "text"), name))
            yield from _lines([content[name] for name in leading if name not in _NOT_COMPARED])
    elif isinstance(content, list):
        for part in content:
            yield from _lines(part)
    elif isinstance(content, str) and content:
        yield content
