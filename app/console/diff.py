"""What a draft changes in the live text, word by word."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from markupsafe import Markup, escape

# Matching is quadratic, so a rewritten passage longer than this is shown as replaced whole.
_MOST_WORDS = 1500


def text_diff(live: str, draft: str) -> Markup:
    """The draft's source, with <del> and <ins> around what differs."""
    return Markup("").join(
        piece
        for same, old, new in _runs(live.splitlines(True), draft.splitlines(True))
        for piece in ([escape(new)] if same else _reworded(old, new))
    )


def _reworded(old: str, new: str) -> Iterator[Markup]:
    old_words, new_words = (re.findall(r"\w+\s*|\W\s*", text) for text in (old, new))
    too_long = max(len(old_words), len(new_words)) > _MOST_WORDS
    for same, removed, added in [(False, old, new)] if too_long else _runs(old_words, new_words):
        if removed and not same:
            yield Markup("<del>{}</del>").format(removed)
        if added:
            yield escape(added) if same else Markup("<ins>{}</ins>").format(added)


def _runs(old: list[str], new: list[str]) -> Iterator[tuple[bool, str, str]]:
    for change, a, a_end, b, b_end in SequenceMatcher(None, old, new).get_opcodes():
        yield change == "equal", "".join(old[a:a_end]), "".join(new[b:b_end])
