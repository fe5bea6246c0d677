"""Finds the options of a template that collide: as texts, or in value, as 1/2 and 2/4 do.

Options that are equal in value in every variant are meant so, as in "Which is in lowest terms?".
But if only one of the two is right, the other's feedback must say why.
"""

import re
from collections import defaultdict
from collections.abc import Hashable
from functools import lru_cache
from itertools import combinations

from engines.grading.choice import ChoiceQuestion, Option
from engines.grading.question import Question
from engines.maths import MathsError, fingerprint, read_key
from engines.maths.solutions import relations_in
from engines.maths.tree import Name, Tree, names_in
from engines.messages import Message
from engines.variables.values import Path, TemplateError, Values

# Read as maths, "4 cats" would be the same product as "4 acts".
WORD = re.compile(r"(?<![\\a-zA-Z])(?!sqrt|sin|cos|tan|log)[a-zA-Z]{4}")

SAME_TEXT = Message(
    "template_equal_options", "Two options are both “{text}”. Add a condition that rules this out."
)
SAME_VALUE = Message(
    "template_options_of_equal_value",
    "The options “{one}” and “{other}” are equal. Add a condition that rules this out.",
)
ALWAYS_SAME_VALUE = Message(
    "template_options_always_equal",
    "The options “{one}” and “{other}” are always equal, but only one is right. Change the wrong "
    "one, or give it feedback that says why it is wrong.",
)


class EqualOptions:
    """Takes the variants one by one. Both methods may raise `TemplateError`."""

    def __init__(self) -> None:
        # By two options' places: the values that make them equal, and the options with those.
        self._equal: dict[tuple[Path, int], list[tuple[Values, Option, Option]]] = defaultdict(list)

    def add(self, question: Question, path: Path, values: Values) -> None:
        if not isinstance(question, ChoiceQuestion):
            return
        options = list(question.options.values())
        texts = ["".join(option.text.split()) for option in options]
        worths = [_worth(option.text) for option in options]
        for i, j in combinations(range(len(options)), 2):
            if texts[i] == texts[j]:
                problem = SAME_TEXT.format(text=options[i].text)
                raise TemplateError((*path, "options", i, "text"), problem, values)
            if worths[i] and worths[i] == worths[j]:
                found = values, options[i], options[j]
                self._equal[(*path, "options", i, "text"), j].append(found)

    def check(self, variants: int) -> None:
        for (path, _), found in self._equal.items():
            values, one, other = found[0]
            wrong = [option for option in (one, other) if not option.correct]
            if len(found) < variants:
                raise TemplateError(path, SAME_VALUE.format(one=one.text, other=other.text), values)
            if len(wrong) == 1 and not wrong[0].feedback:
                raise TemplateError(path, ALWAYS_SAME_VALUE.format(one=one.text, other=other.text))


@lru_cache(maxsize=1024)
def _worth(text: str) -> Hashable:
    """What equal options share. It is None for a text that is not maths."""
    if WORD.search(text):
        return None
    try:
        return worth_of(read_key(text))
    except MathsError:
        return None


def worth_of(tree: Tree) -> Hashable:
    """What options of equal value share. It is None for a claim."""
    # `x = 3` gives a value. `2 + 2 = 4` is a claim, and two true claims are still different.
    for relation in relations_in(tree):
        if not any(isinstance(side, Name) for side in relation.operands):
            return None
    return frozenset(names_in(tree)), fingerprint(tree)
