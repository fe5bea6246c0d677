"""Tick every option that applies."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from engines.grading.choice import ChoiceQuestion, Option, chosen_ids
from engines.grading.question import Grade, Response
from engines.grading.scores import ONE, ZERO

# Enough for every way to tick six options. Further grades are computed each time.
MOST_CACHED_GRADES = 64


class MultipleChoice(ChoiceQuestion, name="multiple_choice"):
    answered_with = ("selected_option_ids", "selected_option_id")

    def __init__(self, spec: Mapping[str, Any]) -> None:
        super().__init__(spec)
        self.scheme: str = spec.get("scheme", "proportional")
        self._grades: dict[frozenset[str], Grade] = {}

    def key(self) -> dict[str, Any]:
        return {"selected_option_ids": list(self.right_ids)}

    def _grade(self, response: Response, locale: str) -> Grade:
        ids = frozenset(chosen_ids(response))
        grade = self._grades.get(ids)
        if grade is None:
            ticks = [option for id, option in self.options.items() if id in ids]
            grade = self._award(self._credit(ticks), *(option.feedback for option in ticks))
            if len(self._grades) < MOST_CACHED_GRADES:
                self._grades[ids] = grade
        return grade

    def _credit(self, ticks: list[Option]) -> Decimal:
        # The key earns everything, also where three weights of 0.33333 fall short of 1.
        if [option.id for option in ticks] == self.right_ids:
            return ONE
        if self.scheme == "all_or_nothing":
            return ZERO
        return sum(map(self._weight, ticks), ZERO)

    def _weight(self, option: Option) -> Decimal:
        """By default the right options share +1 and wrong ones -1, so ticking all earns 0."""
        if self.scheme == "weighted" and option.credit is not None:
            return option.credit
        if option.correct:
            return ONE / len(self.right_ids)
        if self.scheme == "weighted":
            return ZERO
        return -ONE / (len(self.options) - len(self.right_ids))
