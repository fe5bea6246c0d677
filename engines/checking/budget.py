"""A bound on the work of checking. Steps are counted, so a busy server finds the same errors."""

from collections.abc import Callable
from typing import TypeVar

from engines.maths.arithmetic import Arithmetic, calculate
from engines.maths.errors import MathsError
from engines.maths.solutions import NotComparable

Result = TypeVar("Result")

MOST_STEPS = 200_000
STEPS_TO_READ_A_CHARACTER = 4
STEPS_TO_READ_A_LINE = 20


class Exhausted(Exception):
    pass


class Budget:
    def __init__(self, steps: float = MOST_STEPS) -> None:
        self.left = steps

    def spend(self, steps: float) -> None:
        self.left -= steps
        if self.left < 0:
            raise Exhausted

    def calculate(self, work: Callable[[Arithmetic], Result]) -> Result | None:
        """None if it cannot be worked out, because that proves nothing."""

        def counted(arithmetic: Arithmetic) -> Result:
            before = arithmetic.steps
            try:
                return work(arithmetic)
            finally:
                self.spend(arithmetic.steps - before)

        try:
            return calculate(counted)
        except (MathsError, NotComparable, OverflowError):
            return None
