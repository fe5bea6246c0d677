"""The kinds of problem. Each can say whether an answer is right, and what was computed."""

from abc import ABC, abstractmethod
from fractions import Fraction

from engines.checking import identities
from engines.checking.readings import Style
from engines.checking.rounding import as_number, rational, stands_for, write
from engines.checking.solving import Solutions, is_written_for
from engines.checking.tasks import Task
from engines.checking.verdicts import with_values
from engines.maths import to_latex
from engines.maths.arithmetic import Arithmetic, Value
from engines.maths.comparison import compare, is_one_value
from engines.maths.evaluation import evaluate
from engines.maths.expressions import Match
from engines.maths.labels import without_label
from engines.maths.samples import sample
from engines.maths.solutions import as_statement, relations_in
from engines.maths.tree import (
    Name,
    Operation,
    Tree,
    apply,
    difference,
    names_in,
    operands_of,
    operator_of,
    operators_in,
)


class Problem(ABC):
    def __init__(self, task: Task, style: Style, arithmetic: Arithmetic) -> None:
        self.task, self.style, self.arithmetic = task, style, arithmetic

    @abstractmethod
    def accepts(self, answer: Tree, *, in_part: bool = False) -> bool | None:
        """None if it cannot be told. With `in_part`, one of several solutions is enough."""

    @abstractmethod
    def computed(self, answer: Tree) -> str:
        """What shows the right answer to someone who gave this one."""

    def values(self) -> list[Value]:
        """The numbers that are right, if the answer is a number."""
        return []

    def is_rounded_to(self, answer: Tree, value: Value) -> bool:
        place, arithmetic = self.task.place, self.arithmetic
        if place is None or names_in(answer):
            return False
        given = rational(evaluate(answer, {}, arithmetic), arithmetic)
        return given % place == 0 and abs(given - rational(value, arithmetic)) * 2 <= place


class Calculation(Problem):
    """The answer is equal to an expression."""

    def __init__(self, expression: Tree, task: Task, style: Style, arithmetic: Arithmetic) -> None:
        super().__init__(task, style, arithmetic)
        self._expression = expression

    def values(self) -> list[Value]:
        if names_in(self._expression):
            return []
        return [evaluate(self._expression, {}, self.arithmetic)]

    def accepts(self, answer: Tree, *, in_part: bool = False) -> bool | None:
        expression, arithmetic = self._expression, self.arithmetic
        answer = without_label(answer, names_in(expression))
        if not is_one_value(answer) or "∞" in operators_in(answer):
            return None
        if names_in(expression, answer):
            if not names_in(expression):
                return None
            return identities.are_identical(expression, answer, arithmetic) or self._is_quotient(
                answer
            )
        if self.task.says("percent|percentage|%") and "%" not in operators_in(answer, expression):
            answer = apply("%", answer)
            return stands_for(answer, expression, arithmetic, roughly=bool(self.task.place))
        # The answer to 50% + 25% may be typed as 75.
        terms = operands_of(expression) if operator_of(expression) == "+" else ()
        is_in_percent = terms and all("%" in operators_in(term) for term in terms)
        if is_in_percent and stands_for(apply("%", answer), expression, arithmetic):
            return True
        [value] = self.values()
        if self.task.place:
            return self.is_rounded_to(answer, value)
        return stands_for(answer, expression, arithmetic) or self._is_quotient(answer)

    def computed(self, answer: Tree) -> str:
        answer = without_label(answer, names_in(self._expression))
        if names_in(self._expression):
            return identities.disproof(self._expression, answer, self.arithmetic)
        value, place = self.values()[0], self.task.place
        if self.task.says("percent|percentage|%") and "%" not in operators_in(self._expression):
            return (
                write(self.arithmetic.multiply(value, Fraction(100)), self.style, self.arithmetic)
                + "%"
            )
        if place:
            steps = apply("round", as_number(rational(value, self.arithmetic) / place))
            value = evaluate(steps, {}, self.arithmetic) * place
        return write(value, self.style, self.arithmetic, as_fraction="/" in operators_in(answer))

    def _is_quotient(self, answer: Tree) -> bool:
        """A quotient may be given without its remainder."""
        expression, arithmetic = self._expression, self.arithmetic
        if not self.task.says("quotient|thương") or operator_of(expression) != "/":
            return False
        names = names_in(expression)
        far = {name: identities.FAR * sample(name, 0) for name in names}
        rest = evaluate(difference(expression, answer), far, arithmetic)
        if names:
            return operator_of(operands_of(expression)[1]) == "+" and abs(rest) * 1000 < 1
        return bool(0 < rest < 1) and not operators_in(answer)


