"""Ids for the texts that a student picks or arranges. The ids reveal nothing about the key."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from hashlib import blake2b

from engines.seeds import random_number


def part_id(question_id: str, kind: str, text: str, copy: int = 0) -> str:
    """A hash of what the student sees anyway. It needs no secret, and a key fix keeps it."""
    named = "\0".join((question_id, kind, text, str(copy)))
    return blake2b(named.encode(), digest_size=6).hexdigest()


def texts_by_id(question_id: str, kind: str, texts: Iterable[str]) -> dict[str, str]:
    """Each text by its id, in the order given. A repeated text gets an id for each copy."""
    copies: Counter[str] = Counter()
    by_id = {}
    for text in texts:
        by_id[part_id(question_id, kind, text, copies[text])] = text
        copies[text] += 1
    return by_id


def place_of(id: str, seed: int | None) -> str | int:
    """What a part is sorted by for a student: its id, mixed with the seed of their attempt.

    This sometimes gives the right order, and it must stay so. If the right order were avoided,
    the order that a student gets would tell them something about the key.
    """
    return id if seed is None else random_number(seed, id)


def shuffled(texts: Mapping[str, str], seed: int | None) -> list[dict[str, str]]:
    """The texts with their ids, in the order in which a student gets them."""
    return [{"id": id, "text": texts[id]} for id in sorted(texts, key=partial(place_of, seed=seed))]


def reworded(before: Iterable[str], after: Iterable[str]) -> dict[str, str]:
    """Map old ids to new ones where a text was replaced, as in a typo fix.

    A text is replaced by the one in its position. A single one may also have moved with a new key.
    """
    old, new = list(before), list(after)
    removed, added = set(old) - set(new), set(new) - set(old)
    if len(old) != len(new):
        return {}
    ids = {was: now for was, now in zip(old, new, strict=True) if was in removed and now in added}
    gone, come = removed - ids.keys(), added - set(ids.values())
    return ids | {gone.pop(): come.pop()} if len(gone) == 1 else ids
