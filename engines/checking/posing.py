"""Turns a task into a problem whose answer can be computed."""

import re
from collections.abc import Callable
from math import gcd

from engines.checking.expansion import as_tree, expanded
from engines.checking.problems import Calculation, OneUnknown, Problem, Rearrangement, System
from engines.checking.readings import UNCLEAR, Style, tree_of
from engines.checking.rounding import as_number, rational
from engines.checking.tasks import PLACE, Task
from engines.checking.texts import value_given
from engines.checking.verdicts import TRIGONOMETRY, with_values
from engines.maths.arithmetic import ONE, Arithmetic
from engines.maths.comparison import is_one_value
from engines.maths.linear_systems import solve_linear_system
from engines.maths.solutions import relations_in
from engines.maths.tree import (
    Name,
    Tree,
    apply,
    difference,
    names_in,
    operator_of,
    operators_in,
    whole,
)

SOLVES = "solve|solutions?|giải|nghiệm|tìm|find|value|what|giá trị"
OPERATES = (
    "sum|difference|product|quotient|add|subtract|multiply|divide|tổng|hiệu|tích|thương"
    "|GCD|LCM|OPPOSITE|RECIPROCAL|ROOT|ABS"
)
ASKS_FOR_A_TRUTH = "true|false|whether|compare|sai"
ASKS_ABOUT_SOLUTIONS = "integers?|number of|percent|số nghiệm|bao nhiêu nghiệm|mấy|đúng"
# As "Which is a factor of 12?" and "What is the exponent in 2³?" do.
ASKS_FOR_A_PART = (
    r"(?:a|the|which|what|prime)"
    r" (?:factor|term|exponent|sign|integer|decimal|prime|variable|radical)s? (?:of|in|is)"
    r"|(?:sum|product|number) of (?:the|all|terms)|is §(?= a)|missing|complete the|graph|solutions?"
    r"|(?:thừa số|nhân tử) (?:của|nào)|tử số|(?:tổng|tích) các|dấu|nghiệm|hệ số|số (?:chia|trừ)"
    r"|§ có"
)
REWRITES = r"write|convert|express|factor\w*|viết|đổi|_"
# "A = 2 + 3" names an expression, and "2 + 3 =" leaves room for the answer.
FRAME = re.compile(r"^[A-Z](?:\([a-z]\))? ?=(?=.*\d)|= ?$")
BLANK_FOR_THE_RESULT = re.compile(r"= ?⟧? ?⟦? ?[_□\[]")

OF_ONE: dict[str, Callable[[Tree], Tree]] = {
    "OPPOSITE": lambda a: apply("neg", a),
    "RECIPROCAL": lambda a: apply("/", whole(1), a),
    "ROOT": lambda a: apply("root", a, whole(2)),
    "ABS": lambda a: apply("abs", a),
}
OF_TWO: dict[str, Callable[[Tree, Tree], Tree]] = {
    r"(?:sum of|add|tổng(?: của)?) § (?:and|to|và) §": lambda a, b: apply("+", a, b),
    r"(?:product of|multiply|tích(?: của)?) § (?:and|by|và) §": lambda a, b: apply("*", a, b),
    r"subtract § from §": lambda a, b: difference(b, a),
    r"(?:quotient of|divide|thương của) § (?:and|by|và) §": lambda a, b: apply("/", a, b),
}


def problem_of(task: Task, style: Style, arithmetic: Arithmetic) -> Problem | None:
    """None unless it is sure what is asked."""
    parts = _parts(task, style)
    if parts is None or task.says(ASKS_FOR_A_TRUTH):
        return None
    values, written = parts
    letters = {tree.name for tree in written if isinstance(tree, Name)} - values.keys()
    trees = [with_values(tree, values) for tree in written if not isinstance(tree, Name)]
    if trees and all(map(relations_in, trees)):
        asks = task.says(SOLVES) or task.words == PLACE
        is_plain = not task.says(f"{OPERATES}|{ASKS_ABOUT_SOLUTIONS}")
        return _to_solve(trees, letters, task, style, arithmetic) if asks and is_plain else None
    if letters or not trees or not all(map(is_one_value, trees)):
        return None
    expression = _expression(task, trees, arithmetic)
    if expression is None or (values and names_in(expression)):
        return None
    return Calculation(expression, task, style, arithmetic)


