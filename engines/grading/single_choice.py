"""Pick one option. True/false is the same, with two options."""

from collections.abc import Mapping
from typing import Any

from engines.grading.choice import ChoiceQuestion, chosen_ids
from engines.grading.question import Grade, InvalidResponse, Response
from engines.grading.scores import ONE, ZERO
from engines.messages import Message

TAKES_ONE = Message("answer_takes_one_option", "Question {question!r} takes one option.")


class SingleChoice(ChoiceQuestion, name="single_choice"):
    answered_with = ("selected_option_id", "selected_option_ids")

    def __init__(self, spec: Mapping[str, Any]) -> None:
        super().__init__(spec)
        self._grades: dict[str | None, Grade] = {
            id: self._award(ONE if option.correct else option.credit or ZERO, option.feedback)
            for id, option in self.options.items()
        }

    def check(self, response: Response) -> None:
        super().check(response)
        if response.selected_option_ids and len(chosen_ids(response)) > 1:
            raise InvalidResponse("selected_option_ids", TAKES_ONE.format(question=self.id))

    def key(self) -> dict[str, Any]:
        return {"selected_option_id": self.right_ids[0], "accepted": list(self.right_ids)}

    def _grade(self, response: Response, locale: str) -> Grade:
        chosen = response.selected_option_id
        if response.selected_option_ids:
            ids = chosen_ids(response)
            chosen = ids.pop() if len(ids) == 1 else None
        return self._grades.get(chosen, self._no_credit)


class TrueFalse(SingleChoice, name="true_false"):
    def _order_matters(self) -> bool:
        return True
