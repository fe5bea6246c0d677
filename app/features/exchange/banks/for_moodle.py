"""A question in the nearest form that Moodle takes from a GIFT file, and what differs there.

By default, Moodle refuses a whole file for one weight that is not on its list.
"""

import re
from collections.abc import Iterator
from copy import deepcopy

from app.base.files.basics import quoted
from app.features.exchange.banks.entries import Form, parts_of
from app.features.exchange.banks.gift_extras import Originals
from app.features.exchange.banks.key_order import (
    best_first,
    has_better_pattern_later,
    order_matters,
)
from engines.messages import Message

PARTIAL_CREDITS = sorted(
    {round(part / whole, 7) for whole in (2, 3, 4, 5, 6, 10) for part in range(1, whole)}
    | {round(1 / whole, 7) for whole in (7, 8, 9, 20)}
)
CREDIT_TOLERANCE = 0.00001
NOT_IN_TAGS = re.compile(r"[\x00-\x1f\x7f<>`\\]+")
MARKDOWN = re.compile(r"[\\*`]|\]\(")

FIRST_PATTERN = Message(
    "export_first_pattern",
    "Where several keys with * fit an answer, Moodle takes the first, not the best.",
)
ARROW_IN_FEEDBACK = Message(
    "export_arrow_in_feedback",
    "Moodle may show a backslash inside the -> of code or maths in a key's feedback.",
)
ARROW_IN_KEY = Message(
    "export_arrow_in_key",
    "GIFT cannot hold -> in the key {key}, so Moodle accepts any text between - and >.",
)
CREDIT_ROUNDED = Message(
    "export_credit_rounded", "Moodle has no credit of {percent:g}%, so it gives {nearest:g}%."
)
WEIGHTS_CHANGED = Message(
    "export_weights_changed",
    "Moodle takes only certain weights, so a partly right answer may score differently.",
)


class MoodleVersion:
    """`form` is to be written, `originals` undoes the changes, and `notes` are for the teacher."""

    def __init__(self, question: Form) -> None:
        self.form, self.originals = deepcopy(question), Originals()
        self.notes: list[Message] = list(_not_in_gift(question))
        self._clean_tags()
        if "answers" in question:
            self._order_keys()
            self._hide_arrows()
        if question["type"] == "multiple_choice":
            self._weigh_options()
        else:
            self._round_credits()

    def _clean_tags(self) -> None:
        tags = self.form.get("tags", [])
        cleaned = [name for tag in tags if (name := NOT_IN_TAGS.sub(" ", tag).strip())]
        if cleaned != tags:
            self.form["tags"], self.originals.tags = cleaned, (cleaned, tags)
            self.notes.append(
                Message("export_tag_changed", "A tag lost characters that Moodle does not allow.")
            )

    def _order_keys(self) -> None:
        if self.form.get("first_match") or not order_matters(self.form):
            return
        self.originals.order = best_first(self.form["answers"])
        self.form["answers"] = [self.form["answers"][index] for index in self.originals.order]
        if has_better_pattern_later(self.form["answers"]):
            self.notes.append(FIRST_PATTERN)

    def _hide_arrows(self) -> None:
        """Rewrite `->` in keys. Moodle would read them as matching pairs, and has no escape."""
        keys = self.form["answers"]
        for index, key in enumerate(keys if len(keys) > 1 else ()):
            feedback = key.get("feedback", "")
            if "text" in key and "->" in feedback and re.search("[`$]", feedback):
                self.notes.append(ARROW_IN_FEEDBACK)
            if "->" in (text := key.get("text", "")):
                key["text"] = text.replace("->", "-*>")
                self.originals.keys[index] = (key["text"], text)
                self.notes.append(ARROW_IN_KEY.format(key=quoted(text)))

    def _round_credits(self) -> None:
        for index, part in enumerate(self.form.get("answers") or parts_of(self.form)):
            credit = part.get("credit", 0)
            if credit > 0 and not part.get("correct") and _nearest(credit) != credit:
                self._set_credit(index, part, _nearest(credit))
                self.notes.append(
                    CREDIT_ROUNDED.format(
                        percent=round(credit * 100.0, 5), nearest=round(part["credit"] * 100, 5)
                    )
                )

    def _weigh_options(self) -> None:
        options = self.form["options"]
        wanted = [_weight(option, self.form) for option in options]
        # Moodle takes every option that earns something for a right one.
        weights = [
            _nearest(weight if option["correct"] else min(weight, 0))
            for option, weight in zip(options, wanted, strict=True)
        ]
        if round(sum(weight for weight in weights if weight > 0), 2) != 1:
            shares = iter(_even_shares(sum(weight > 0 for weight in weights)))
            weights = [next(shares) if weight > 0 else weight for weight in weights]
        for index, option in enumerate(options):
            if weights[index] != wanted[index] and self.form["scheme"] == "weighted":
                self._set_credit(index, option, weights[index])
            option["credit"] = weights[index]
        if weights != wanted:
            self.notes.append(WEIGHTS_CHANGED)

    def _set_credit(self, index: int, part: Form, credit: float) -> None:
        self.originals.credits[index] = (credit, part.get("credit"))
        part["credit"] = credit


