"""Matches a file's questions with a quiz's stored ones, so that answers stay attached to them."""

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
    """Give each question the id of its stored match, or a new id. Surer matches come first."""
    unmatched = dict(stored)
    found: dict[str, Form] = {}

    def match_by(new_key: Callable[[Form], Hashable], old_key: Callable[[Form], Hashable]) -> None:
        waiting = grouped(reversed(list(unmatched.values())), old_key)
        for question in questions:
            if question["id"] not in found and (alike := waiting.get(new_key(question))):
                found[question["id"]] = unmatched.pop(alike.pop()["id"])

    match_by(lambda new: source_ids[new["id"]], lambda old: old["id"])
    # Among questions that ask alike, such as "Name the river.", only the key tells them apart.
    match_by(with_key, with_key)
    match_by(lambda new: id_in(quiz_id, new), lambda old: old["id"])
    match_by(asked, asked)
    found |= _reworded([new for new in questions if new["id"] not in found], unmatched)
    # The id that a new question would get may have gone to one that was recognised otherwise.
    taken = set(stored)
    return [
        _updated(found[new["id"]], new)
        if new["id"] in found
        else new | {"id": _unused_id(id_in(quiz_id, new), taken)}
        for new in questions
    ]


def with_key(form: Form) -> Hashable:
    """A value that is equal for questions that ask the same and have the same right answers."""
    if form["type"] == "cloze":
        return asked(form), tuple(with_key(gap | {"text": ""}) for gap in form["gaps"])
    if form["type"] not in BANK_TYPES:
        return asked(form)
    right = sorted(part["text"] for part in parts_of(form) if part["correct"])
    typed = [sorted(answer.items()) for answer in form.get("answers", ())]
    pairs = sorted((pair["prompt"], pair["match"]) for pair in form.get("pairs", ()))
    return asked(form), repr((right, typed, pairs, form.get("items")))


def _reworded(questions: Sequence[Form], unmatched: Mapping[str, Form]) -> dict[str, Form]:
    """Match questions whose text is unique on both sides, if most options are unchanged."""
    before = grouped(unmatched.values(), lambda old: asked(old)[:2])
    found = {}
    for text, (new, *twins) in grouped(questions, lambda new: asked(new)[:2]).items():
        if not twins and len(olds := before.get(text, [])) == 1:
            options, earlier = set(asked(new)[2:]), set(asked(olds[0])[2:])
            if 2 * len(options & earlier) > max(len(options), len(earlier)):
                found[new["id"]] = olds[0]
    return found


def _unused_id(id: str, taken: set[str]) -> str:
    while id in taken:
        id = stable_id(id.partition("_")[0], id)
    taken.add(id)
    return id


def _updated(old: Form, new: Form) -> Form:
    """Merge the file's version into the stored one, keeping fields that the file does not set."""
    is_tagged = "skill_id" in new or "indicator_id" in new
    kept = ("voided",) if is_tagged else ("voided", "skill_id", "indicator_id")
    form = {name: old[name] for name in kept if name in old} | new | {"id": old["id"]}
    form = _with_old_part_ids(old, form)
    if "gaps" in form:
        earlier = {gap["id"]: gap for gap in old.get("gaps", ())}
        form["gaps"] = [
            _with_old_part_ids(earlier.get(gap["id"], gap), gap) for gap in form["gaps"]
        ]
    return old if form == old else form  # Most are unchanged, and need not be held twice.


def _with_old_part_ids(old: Form, new: Form) -> Form:
    """Stored answers name options and statements by their ids."""
    if not (parts := parts_of(new)):
        return new
    ids, field = _part_ids(parts_of(old), parts), "options" if "options" in new else "statements"
    return new | {field: [part | {"id": id} for part, id in zip(parts, ids, strict=True)]}


def _part_ids(old: list[Form], new: list[Form]) -> list[str]:
    """An option keeps the id of one with the same text, or of the one that it replaces."""
    by_text = grouped(reversed(old), lambda part: part["text"])
    ids = [alike.pop()["id"] if (alike := by_text.get(part["text"])) else None for part in new]
    taken = {part["id"] for part in old}
    for index, part in enumerate(new):
        if ids[index] is None:
            is_corrected = len(old) == len(new) and old[index]["id"] not in ids
            ids[index] = old[index]["id"] if is_corrected else _unused_id(part["id"], taken)
    return [id for id in ids if id]
