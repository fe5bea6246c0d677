"""Whether one side of a formula stands in its relation to the next."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engines.checking import identities
from engines.checking.formulas import PLAIN_NUMBER, REMAINDER, SINGLE_NUMBER, Formula
from engines.checking.markup import as_markdown
from engines.checking.readings import (
    CLOCK_TIME,
    QUANTITIES,
    UNCLEAR,
    Style,
    converted,
    tree_of,
    units_in,
    without_units,
)
from engines.checking.rounding import last_place, stands_for, write
from engines.checking.units import read_unit
from engines.maths.arithmetic import Arithmetic
from engines.maths.comparison import is_one_value
from engines.maths.evaluation import evaluate, holds
from engines.maths.tree import (
    Name,
    Number,
    Operation,
    Tree,
    apply,
    names_in,
    operands_of,
    operator_of,
    operators_in,
    rewritten,
    whole,
)

POINT = re.compile(r"\(-?\d+,\d+\)")
# The brackets in "0.75 (75%)" hold a remark, and the mark in "It is 12!" is no factorial.
AFTERTHOUGHT = re.compile(r"(?<=[\d%}]) \([^()]*\)$|!$")
TRIGONOMETRY = frozenset({"sin", "cos", "tan", "cot", "sec", "csc", "asin", "acos", "atan", "acot"})


class Verdict(NamedTuple):
    is_true: bool
    quoted: str
    computed: str = ""
    is_exact: bool = True
    """`1/3 = 0.33` and `√(x²) = x` pass in a lesson, but a teacher may rightly call them false."""


class Context(NamedTuple):
    """What the words around a formula say about it."""

    styles: list[Style]
    is_rounded: bool = False
    identity: identities.Evidence = identities.Evidence.NONE
    values: dict[str, Tree] | None = None


class _Reading(NamedTuple):
    left: str
    right: str
    unit: str = ""


def verdicts_on(formula: Formula, context: Context, arithmetic: Arithmetic) -> list[Verdict]:
    """One for each relation in the formula that can be judged."""
    sides, verdicts = formula.whole_sides, []
    if formula.relations[-1] == "=" and (remainder := REMAINDER.match(formula.after)):
        left_over = int(remainder[1] or remainder[2])
        verdicts.append(_of_division(sides[-2], sides[-1], left_over, context))
        sides = sides[:-1]
    links = zip(sides, formula.relations, sides[1:], strict=False)
    return list(filter(None, [*(_judge(*link, context, arithmetic) for link in links), *verdicts]))


def with_values(tree: Tree, values: dict[str, Tree]) -> Tree:
    return rewritten(tree, lambda it: values.get(it.name, it) if isinstance(it, Name) else it)


def _judge(
    left: str, relation: str, right: str, context: Context, arithmetic: Arithmetic
) -> Verdict | None:
    if not left or not right or _is_another_notation(left, relation, right):
        return None
    quoted, false = as_markdown(f"{left} {relation} {right}"), None
    for reading in _readings(left, right):
        for style in context.styles:
            first, second = (tree_of(side, style) for side in reading[:2])
            if not (first and second and is_one_value(first) and is_one_value(second)):
                continue
            if context.values and not isinstance(first, Name):
                first, second = (with_values(side, context.values) for side in (first, second))
            if names_in(first, second):
                result = identities.judge(first, relation, second, context.identity, arithmetic)
                if result is None:
                    return None
                is_true, computed = result
            elif _may_be_shorthand(first, relation, second) or (
                relation == "=" and "/" not in left and _is_whole_quotient(first, second)
            ):
                return None
            else:
                is_true = _holds(first, relation, second, context.is_rounded, arithmetic)
                computed = (
                    ""
                    if is_true
                    else _computed(left, right, reading, (first, second), style, arithmetic)
                )
            if is_true:
                is_exact = not false and _is_exact(first, relation, second, arithmetic)
                return Verdict(True, quoted, quoted, is_exact)
            false = false or Verdict(False, quoted, computed)
    return None if UNCLEAR.search(left) or UNCLEAR.search(right) else false


def _is_another_notation(left: str, relation: str, right: str) -> bool:
    """Times of day, points, ratios of three numbers, and a number that names another."""
    both = f"{left} {right}"
    if len(CLOCK_TIME.findall(both)) > (0 if re.search("[a-z]", both) else 1):
        return True
    if left.count(":") == right.count(":") > 1 or len(POINT.findall(both)) > 2:
        return True
    if POINT.fullmatch(left) or POINT.fullmatch(right):
        return True
    are_bare = PLAIN_NUMBER.fullmatch(left) and PLAIN_NUMBER.fullmatch(right)
    return bool(are_bare) and relation == "=" and both.count(".") + both.count(",") < 2


def _readings(left: str, right: str) -> Iterator[_Reading]:
    on_left, on_right = units_in(left, right)
    if on_left or on_right:
        yield from _with_units(left, right, on_left, on_right)
        return
    yield _Reading(left, right)
    if (shorter := AFTERTHOUGHT.sub("", right)) != right and SINGLE_NUMBER.fullmatch(shorter):
        yield _Reading(left, shorter)
    # Lessons write 15/60 × 100 = 25%, and 180 - 60 = 120°.
    if "100" in left and "%" not in left and not SINGLE_NUMBER.fullmatch(left):
        yield _Reading(left, right.replace("%", ""))
    if re.search(r"°|\\circ", left + right):
        yield _Reading(*(re.sub(r"°|\^\{?\\circ\}?", "", side) for side in (left, right)))


def _with_units(left: str, right: str, on_left: list[str], on_right: list[str]) -> list[_Reading]:
    """With the units converted, and with the units left out, as in 2 h × 60 = 120 min."""
    units = {read_unit(unit) for unit in on_left + on_right}
    if not on_right:
        is_plain = len(units) == 1 and not QUANTITIES.fullmatch(left)
        is_result = PLAIN_NUMBER.fullmatch(right) and read_unit(on_left[0]).kind
        return [_Reading(without_units(left), right)] if is_plain and is_result else []
    unit = on_right[-1]
    bare = _Reading(without_units(left), without_units(right), unit)
    in_unit = _Reading(
        converted(left, unit), converted(right, unit) if on_right[1:] else bare.right, unit
    )
    if not on_left:
        if read_unit(unit).kind:
            return [] if len(units) > 1 or SINGLE_NUMBER.fullmatch(left) else [bare]
        return [bare, in_unit]
    if QUANTITIES.fullmatch(left) and QUANTITIES.fullmatch(right):
        return [in_unit] if len({each.kind for each in units}) == 1 else []
    return [in_unit, bare]


def _may_be_shorthand(left: Tree, relation: str, right: Tree) -> bool:
    """`10% = 8` and `1/4 = 5` give a share of something. `sin 30` may be in degrees."""
    operators = operators_in(left, right)
    if "∞" in operators or (operators & TRIGONOMETRY and not operators & {"°", "pi"}):
        return True
    kinds = {"%" in operators_in(term) for term in operands_of(left)}
    if operator_of(left) == "+" and len(kinds) == 2 and "*" not in operators_in(left):
        return True  # 50 + 10% = 55
    match left, right:
        case Operation("%", (Number(share),)), Number(amount):
            return relation == "=" and amount > 1 and amount * 10 > share
        case Operation("/", (Number(top), Number(bottom))), Number(amount):
            return relation == "=" and top < bottom <= 10 and amount % 1 == 0 and amount > 2
    return False


def _is_whole_quotient(left: Tree, right: Tree) -> bool:
    """`7 ÷ 2 = 3` is a step of long division, whose remainder comes later."""
    match left, right:
        case Operation("/", (Number(top), Number(bottom))), Number(quotient) if bottom:
            return top % 1 == bottom % 1 == 0 < top % bottom and top // bottom == quotient
    return False


def _holds(
    left: Tree, relation: str, right: Tree, is_rounded: bool, arithmetic: Arithmetic
) -> bool:
    if relation not in "=≈":
        for side in (left, right):
            evaluate(side, {}, arithmetic)  # A side with no value proves nothing.
        return holds(apply(relation, left, right), {}, arithmetic)
    roughly = is_rounded or relation == "≈"
    return stands_for(right, left, arithmetic, roughly=roughly) or (
        last_place(right) is None and stands_for(left, right, arithmetic)
    )


def _is_exact(left: Tree, relation: str, right: Tree, arithmetic: Arithmetic) -> bool:
    if names_in(left, right):
        return identities.is_polynomial(left) and identities.is_polynomial(right)
    return relation != "≈" and holds(apply(relation, left, right), {}, arithmetic)


def _computed(
    left: str,
    right: str,
    reading: _Reading,
    trees: tuple[Tree, Tree],
    style: Style,
    arithmetic: Arithmetic,
) -> str:
    """The value of each side that is more than a number, written like the other side."""
    told: list[str] = []
    for text, tree, other in zip((left, right), trees, trees[::-1], strict=True):
        if (last_place(tree) and operators_in(tree) <= {"neg"}) or (told and last_place(tree)):
            continue
        mark = operator_of(other) if operator_of(other) in ("%", "°") else ""
        scaled = apply("/", tree, apply(mark, whole(1))) if mark else tree
        as_fraction = "/" in operators_in(other) and not reading.unit
        value = write(evaluate(scaled, {}, arithmetic), style, arithmetic, as_fraction=as_fraction)
        if value != text:
            told.append(f"{as_markdown(text)} = {value}{mark} {reading.unit}".strip())
    if told:
        return "; ".join(told)
    sign = next(sign for sign in "<=>" if holds(apply(sign, *trees), {}, arithmetic))
    return as_markdown(f"{left} {sign} {right}")


def _of_division(left: str, right: str, remainder: int, context: Context) -> Verdict | None:
    """17 ÷ 5 = 3, remainder 2."""
    match tree_of(left, context.styles[0]), tree_of(right, context.styles[0]):
        case Operation("/", (Number(top), Number(bottom))), Number(quotient) if bottom:
            if top % 1 or bottom % 1 or quotient % 1:
                return None
            word = "dư" if context.styles[0].has_decimal_comma else "remainder"
            quoted = f"{as_markdown(left)} = {quotient} ({word} {remainder})"
            computed = f"{as_markdown(left)} = {top // bottom} ({word} {top % bottom})"
            return Verdict(quoted == computed, quoted, computed)
    return None
