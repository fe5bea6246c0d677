"""Grading: one module per question type, each a `Question` built from its JSON form."""

from collections.abc import Mapping
from typing import Any

from engines.grading.essay import Essay
from engines.grading.matching import Matching
from engines.grading.multiple_choice import MultipleChoice
from engines.grading.numeric import Numeric
from engines.grading.ordering import Ordering
from engines.grading.question import Grade, InvalidResponse, Question, Response
from engines.grading.scores import total
from engines.grading.short_text import ShortText
from engines.grading.single_choice import SingleChoice
from engines.grading.statements import Statements

__all__ = ["Grade", "InvalidResponse", "Question", "Response", "build_question", "total"]

TYPES: dict[str, type[Question]] = {
    "single_choice": SingleChoice,
    "true_false": SingleChoice,
    "multiple_choice": MultipleChoice,
    "numeric": Numeric,
    "short_text": ShortText,
    "matching": Matching,
    "ordering": Ordering,
    "statements": Statements,
    "essay": Essay,
}


def build_question(spec: Mapping[str, Any]) -> Question:
    """The question that a validated JSON form describes. Build it once and grade with it often."""
    return TYPES[spec["type"]](spec)
