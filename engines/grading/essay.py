"""A free text, which a teacher marks."""

from collections.abc import Mapping
from typing import Any

from engines.grading.question import Grade, Question, Response

AWAITING_MARKING = Grade(None)


class Essay(Question, name="essay"):
    answered_with = ("answer_text",)

    def __init__(self, spec: Mapping[str, Any]) -> None:
        super().__init__(spec)
        self.guidance: str | None = spec.get("guidance")

    def key(self) -> dict[str, Any]:
        """An essay has no key. The guidance is left out, because only the marker may see it."""
        return {}

    def _grade(self, response: Response, locale: str) -> Grade:
        written = response.answer_text
        return AWAITING_MARKING if written and not written.isspace() else self._no_credit
