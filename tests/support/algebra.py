"""Algebra answers to grade, and SymPy as a second opinion that shares no code with the product."""

import re
from pathlib import Path
from random import Random

import sympy
from sympy.parsing.sympy_parser import (
    convert_xor,
    implicit_multiplication,
    parse_expr,
    rationalize,
    standard_transformations,
)

LETTERS = {
    letter: sympy.Symbol(letter, real=True)
    for letter in "abcdfghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
}
NAMES = LETTERS | {"e": sympy.E, "abs": sympy.Abs, "root": sympy.Function("root")}
TRANSFORMATIONS = (*standard_transformations, convert_xor, implicit_multiplication, rationalize)
GROUP = r"\{([^{}]*)\}"
FROM_LATEX = [
    (rf"\\frac{GROUP}{GROUP}", lambda it: f" {_enclosed(it[1])}/{_enclosed(it[2])} "),
    (rf"\\sqrt\[(\d+)\]{GROUP}", r" root(\2, \1)"),
    (rf"\\sqrt{GROUP}", r" sqrt(\1)"),
    (rf"(?<![}}\]a-z]){GROUP}|(?<=\b[a-z]){GROUP}", lambda it: _enclosed(it[1] or it[2] or "")),
]

HOSTILE = [
    *("9^9^9^9", "9^9^9^9^x=x", "x^x^x^x^x^x", "99999!", "(9!)!", "1e999^999", "e^e^e^e^e^x"),
    *("sin(10^999)", "sinh(9^99)", "root(2, 10^99)", "2^(1/10^400)", "(x+1)^9999999>x"),
    *("(" * 499 + "x" + ")" * 499, "(" * 190 + "x" + ")" * 190, "-" * 999 + "x", "|" * 1000),
    *("sqrt(" * 25 + "x" + ")" * 25, "sin(" * 25 + "x" + ")" * 25 + ">0", "9" * 1000, "²" * 1000),
    *(
        "x+" * 499 + "x",
        "x+" * 190 + "1",
        "x" * 390,
        "1," * 190 + "1",
        "1,1+" * 95 + "(",
        "a" * 10**5,
    ),
    "+".join(f"|x-{n}|" for n in range(60)) + ">1",
    "+".join(f"sqrt(x+{n})" for n in range(50)) + "=x",
    "+".join(f"{n}x^{n}" for n in range(1, 25)) + ">1",
    "+".join(f"1/(x+{n})" for n in range(45)) + ">1",
    "+".join(f"0sin({n}x+10^250)" for n in range(30)) + "+x+1",
    "+".join(f"0({n}/7)^999" for n in range(40)) + "+x+1",
    "+".join(f"0sqrt|{letter}-1|" for letter in "abcdfghjklmnopqrstuvw") + "+x+1",
    " or ".join(f"x>{n}" for n in range(2, 95)),
    "x+1+0*" + "(" * 12 + "9" * 30 + "x+9)^16" * 12,
]


def cases(name):
    """From a file in algebra_cases/: each answer's heading, key, text, and whether it is right."""
    for line in (Path(__file__).parent / "algebra_cases" / name).read_text("utf-8").splitlines():
        if "¦" not in line:
            heading = line.strip("[]")
        elif not line.startswith("#"):
            key, *groups = (part.strip() for part in line.split("¦"))
            for answers, is_right in zip(groups, (True, False), strict=True):
                yield from ((heading, key, it, is_right) for it in answers.split("  ") if it)


def typed_from_latex(latex):
    """What a student would type for it."""
    text = re.sub(r"\$|\\left|\\right", "", latex).replace(r"\times", "*").replace(r"\pm", "±")
    text = re.sub(r"(\\frac\{.*?\}\{[^{}]*\})(?=\^)", r"(\1)", text)
    text = re.sub(r"(?<![}\]a-z^])\{([a-z]{2,})\}(?=\^)", r" \1", text)  # The braces are not shown.
    while True:
        before = text
        for pattern, replacement in FROM_LATEX:
            text = re.sub(pattern, replacement, text)
        if text == before:
            return " ".join(text.split())


def _enclosed(text):
    text = text.strip()
    return text if re.fullmatch(r"[\d.]+|[a-zA-Z]", text) else f"({text})"


def to_sympy(typed):
    """An equation becomes the difference of its sides."""
    text = re.sub(r"\|([^|]*)\|", r" Abs(\1)", typed).replace("±", "+").replace("arc", "a")
    words = r"sqrt|root|[Aa]bs|a?(?:sin|cos|tan)|exp|ln|pi|[a-zA-Z]"
    left, _, right = re.sub(words, r" \g<0> ", text).partition("=")
    tree = parse_expr(f"({left}) - ({right or 0})", dict(NAMES), TRANSFORMATIONS)
    return tree.replace(NAMES["root"], sympy.real_root)


def differ(first, second):
    """Whether SymPy finds a point at which both are real, and they are not equal."""
    random = Random(0)
    letters = sorted(first.free_symbols | second.free_symbols, key=str)
    for sign in (1, 1, -1):
        point = {it: sign * sympy.Rational(random.randint(101, 999), 211) for it in letters}
        one, other = (side.subs(point).evalf(60) for side in (first, second))
        if one.is_real and other.is_real and abs(one - other) > 1e-40 * abs(one):
            return True
    return False


PIECES = [
    *"xxxyen0122359((()))[]{}||++--**/^^,;.=<>≤≠±√π∞∪°!%_ ²½\\$'",
    *("sin", "ln", "log_", "sqrt(", "tan(", "asin(", "root(", r"\frac{", "}{", r"\sqrt[", " or "),
    *(" and ", "∈", "R", "∅", "1,5", "0.001", "1e9", "x=", "10^"),
    *("f(x)=", "+C", "X", "nC2", "A_5^", "0.(3)", "...", "‾", "arccot", "binom(", "vậy ", "AB="),
]


def jumble(random):
    """Pieces of maths in any order. Few can be read."""
    return "".join(random.choices(PIECES, k=random.randint(1, 9)))


def random_expression(random, depth=3):
    """Maths that can be read, though it may have no value."""
    if depth == 0:
        return random.choice(["x", "x", "y", "0", "1", "2", "7", "0.5", "pi", "e", "100"])
    pattern = random.choice(
        [
            *("{}+{}", "{}-({})", "({})({})", "({})/({})", "({})^2", "({})^({})", "-({})"),
            *("sqrt({})", "cbrt({})", "abs({})", "ln({})", "sin({})", "tan({})", "arcsin({})"),
        ]
    )
    return pattern.format(*(random_expression(random, random.randrange(depth)) for _ in "ab"))


def random_answer(random):
    patterns = ["{}", "{}", "{}={}", "{}<{}", "{}>={} or x<{}", "({}; {}]", "{{{}; ±({})}}"]
    patterns += ["{}={} and {}=y", "({}; {})"]
    return random.choice(patterns).format(*(random_expression(random) for _ in "abc"))