def _weight(option: Form, question: Form) -> float:
    share = 1 / sum(each["correct"] == option["correct"] for each in question["options"])
    if question["scheme"] == "weighted":
        return round(float(option.get("credit", share if option["correct"] else 0)), 7)
    return round(share if option["correct"] else -share, 7)


def _nearest(credit: float) -> float:
    """The nearest credit that Moodle allows. Partial credit never becomes 0 or 1."""
    if credit < 0:
        return -_nearest(-credit)
    nearest = min(PARTIAL_CREDITS, key=lambda allowed: abs(allowed - credit))
    return credit if credit in (0, 1) or abs(nearest - credit) < CREDIT_TOLERANCE else nearest


def _even_shares(count: int) -> list[float]:
    """Weights from Moodle's list that add up to 1, or to more for over twenty options."""
    if count <= 10:
        return [round(1 / count, 7) for _ in range(count)]
    return [0.1 if index < 20 - count else 0.05 for index in range(count)]


def _not_in_gift(question: Form) -> Iterator[Message]:
    if question["points"] != 1:
        yield Message(
            "export_points",
            "It is worth {points:g} points here, and 1 in Moodle.",
            points=float(question["points"]),
        )
    if question["type"] in ("ordering", "statements"):
        yield Message("export_as_matching", "Moodle asks it, and scores it, as matching.")
    elif question.get("scheme") == "all_or_nothing":
        yield Message("export_all_or_nothing", "Moodle gives credit for a partly right answer.")
    if question.get("case_sensitive"):
        yield Message("export_case", "Moodle ignores capital letters in the answer.")
    if question.get("accent_sensitive") is False:
        yield Message("export_accents", "Moodle requires the accents in the answer.")
    if question.get("shuffle") is False:
        yield Message("export_shuffle", "Moodle may shuffle its options.")
    if "guidance" in question:
        yield Message("export_guidance", "Moodle does not get the guidance for the marker.")
    if "hints" in question:
        yield Message("export_hints", "Moodle does not get its hints.")
    if "unit" in question:
        yield Message("export_unit", "Moodle takes the number alone, with no unit.")
    if "passage" in question:
        yield Message("export_passage", "Moodle gets its passage as a description of its own.")
    if question.get("voided"):
        yield Message("export_voided", "Everyone gets its points here, but Moodle grades it.")
    matches = [pair["match"] for pair in question.get("pairs", ())]
    if any(map(MARKDOWN.search, matches + question.get("distractors", []))):
        yield Message("export_plain_matches", "Moodle shows its matches as plain text.")
