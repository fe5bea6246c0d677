"""Follows the steps that solve an equation, as in "2x + 3 = 11, so 2x = 8, so x = 4"."""

import re

from engines.checking.expansion import degree, expanded
from engines.checking.findings import WRONG_STEP, Finding
from engines.checking.formulas import Formula
from engines.checking.markup import as_markdown, unmarked
from engines.checking.readings import UNCLEAR, Style, tree_of
from engines.checking.solving import Solutions
from engines.checking.stance import any_of
from engines.maths.arithmetic import Arithmetic
from engines.maths.comparison import is_one_value
from engines.maths.tree import Name, Tree, apply, difference, names_in

LONGEST_LINK = 120

FOLLOWS = re.compile(
    r"(?i)(?:⇒|\b(?:so|thus|hence|therefore|gives?|giving|gets?|yields|leaves|becomes|obtain"
    r"|means|solution(?: is)?|answer(?: is)?|nên|suy ra|vậy|do đó|được|nghiệm(?: là)?|đáp số)"
    r"|\b(?:add|subtract|divid|multipl|both sides|cộng|trừ|chia|nhân|chuyển)[^.:]*:)[ ,:]*$"
)
STARTS_ANEW = any_of(
    r"if|try|suppose|let|when|another|next|now|similarly|example|exercise|or|second|other|first"
    r"|nếu|thử|giả sử|khi|ví dụ|bài|tương tự|hoặc|hay|khác"
)


class Steps:
    """Takes a text's words and formulas in order."""

    def __init__(self, styles: list[Style]) -> None:
        self._styles = styles
        self._last: tuple[str, str] | None = None
        self._first = ("", "")
        self._suspect: Finding | None = None
        self._link = ""

    def forget(self) -> None:
        self._last = None

    def add_words(self, words: str) -> None:
        self._link = (self._link + words)[-LONGEST_LINK - 1 :]

    def add(self, formula: Formula, arithmetic: Arithmetic) -> Finding | None:
        sides, earlier, link = formula.whole_sides, self._last, unmarked(self._link)
        now = (sides[0], sides[-1])
        is_step = set(formula.relations) == {"="} and not UNCLEAR.search(formula.text)
        equation = _equation(now, self._styles[0], arithmetic) if is_step else None
        is_one_of_several = re.search(r"\b(?:or|and|hoặc|và)\b", f"{formula.before[-7:]}")
        is_solved = equation and isinstance(equation[0], Name)
        self._last = now if equation and not is_solved and not is_one_of_several else None
        self._link = ""
        follows = (not link or FOLLOWS.search(link)) and not STARTS_ANEW.search(link)
        if not (equation and earlier and follows) or len(link) > LONGEST_LINK:
            self._first, self._suspect = now, None
            return None
        computed = [_mistake(earlier, now, style, arithmetic) for style in self._styles]
        # Each case of (x - 1)(x - 2) = 0 follows from the first equation, not from the other case.
        is_lost = all(computed) and _mistake(self._first, now, self._styles[0], arithmetic)
        if is_lost and not self._suspect:
            quoted = as_markdown(f"{' = '.join(earlier)} ⇒ {' = '.join(now)}")
            self._suspect = Finding(WRONG_STEP.code, quoted, computed[0])
        # Equations on lines of their own may be separate exercises, until one gives a solution.
        if not link and not is_solved:
            return None
        finding, self._suspect = self._suspect, None
        return finding


def _equation(sides: tuple[str, str], style: Style, arithmetic: Arithmetic) -> list[Tree] | None:
    """The sides, if they are polynomials in one letter. Other equations may gain solutions."""
    left, right = (tree_of(side, style) for side in sides)
    if not (left and right and is_one_value(left) and is_one_value(right)):
        return None
    has_one_letter = len(names_in(left, right)) == 1
    terms = expanded(difference(left, right), arithmetic) if has_one_letter else None
    return [left, right] if terms and any(terms) and min(map(degree, terms)) >= 0 else None


def _mistake(
    earlier: tuple[str, str], later: tuple[str, str], style: Style, arithmetic: Arithmetic
) -> str:
    """The earlier equation's solutions, if the later one shares none of them."""
    first, second = _equation(earlier, style, arithmetic), _equation(later, style, arithmetic)
    if not first or not second or names_in(*first) != names_in(*second):
        return ""
    solutions = Solutions(apply("=", *first), arithmetic)
    if isinstance(second[0], Name) and not names_in(second[1]):
        is_kept = solutions.include(second[1])
    else:
        found = Solutions(apply("=", *second), arithmetic).points
        pairs = ((one, other) for one in found for other in solutions.points)
        is_kept = not found or any(arithmetic.are_equal(*pair) for pair in pairs)
    return "" if is_kept else solutions.written(style)
