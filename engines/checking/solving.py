"""Solves equations and inequalities, and says whether values satisfy them."""

from collections.abc import Sequence
from fractions import Fraction

from engines.checking.readings import Style
from engines.checking.rounding import last_place, rational, rounds_to, write
from engines.maths.arithmetic import Arithmetic, Value
from engines.maths.evaluation import evaluate, holds
from engines.maths.samples import share
from engines.maths.statements import boundaries
from engines.maths.tree import Tree, names_in
from engines.maths.zeros import Line


class Solutions:
    """Of a statement in one unknown."""

    def __init__(self, statement: Tree, arithmetic: Arithmetic) -> None:
        [self.name] = names_in(statement)
        self._statement, self._arithmetic = statement, arithmetic
        line = Line(self.name, {}, arithmetic)
        self._places = boundaries(line, statement)
        gaps = line.between(self._places, share(self.name))
        self._in_gaps = list(map(self._holds_at, gaps))
        self.points = list(filter(self._holds_at, self._places))
        self.are_finite = not any(self._in_gaps)

    def include(self, written: Tree) -> bool:
        """Whether this is a solution, perhaps a rounded one."""
        value = evaluate(written, {}, self._arithmetic)
        return self._holds_at(value) or any(self._is(written, point) for point in self.points)

    def are(self, written: Sequence[Tree]) -> bool:
        are_found = (any(self._is(each, point) for each in written) for point in self.points)
        return self.are_finite and all(map(self.include, written)) and all(are_found)

    def written(self, style: Style) -> str:
        def number(value: Value) -> str:
            return write(value, style, self._arithmetic)

        if self.are_finite:
            return "; ".join(f"{self.name} = {number(point)}" for point in self.points) or "∅"
        parts, start = [], "(-∞" if self._in_gaps[0] else ""
        for place, after in zip(self._places, self._in_gaps[1:], strict=False):
            at = self._holds_at(place)
            if start and not (at and after):
                parts.append(f"{start}; {number(place)}{']' if at else ')'}")
                start = ""
            elif not start and at and not after:
                parts.append(f"{{{number(place)}}}")
            if after and not start:
                start = f"{'[' if at else '('}{number(place)}"
        return f"{self.name} ∈ " + " ∪ ".join([*parts, f"{start}; +∞)"] if start else parts)

    def _holds_at(self, value: Value) -> bool:
        return holds(self._statement, {self.name: value}, self._arithmetic)

    def _is(self, written: Tree, point: Value) -> bool:
        return is_written_for(written, point, self._arithmetic)


def is_written_for(written: Tree, value: Value, arithmetic: Arithmetic) -> bool:
    """Whether it is the value, or the value rounded to its decimal places."""
    given, place = evaluate(written, {}, arithmetic), last_place(written) or Fraction(1)
    if arithmetic.are_equal(given, value):
        return True
    return place < 1 and rounds_to(rational(value, arithmetic), rational(given, arithmetic), place)