class OneUnknown(Problem):
    def __init__(self, statement: Tree, task: Task, style: Style, arithmetic: Arithmetic) -> None:
        super().__init__(task, style, arithmetic)
        self._statement, self._solutions = statement, Solutions(statement, arithmetic)

    def values(self) -> list[Value]:
        return self._solutions.points

    def accepts(self, answer: Tree, *, in_part: bool = False) -> bool | None:
        solutions, unknown = self._solutions, Name(self._solutions.name)
        if not solutions.are_finite:
            if is_one_value(answer) and answer != Name("R"):
                return None if names_in(answer) or solutions.include(answer) else False
            if names_in(answer) - {solutions.name, "R"}:
                return None
            return compare(self._statement, answer, self.arithmetic) is Match.EQUAL
        given = _values_given(answer, unknown)
        if given is None:  # It may be a step on the way, such as (x + 2)² = 9.
            if operator_of(answer) != "=" or names_in(answer) != {solutions.name}:
                return None
            return compare(self._statement, answer, self.arithmetic) is Match.EQUAL
        if self.task.place:
            points = solutions.points
            return all(any(self.is_rounded_to(it, point) for point in points) for it in given)
        if in_part or self.task.says("a solution|một nghiệm"):
            return all(map(solutions.include, given))
        return solutions.are(given)

    def computed(self, answer: Tree) -> str:
        return self._solutions.written(self.style)


class System(Problem):
    """Linear equations that have one solution."""

    def __init__(
        self, solution: dict[str, Value], task: Task, style: Style, arithmetic: Arithmetic
    ) -> None:
        super().__init__(task, style, arithmetic)
        self._solution = solution

    def accepts(self, answer: Tree, *, in_part: bool = False) -> bool | None:
        if answer == apply("{}"):
            return False
        if is_one_value(answer):
            return None
        given = {}
        for part in relations_in(as_statement(answer, list(map(Name, self._solution)))):
            match part:
                case Operation("=", (Name(name), value)) if not names_in(value):
                    given[name] = value
        if given.keys() != self._solution.keys():
            return None
        return all(is_written_for(given[it], self._solution[it], self.arithmetic) for it in given)

    def computed(self, answer: Tree) -> str:
        values = self._solution.items()
        return "; ".join(
            f"{name} = {write(it, self.style, self.arithmetic)}" for name, it in values
        )


class Rearrangement(Problem):
    """A formula is to be solved for one of its letters."""

    def __init__(
        self, equation: Tree, name: str, task: Task, style: Style, arithmetic: Arithmetic
    ) -> None:
        super().__init__(task, style, arithmetic)
        self._equation, self._name = equation, name

    def accepts(self, answer: Tree, *, in_part: bool = False) -> bool | None:
        others = names_in(self._equation) - {self._name}
        value = without_label(answer, others)
        if not is_one_value(value) or names_in(value) - others:
            return None
        return identities.are_identical(*self._sides(value), self.arithmetic)

    def computed(self, answer: Tree) -> str:
        left, right = self._sides(without_label(answer, set()))
        return f"${to_latex(left)} ≠ {to_latex(right)}$"

    def _sides(self, value: Tree) -> tuple[Tree, Tree]:
        left, right = operands_of(with_values(self._equation, {self._name: value}))
        return left, right


def _values_given(answer: Tree, unknown: Name) -> list[Tree] | None:
    """The numbers in `3`, `x = ±2` or `{1; 2}`. None if it gives something else."""
    if operator_of(answer) in ("()", "[]", "(]", "[)"):
        return None
    values = []
    for relation in relations_in(as_statement(answer, [unknown])):
        left, right = relation.operands
        is_unknown = isinstance(left, Name) and left.name[0] == unknown.name[0]
        if relation.operator != "=" or not is_unknown or names_in(right):
            return None
        values.append(right)
    return values
