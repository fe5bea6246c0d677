"""Equalities with letters. Most are equations, formulas or definitions, and claim nothing.

One claims to be an identity if it rewrites an expression: both sides have the same letters, and
one side has brackets to multiply out or terms to collect.
"""

from collections.abc import Iterator
from enum import Enum, auto
from fractions import Fraction
from itertools import count

from engines.checking.expansion import Terms, as_tree, degree, expanded
from engines.checking.readings import Style
from engines.checking.rounding import rational, write
from engines.maths import to_latex
from engines.maths.arithmetic import Arithmetic, Value
from engines.maths.evaluation import Point, value_or_none
from engines.maths.flaws import flaws_in
from engines.maths.samples import counting_names, sample
from engines.maths.terms import as_term, is_bracket
from engines.maths.tree import (
    Name,
    Number,
    Tree,
    names_in,
    operands_of,
    operator_of,
    operators_in,
    rewritten,
    walk,
)

FAR = 10**6


class Evidence(Enum):
    """What the words say about whether an equality is meant to hold for all values."""

    AGAINST = auto()
    NONE = auto()
    FOR = auto()


def judge(
    left: Tree, relation: str, right: Tree, evidence: Evidence, arithmetic: Arithmetic
) -> tuple[bool, str] | None:
    """Whether it is true, and if not, what was computed. None if it claims nothing."""
    if relation not in "=≠" or not names_in(left) or not _has_only_numbers(left, right):
        return None
    if not names_in(right):
        # "x⁵ ÷ x⁵ = 0" cannot be an equation to solve, because its left side never changes.
        elsewhere = rewritten(left, _renamed)
        if evidence is not Evidence.FOR or not are_identical(left, elsewhere, arithmetic):
            return None
    elif names_in(left) != names_in(right) and not (
        evidence is Evidence.FOR and names_in(right) < names_in(left)
    ):
        return None
    if are_identical(left, right, arithmetic):
        is_smooth = is_polynomial(left) and is_polynomial(right)
        if relation == "=":
            return True, ""
        return (False, f"${to_latex(left)} = {to_latex(right)}$") if is_smooth else None
    if relation == "≠" or evidence is Evidence.AGAINST:
        return None
    if isinstance(left, Name) or not _rewrites(left, right, evidence, arithmetic):
        return None
    return False, disproof(left, right, arithmetic)


def are_identical(left: Tree, right: Tree, arithmetic: Arithmetic) -> bool:
    """Whether no positive values tell them apart. A lesson often leaves that condition unsaid."""
    names, counting = names_in(left, right), counting_names(left, right)
    for index, scale in enumerate((1, 1, 40)):
        point = {name: scale * sample(name, index) for name in names - counting}
        point |= {name: Fraction(7 + index - at) for at, name in enumerate(sorted(counting))}
        values = _values(left, right, point, arithmetic)
        if values and not arithmetic.are_equal(*values):
            return False
    return True


def disproof(left: Tree, right: Tree, arithmetic: Arithmetic) -> str:
    """One side multiplied out, or else the values of both sides at a simple point."""
    for side in (left, right):
        if _is_unfinished(side, arithmetic) and (terms := expanded(side, arithmetic)) is not None:
            return f"${to_latex(side)} = {to_latex(as_tree(terms))}$"
    for point in _simple_points(sorted(names_in(left, right))):
        values = _values(left, right, point, arithmetic)
        if values and not arithmetic.are_equal(*values):
            break
    at = ", ".join(f"{name} = {value}" for name, value in point.items())
    first, second = (write(value, Style("en"), arithmetic, as_fraction=True) for value in values)
    return f"{at} ⇒ ${to_latex(left)}$ = {first}; ${to_latex(right)}$ = {second}"


def is_polynomial(tree: Tree) -> bool:
    """Whether it surely has a value for all numbers."""
    powers = (operands_of(part)[1] for part in walk(tree) if operator_of(part) == "^")
    are_whole = all(isinstance(it, Number) and it.value % 1 == 0 < it.value for it in powers)
    return are_whole and operators_in(tree) <= {"+", "*", "neg", "^"}


def _renamed(part: Tree) -> Tree:
    return Name(f"{part.name}_0") if isinstance(part, Name) else part


def _has_only_numbers(*sides: Tree) -> bool:
    """Capitals are often points, sets or matrices. `f(x)` is no product, and `i²` may be -1."""
    if any(name == "i" or not name[0].islower() or "'" in name for name in names_in(*sides)):
        return False
    factors = (operands_of(part)[:-1] for part in walk(*sides) if operator_of(part) == "*")
    return not any(Name(letter) in each for each in factors for letter in "fg")


def _rewrites(left: Tree, right: Tree, evidence: Evidence, arithmetic: Arithmetic) -> bool:
    operators, has_several_letters = operators_in(left, right), len(names_in(left)) > 1
    is_rule = has_several_letters and bool(operators_in(left) & {"root", "ln", "log", "sin", "cos"})
    has_work = is_rule or _is_unfinished(left, arithmetic) or _is_product(right)
    if evidence is Evidence.FOR:
        return has_work or _is_unfinished(right, arithmetic) or not is_polynomial(left)
    if "abs" in operators:
        return False
    if not has_work or "+" not in operators:
        return has_work
    if has_several_letters:
        return _grow_alike(left, right, arithmetic)
    first, second = expanded(left, arithmetic), expanded(right, arithmetic)
    return bool(first and second and _are_near(first, second))


def _are_near(first: Terms, second: Terms) -> bool:
    """An equation that is worth solving differs both in its highest term and in its constant."""
    highest = max(first, key=degree)
    is_one_degree = highest == max(second, key=degree)
    return is_one_degree and any(first.get(at) == second.get(at) for at in (highest, ()))


def _is_unfinished(side: Tree, arithmetic: Arithmetic) -> bool:
    return _is_product(side) or bool(flaws_in(side, arithmetic))


def _is_product(side: Tree) -> bool:
    """Whether it has brackets to multiply out."""
    if operator_of(side) == "+":
        return False
    above = as_term(side).above
    powers = [it for it in above if operator_of(it) == "^" and is_bracket(it)]
    is_multiplied = len(above) > 1 or operator_of(side) == "neg"
    return bool(powers) or (is_multiplied and any(map(is_bracket, above)))


def _grow_alike(left: Tree, right: Tree, arithmetic: Arithmetic) -> bool:
    """Whether they are of one degree, as the sides of an identity are."""
    powers = (operands_of(part)[1] for part in walk(left, right) if operator_of(part) == "^")
    if names_in(*powers):
        return True
    far = {name: FAR * sample(name, 0) for name in names_in(left)}
    sizes = [abs(rational(each, arithmetic)) for each in _values(left, right, far, arithmetic)]
    return bool(sizes) and max(sizes) < 1000 * min(sizes)


def _values(left: Tree, right: Tree, point: Point, arithmetic: Arithmetic) -> list[Value]:
    """Both, or neither if one has no value."""
    values = [value_or_none(side, point, arithmetic) for side in (left, right)]
    return [] if any(value is None for value in values) else values


def _simple_points(names: list[str]) -> Iterator[Point]:
    """Endless, but each one that is tried uses up steps."""
    for start in count(2):
        yield {name: Fraction(start + at * (start - 1)) for at, name in enumerate(names)}