def _parts(task: Task, style: Style) -> tuple[dict[str, Tree], list[Tree]] | None:
    """The values that the task gives to letters, and its other formulas."""
    values: dict[str, Tree] = {}
    trees: list[Tree] = []
    for formula in task.formulas:
        if given := value_given(formula, style):
            if any(values.get(name, value) != value for name, value in given.items()):
                return None
            values |= given
            continue
        text = formula.text if task.says("solve|giải") else FRAME.sub("", formula.text)
        tree = tree_of(text, style)
        if tree is None or UNCLEAR.search(text) or not _is_plain(tree):
            return None
        if tree not in trees or task.says(OPERATES):
            trees.append(tree)
    return values, trees


def _is_plain(tree: Tree) -> bool:
    """Whether it has no complex number, no ±, and no angle whose unit is unsaid."""
    operators = operators_in(tree)
    is_angle_unclear = operators & TRIGONOMETRY and not (operators & {"°", "pi"} or names_in(tree))
    return "i" not in names_in(tree) and not is_angle_unclear and not operators & {"±", "∓"}


def _expression(task: Task, trees: list[Tree], arithmetic: Arithmetic) -> Tree | None:
    """What the answer must be equal to."""
    if task.says("GCD|LCM"):
        if len(trees) > 1 and not names_in(*trees):
            return apply("gcd" if task.says("GCD") else "lcm", *trees)
        return _common_factor(trees, arithmetic) if task.says("GCD") else None
    if len(trees) > 1:
        combine = next((it for words, it in OF_TWO.items() if task.says(words)), None)
        return combine(*trees) if combine and len(trees) == 2 else None
    [tree] = trees
    if changes := [change for word, change in OF_ONE.items() if task.says(word)]:
        return changes[0](tree) if len(changes) == 1 else None
    has_other_blank = task.says("_") and not BLANK_FOR_THE_RESULT.search(task.text)
    if has_other_blank or task.says(ASKS_FOR_A_PART):
        return None
    return tree if operators_in(tree) or task.place or task.says(REWRITES) else None


def _common_factor(trees: list[Tree], arithmetic: Arithmetic) -> Tree | None:
    """The greatest one, of monomials with whole coefficients."""
    each = [expanded(tree, arithmetic) or {} for tree in trees]
    terms = [(dict(powers), factor) for one in each for powers, factor in one.items()]
    if len(each) < 2 or {*map(len, each)} != {1} or any(factor % 1 for _, factor in terms):
        return None
    least = {name: min(powers.get(name, 0) for powers, _ in terms) for name in names_in(*trees)}
    common = tuple(sorted((name, power) for name, power in least.items() if power))
    return as_tree({common: ONE * gcd(*(int(factor) for _, factor in terms))})


def _to_solve(
    statements: list[Tree], letters: set[str], task: Task, style: Style, arithmetic: Arithmetic
) -> Problem | None:
    """`letters` are those that the question names, as in "Solve for x"."""
    names = names_in(*statements)
    if operators_in(*statements) & TRIGONOMETRY or not letters <= names:
        return None
    if len(names) == len(statements) == 1:
        return OneUnknown(statements[0], task, style, arithmetic)
    if {*map(operator_of, statements)} != {"="}:
        return None
    asked = next(iter(letters)) if len(letters) == 1 else None
    if len(statements) == 1:
        if asked and task.says("solve"):
            return Rearrangement(statements[0], asked, task, style, arithmetic)
        return None
    solution = solve_linear_system(statements, arithmetic)
    if solution and asked:
        value = as_number(rational(solution[asked], arithmetic))
        return OneUnknown(apply("=", Name(asked), value), task, style, arithmetic)
    return System(solution, task, style, arithmetic) if solution else None
