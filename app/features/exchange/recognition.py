"""Telling which of a file's questions a quiz already has, so that answers stay attached to them."""

from collections.abc import Callable, Hashable, Mapping, Sequence

from app.core.collections import grouped
from app.features.exchange.banks.entries import BANK_TYPES, Form, asked, parts_of
from app.features.exchange.ids import stable_id


def id_in(quiz_id: str, question: Form) -> str:
    """Two quizzes of a course may ask the same question, each under an id of its own."""
    return stable_id("q", quiz_id, question["id"])


def recognise(
    quiz_id: str,
    questions: Sequence[Form],
    source_ids: Mapping[str, str],
    stored: Mapping[str, Form],
) -> list[Form]:
    """The questions as they are to be saved. The surest signs are tried first."""
    unclaimed = dict(stored)
    found: dict[str, Form] = {}

    def claim(new_sign: Callable[[Form], Hashable], old_sign: Callable[[Form], Hashable]) -> None:
        waiting = grouped(reversed(list(unclaimed.values())), old_sign)
        for question in questions:
            if question["id"] not in found and (alike := waiting.get(new_sign(question))):
                found[question["id"]] = unclaimed.pop(alike.pop()["id"])

    claim(lambda new: source_ids[new["id"]], lambda old: old["id"])
    # Among questions that ask alike, such as "Name the river.", only the key tells them apart.
    claim(with_key, with_key)
    claim(lambda new: id_in(quiz_id, new), lambda old: old["id"])
    claim(asked, asked)
    found |= _reworded([new for new in questions if new["id"] not in found], unclaimed)
    # The id that a new question would get may have gone to one that was recognised otherwise.
    taken = set(stored)
    return [
        _succeeding(found[new["id"]], new)
        if new["id"] in found
        else new | {"id": _free(id_in(quiz_id, new), taken)}
        for new in questions
    ]


def with_key(form: Form) -> Hashable:
    """Equal for questions that ask the same and have the same right answers."""
    if form["type"] not in BANK_TYPES:
        return asked(form)
    right = sorted(part["text"] for part in parts_of(form) if part["correct"])
    typed = [sorted(answer.items()) for answer in form.get("answers", ())]
    pairs = sorted((pair["prompt"], pair["match"]) for pair in form.get("pairs", ()))
    return asked(form), repr((right, typed, pairs, form.get("items")))


def _reworded(questions: Sequence[Form], unclaimed: Mapping[str, Form]) -> dict[str, Form]:
    """A question whose text stands once on each side, with most of its options as they were."""
    before = grouped(unclaimed.values(), lambda old: asked(old)[:2])
    found = {}
    for text, (new, *twins) in grouped(questions, lambda new: asked(new)[:2]).items():
        if not twins and len(olds := before.get(text, [])) == 1:
            options, earlier = set(asked(new)[2:]), set(asked(olds[0])[2:])
            if 2 * len(options & earlier) > max(len(options), len(earlier)):
                found[new["id"]] = olds[0]
    return found


def _free(id: str, taken: set[str]) -> str:
    while id in taken:
        id = stable_id(id.partition("_")[0], id)
    taken.add(id)
    return id


def _succeeding(old: Form, new: Form) -> Form:
    """What a teacher set here, and the file says nothing of, stays."""
    is_tagged = "skill_id" in new or "indicator_id" in new
    kept = ("voided",) if is_tagged else ("voided", "skill_id", "indicator_id")
    form = {name: old[name] for name in kept if name in old} | new | {"id": old["id"]}
    if parts := parts_of(new):
        ids = _part_ids(parts_of(old), parts)
        field = "options" if "options" in new else "statements"
        form[field] = [part | {"id": id} for part, id in zip(parts, ids, strict=True)]
    return old if form == old else form  # Most are unchanged, and need not be held twice.


def _part_ids(old: list[Form], new: list[Form]) -> list[str]:
    """An option keeps its id if it has the same text, or stands where one that is gone stood."""
    by_text = grouped(reversed(old), lambda part: part["text"])
    ids = [alike.pop()["id"] if (alike := by_text.get(part["text"])) else None for part in new]
    taken = {part["id"] for part in old}
    for place, part in enumerate(new):
        if ids[place] is None:
            is_mended = len(old) == len(new) and old[place]["id"] not in ids
            ids[place] = old[place]["id"] if is_mended else _free(part["id"], taken)
    return [id for id in ids if id]
