"""Finds, along one variable, the places where an expression may change its sign or its domain.

Between two such places nothing changes, so one point there speaks for all of them. A place too
many does no harm. For quotients of polynomials and their absolute values, none is missed. For other
functions the places are searched for, and those nearest to zero are kept.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import reduce
from itertools import pairwise

from engines.maths import estimates
from engines.maths.arithmetic import ONE, ZERO, Arithmetic, Value, is_exact
from engines.maths.errors import TooLarge, Undefined
from engines.maths.evaluation import HALF, TRIGONOMETRIC_RATIOS, Point, evaluate
from engines.maths.polynomials import Polynomial, Polynomials
from engines.maths.tree import (
    Number,
    Operation,
    Tree,
    apply,
    difference,
    names_in,
    replaced,
    walk,
    whole,
)

MOST_SEARCHED = 10
SECANT_STEPS = 14
LARGEST_FLOAT = 1e150


def edges(tree: Tree) -> Iterator[Tree]:
    """The expressions at whose zeros the tree may bend or stop having a value, poles aside."""
    for part in walk(tree):
        match part:
            case Operation("^", (_, Number(n) | Operation("neg", (Number(n),)))) if n % 1 == 0:
                pass
            case Operation("abs" | "root" | "^" | "ln" | "log", (first, *rest)):
                yield from (first, *rest) if part.operator == "log" else (first,)
            case Operation("asin" | "acos" | "acosh" | "atanh", (inner,)):
                yield from (difference(inner, whole(1)), apply("+", inner, whole(1)))
            case Operation("atan" | "acot", (inner,)):
                yield from poles(inner)


def poles(tree: Tree) -> Iterator[Tree]:
    """The expressions that the tree divides by."""
    for part in walk(tree):
        match part:
            case Operation("/", (_, divisor)) | Operation("^", (divisor, Operation() | Number(0))):
                yield divisor
            case Operation("log", (_, base)):
                yield difference(base, whole(1))
            case Operation(name, (inner,)) if name in TRIGONOMETRIC_RATIOS:
                yield apply(TRIGONOMETRIC_RATIOS[name][1], inner)


class Line:
    """One variable moves, and the others keep the values of a point."""

    def __init__(self, name: str, point: Point, arithmetic: Arithmetic) -> None:
        self.name, self.point, self.arithmetic = name, point, arithmetic
        self._polynomials = Polynomials(arithmetic)
        self._known: dict[Tree, list[Value]] = {}

    def at(self, x: Value) -> Point:
        return {**self.point, self.name: x}

    def zeros(self, trees: Iterable[Tree]) -> list[Value]:
        """The places where any of the trees may be zero, in order."""
        found = [zero for tree in trees for zero in self._zeros(tree)]
        places: list[Value] = []
        for zero in sorted(found, key=None if all(map(is_exact, found)) else self.arithmetic.real):
            if not places or not self.arithmetic.are_equal(zero, places[-1]):
                places.append(zero)
        return places

    def between(self, places: list[Value], share: Fraction) -> list[Value]:
        """A value before the first place, one in each gap, and one after the last."""
        add, multiply = self.arithmetic.add, self.arithmetic.multiply
        places = places or [ZERO]
        inner = [add([multiply(a, 1 - share), multiply(b, share)]) for a, b in pairwise(places)]
        return [add([places[0], -3 * share]), *inner, add([places[-1], 3 * share])]

    def roots(self, polynomial: Polynomial) -> list[Value]:
        """Each root is a turning point, or lies between two of them."""
        if len(polynomial) <= 3:
            return self._simple_roots(polynomial)
        arithmetic, value = self.arithmetic, self._polynomials.value
        turns = sorted(self.roots(self._polynomials.derivative(polynomial)), key=arithmetic.real)
        monic = [_float(arithmetic.divide(each, polynomial[-1])) for each in polynomial[::-1]]
        far = 1 + 2 * max(abs(each) ** (1 / n) for n, each in enumerate(monic[1:], 1))
        ends = [(x, value(polynomial, x)) for x in (Fraction(-far), *turns, Fraction(far))]
        roots = [x for x, height in ends if not height]
        for (low, before), (high, after) in pairwise(ends):
            if before and after and (before < 0) != (after < 0):
                arithmetic.spend(10 * len(monic))
                guess = estimates.crossing(_horner(monic), float(low), float(high))
                roots.append(self._refined(lambda x: value(polynomial, x), guess))
        return roots

    def _simple_roots(self, polynomial: Polynomial) -> list[Value]:
        arithmetic = self.arithmetic
        monic = [arithmetic.divide(each, polynomial[-1]) for each in polynomial[:-1]]
        if len(monic) < 2:
            return [-each for each in monic]
        middle = arithmetic.multiply(monic[1], -HALF)
        square = arithmetic.subtract(arithmetic.multiply(middle, middle), monic[0])
        if square <= 0:
            return [] if square else [middle]
        distance = arithmetic.power(square, HALF)
        return [arithmetic.subtract(middle, distance), arithmetic.add([middle, distance])]

    def _zeros(self, tree: Tree) -> list[Value]:
        if tree not in self._known:
            try:
                self._known[tree] = self._find(tree) if self.name in names_in(tree) else []
            except Undefined:
                self._known[tree] = []
            except OverflowError:
                raise TooLarge from None
        return self._known[tree]

    def _find(self, tree: Tree) -> list[Value]:
        match tree:
            case Operation("*" | "neg" | "abs", factors):
                return [zero for factor in factors for zero in self._zeros(factor)]
            case Operation("/" | "^" | "root", (first, _)) | Operation(
                "+", (first, Operation("neg", (Number(0),)))
            ):
                return self._zeros(first)
        if ratio := self._polynomials.ratio(tree, self.name, self.point):
            return self.roots(ratio[0])
        parts = walk(tree)
        self.arithmetic.spend(3 * len(parts))
        for part in parts:
            if isinstance(part, Operation) and part.operator == "abs":
                cases = (part.operands[0], apply("neg", *part.operands))
                return [zero for case in cases for zero in self._zeros(replaced(tree, part, case))]
        return self._search(tree, len(parts))

    def _search(self, tree: Tree, size: int) -> list[Value]:
        places = estimates.grid(map(_float, self.zeros(edges(tree))))
        self.arithmetic.spend(size * len(places) / 8)
        height = estimates.curve(tree, self.name, self.point)
        spans = sorted(estimates.promising_spans(height, places), key=lambda span: abs(sum(span)))
        # The grid is so close around 0 that the curve is too low there to show a crossing.
        found: list[Value] = [ZERO] if abs(height(0.0)) < 1e-9 else []
        for low, high in spans[:MOST_SEARCHED]:
            self.arithmetic.spend(size * estimates.BISECTIONS / 8)
            for guess in _guesses(height, low, high):
                found.append(
                    self._refined(lambda x: evaluate(tree, self.at(x), self.arithmetic), guess)
                )
        return found

    def _refined(self, function: Callable[[Value], Value], guess: float) -> Value:
        """The zero near a guess, to full precision. Most are a simple fraction, or one of π."""
        arithmetic = self.arithmetic
        arithmetic.watches_precision = False  # Close to a zero, tiny values are to be expected.
        try:
            for unit in (ONE, +arithmetic.mp.pi):
                arithmetic.spend(8)
                simple = Fraction(guess / float(unit)).limit_denominator(1000)
                is_near = math.isclose(simple * float(unit), guess, rel_tol=1e-6, abs_tol=1e-9)
                if is_near and not function(x := arithmetic.multiply(simple, unit)):
                    return x
            return _secant(lambda x: arithmetic.real(function(x)), arithmetic.mp.mpf(guess))
        except (Undefined, TooLarge):
            return Fraction(guess)
        finally:
            arithmetic.watches_precision = True


def _guesses(height: estimates.Curve, low: float, high: float) -> list[float]:
    """The zeros in a span where the curve crosses zero, touches it, or crosses it twice."""
    if not height(low) * height(high) > 0:
        guess = estimates.crossing(height, low, high) if height(high) else high
        return [guess] if abs(height(guess)) <= abs(height(low)) else []  # Or else it is a pole.
    turn = estimates.crossing(estimates.slope(height, (high - low) * 1e-6), low, high)
    if abs(height(turn)) < 1e-9 * abs(height(low)):
        return [turn]
    if height(turn) * height(low) < 0:
        return [estimates.crossing(height, low, turn), estimates.crossing(height, turn, high)]
    return []


def _float(value: Value) -> float:
    if abs(value) > LARGEST_FLOAT:
        raise TooLarge
    return float(value)


def _horner(coefficients: list[float]) -> estimates.Curve:
    return lambda x: reduce(lambda total, coefficient: total * x + coefficient, coefficients)


def _secant(function: Callable[[Value], Value], x: Value) -> Value:
    earlier = x * (1 + 1e-13)
    height_earlier = function(earlier)
    for _ in range(SECANT_STEPS):
        height = function(x)
        if not height or height == height_earlier:
            break
        step = height * (x - earlier) / (height - height_earlier)
        earlier, height_earlier, x = x, height, x - step
    return x
