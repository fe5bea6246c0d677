"""Solves systems of linear equations, and says whether two have the same solutions."""

from collections.abc import Sequence

from engines.maths.arithmetic import ONE, ZERO, Arithmetic, Value
from engines.maths.evaluation import Point, value_or_none
from engines.maths.samples import sample
from engines.maths.tree import Tree, difference, names_in, operands_of, operator_of
from engines.maths.zeros import edges, poles


def same_linear_systems(
    expected: Sequence[Tree], given: Sequence[Tree], arithmetic: Arithmetic
) -> bool | None:
    """Whether each system follows from the other, or None if one is not of linear equations."""
    names = sorted(names_in(*expected, *given))
    rows = []
    for equation in (*expected, *given):
        if (row := _coefficients(equation, names, arithmetic)) is None:
            return None
        rows.append(row)
    parts = (rows, rows[: len(expected)], rows[len(expected) :])
    return len({len(_pivots(part, arithmetic)) for part in parts}) == 1


def solve_linear_system(equations: Sequence[Tree], arithmetic: Arithmetic) -> dict[str, Value]:
    """The value of each unknown. It is empty unless they are linear and have one solution."""
    names = sorted(names_in(*equations))
    rows = [row for each in equations if (row := _coefficients(each, names, arithmetic))]
    pivots = _pivots(rows, arithmetic)
    if len(rows) < len(equations) or sorted(pivots) != list(range(len(names))):
        return {}
    values = {len(names): ONE}
    for column, row in reversed(pivots.items()):
        rest = arithmetic.add([arithmetic.multiply(row[at], value) for at, value in values.items()])
        values[column] = arithmetic.divide(-rest, row[column])
    return {name: values[column] for column, name in enumerate(names)}


def _coefficients(equation: Tree, names: list[str], arithmetic: Arithmetic) -> list[Value] | None:
    if operator_of(equation) != "=":
        return None
    side = difference(*operands_of(equation))
    if names_in(*edges(side), *poles(side)):
        return None
    origin: Point = dict.fromkeys(names, ZERO)
    elsewhere = {name: sample(name, 0) for name in names}
    points = [origin, elsewhere, *({**origin, name: ONE} for name in names)]
    constant, actual, *units = (value_or_none(side, point, arithmetic) for point in points)
    if constant is None:
        return None
    slopes = [arithmetic.subtract(unit, constant) for unit in units]
    predicted = arithmetic.add([constant, *map(arithmetic.multiply, slopes, elsewhere.values())])
    return [*slopes, constant] if arithmetic.are_equal(predicted, actual) else None


def _pivots(rows: list[list[Value]], arithmetic: Arithmetic) -> dict[int, list[Value]]:
    """Gaussian elimination: the row that was used for each column."""
    pivots = {}
    while rows := [row for row in rows if any(row)]:
        pivot, *rest = rows
        column = next(at for at, entry in enumerate(pivot) if entry)
        pivots[column], rows = pivot, []
        for row in rest:
            times = arithmetic.divide(row[column], pivot[column])
            scaled = [arithmetic.multiply(times, entry) for entry in pivot]
            rows.append(list(map(arithmetic.subtract, row, scaled)))
    return pivots
