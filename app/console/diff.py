"""What a draft changes in the live text, word by word."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq

from markupsafe import Markup, escape

# Matching can take cubic time, so a changed stretch of more lines or words is replaced whole.
_LONGEST_STRETCH = 600


def text_diff(live: str, draft: str) -> Markup:
    """The draft's source, with <del> and <ins> around what differs."""
    return Markup("").join(
        piece
        for same, old, new in _runs(live.splitlines(True), draft.splitlines(True))
        for piece in ([escape(new)] if same else _reworded(old, new))
    )


def _reworded(old: str, new: str) -> Iterator[Markup]:
    for same, removed, added in _runs(*(re.findall(r"\w+\s*|\W\s*", text) for text in (old, new))):
        if removed and not same:
            yield Markup("<del>{}</del>").format(removed)
        if added:
            yield escape(added) if same else Markup("<ins>{}</ins>").format(added)


def _runs(old: list[str], new: list[str]) -> Iterator[tuple[bool, str, str]]:
    """Yield (is unchanged, old text, new text) for each stretch."""
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    head, tail = "".join(old[:start]), "".join(old[len(old) - end :])
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    yield True, head, head
    if max(len(old), len(new)) > _LONGEST_STRETCH:
        yield False, "".join(old), "".join(new)
    else:
        for change, a, a_end, b, b_end in SequenceMatcher(None, old, new).get_opcodes():
            yield change == "equal", "".join(old[a:a_end]), "".join(new[b:b_end])
    yield True, tail, tail


def _shared_start(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(eq, old, new)))
