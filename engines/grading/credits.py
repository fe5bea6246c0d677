"""Keeps the credits of a question's options in agreement with its key.

The key is the options that are marked `correct`. Credits that contradict it were written for an
earlier key, so the key decides and they are replaced. A small credit for a wrong option does not.
"""

from collections.abc import Mapping, Sequence
from math import isclose
from typing import Any

OptionForm = Mapping[str, Any]

CREDIT_PLACES = 7
# The error allowed in a sum of credits, so that three credits of 0.333 count as 1.
ROUNDING = 0.002


def contradicts_key(option: OptionForm, question_type: str) -> bool:
    """Whether a right option has a wrong option's credit, or the reverse."""
    if "credit" not in option:
        return False
    earns = option["credit"] > 0 if question_type == "multiple_choice" else option["credit"] == 1
    return bool(earns != option.get("correct", False))


def with_agreeing_credits(question: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of a question of any type, in which credits that contradict the key are replaced."""
    options = question.get("options")
    if not options:
        return dict(question)
    if question["type"] != "multiple_choice":
        options = [
            _without_credit(option) if contradicts_key(option, question["type"]) else option
            for option in options
        ]
    elif _are_for_another_key(options):
        options = _reweighted(options)
    return {**question, "options": options}


def _without_credit(option: OptionForm) -> OptionForm:
    return {name: value for name, value in option.items() if name != "credit"}


def _are_for_another_key(options: Sequence[OptionForm]) -> bool:
    if any(contradicts_key(option, "multiple_choice") for option in options):
        return not _are_partial_credits(options)
    return _key_grew(options)


def _are_partial_credits(options: Sequence[OptionForm]) -> bool:
    """Whether the key earns exactly 1, and all wrong options less than any one right option."""
    right = [option for option in options if option.get("correct")]
    if not any("credit" in option for option in right):
        right = [{"credit": 1 / len(right)}] * len(right)
    credits = [option.get("credit", 0) for option in right]
    for_wrong = sum(max(0, one.get("credit", 0)) for one in options if not one.get("correct"))
    return _add_up_to_one(credits) and for_wrong < min(credits) - ROUNDING


def _add_up_to_one(credits: Sequence[float]) -> bool:
    return min(credits) > 0 and isclose(sum(credits), 1, abs_tol=ROUNDING)


def _key_grew(options: Sequence[OptionForm]) -> bool:
    """Whether a right option has no credit, and the other right ones earn everything without it."""
    right = [option for option in options if option.get("correct")]
    if all("credit" in option for option in right):
        return False
    share = 1 / len(right)
    return bool(sum(option.get("credit", share) for option in right) - share >= 1 - ROUNDING)


def _reweighted(options: Sequence[OptionForm]) -> list[OptionForm]:
    """The right options share the points equally, unless their own credits already add up to 1.

    An option that has become wrong gets the largest penalty that the question had.
    """
    right = [option.get("credit", 0) for option in options if option.get("correct")]
    add_up_to_one = _add_up_to_one(right)
    share = round(1 / len(right), CREDIT_PLACES)
    penalty = min(0, *(option.get("credit", 0) for option in options))

    def reweighted(option: OptionForm) -> OptionForm:
        if option.get("correct"):
            return option if add_up_to_one else {**option, "credit": share}
        return {**option, "credit": penalty} if option.get("credit", 0) > 0 else option

    return [reweighted(option) for option in options]
