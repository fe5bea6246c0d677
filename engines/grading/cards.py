"""Texts for a student to pick or arrange, under ids that say nothing of the key."""

from collections import Counter
from collections.abc import Iterable, Mapping
from hashlib import blake2b


def card_id(question_id: str, pile: str, text: str, copy: int = 0) -> str:
    """Made only of what the student sees anyway, so it needs no secret and survives a key fix."""
    named = "\0".join((question_id, pile, text, str(copy)))
    return blake2b(named.encode(), digest_size=6).hexdigest()


def cards(question_id: str, pile: str, texts: Iterable[str]) -> dict[str, str]:
    """Each text by its id, in the order given. A repeated text gets an id for each copy."""
    copies: Counter[str] = Counter()
    by_id = {}
    for text in texts:
        by_id[card_id(question_id, pile, text, copies[text])] = text
        copies[text] += 1
    return by_id


def dealt(texts: Mapping[str, str]) -> list[dict[str, str]]:
    """The cards in the order of their ids.

    That is now and then the right order, and must be. Anyone can compute this order, so dealing
    another in its place would tell the student that this one is the key.
    """
    return [{"id": id, "text": texts[id]} for id in sorted(texts)]


def reworded(before: Iterable[str], after: Iterable[str]) -> dict[str, str]:
    """Old ids to new, where a text has given its place to a new one, as when a typo is mended."""
    old, new = list(before), list(after)
    gone, come = set(old) - set(new), set(new) - set(old)
    if len(old) != len(new):
        return {}
    return {was: now for was, now in zip(old, new, strict=True) if was in gone and now in come}
