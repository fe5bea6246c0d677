from random import Random

import pytest

from app.core.mathml import to_mathml
from engines.maths import MathsError, read, read_key, to_latex
from engines.maths.terms import shape
from tests.support.algebra import cases, jumble, random_answer


@pytest.mark.parametrize(
    ("typed", "meaning"),
    [
        ("1/2x", "(1/2)*x"),
        ("-x^2", "-(x^2)"),
        ("2^3^x", "2^(3^x)"),
        ("e^2x", "(e^2)*x"),
        ("x⁻¹²", "x^(-12)"),
        ("√2x", "sqrt(2)*x"),
        ("√x²", "sqrt(x^2)"),
        ("sin 2x cos x", "sin(2*x)*cos(x)"),
        ("sin x/2", "(sin(x))/2"),
        ("sin(x)^2", "(sin(x))^2"),
        ("asin x", "a*sin(x)"),
        ("pm", "p*m"),
        ("|x|y|z|", "abs(x)*y*abs(z)"),
        ("2{x+[1-y]}", "2*(x+(1-y))"),
        (r"$\dfrac12\,\mathrm{e}^{x}\cdot\sqrt[3]{y}$", "(1/2)*(e^x)*root(y,3)"),
        (r"\(x\le1\text{ or }x\geq 2\)", "x<=1 or x>=2"),
        (r"$\left\{1;\,2\right\}$", "{1;2}"),
        (r"$\begin{cases}x=1\\y=2\end{cases}$", "x=1 and y=2"),
        ("$2e-3$", "2*e-3"),
        ("2e-1", "2*e-1"),
        ("e^2-2e+1", "e^2-2*e+1"),
        ("5e-3", "5E-3"),
        ("２𝑥 – 1", "2*x-1"),
    ],
)
def test_what_is_left_unwritten_is_read_as_at_school(typed, meaning):
    assert read(typed) == read(meaning)


@pytest.mark.parametrize(
    ("typed", "english", "vietnamese"),
    [
        ("0,5x", "0; 5x", "0.5x"),
        ("1,500x", "1500x", "1.5x"),
        ("1.500x", "1.5x", "1500x"),
        ("(1,5)", "(1; 5)", "(1; 5)"),
        ("(1,500)", "(1; 500)", "(1; 500)"),
        ("(1,5; 2)", "(1.5; 2)", "(1.5; 2)"),
        ("{1,5, 2}", "{1; 5; 2}", "{1.5; 2}"),
        ("1,2,3", "1; 2; 3", "1; 2; 3"),
        ("2(x+1,5)", "2(x+1.5)", "2(x+1.5)"),
        ("1,05", "1.05", "1.05"),
        ("2.x.(x+1)", "2x(x+1)", "2x(x+1)"),
    ],
)
def test_the_locale_settles_only_a_comma_or_point_with_two_meanings(typed, english, vietnamese):
    assert shape(read(typed, "en")) == shape(read(english))
    assert shape(read(typed, "vi")) == shape(read(vietnamese))


@pytest.mark.parametrize(
    ("typed", "meaning"),
    [("2^3.3^2.5", "2^3*3^2*5"), ("2.3.5", "2*3*5"), ("3.2^n", "3*2^n")]
    + [(decimal, decimal) for decimal in ("2.5x^2", "0.5^x", "1.05^n", "x^2.5", "2^0.5")],
)
def test_a_vietnamese_point_multiplies_where_a_decimal_is_unlikely(typed, meaning):
    assert read(typed, "vi") == read(meaning, "en")


def test_vietnamese_multiplies_by_a_power_of_ten_with_a_point():
    assert read("2,5.10^3", "vi") == read("2.5*10^3")


@pytest.mark.parametrize("key", ["0,5x", "0.5x", "$0{,}5x$", "$$0,5x$$"])
def test_a_key_may_have_either_decimal_mark(key):
    assert read_key(key) == read("0.5x")


@pytest.mark.parametrize("key", ["1,500x", "2,5"])
def test_a_key_whose_comma_has_two_meanings_is_refused(key):
    with pytest.raises(MathsError, match="can be read in two ways"):
        read_key(key)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("2x+", "missing at the end"),
        ("2*/x", "missing before “/”"),
        ("(x+1", "do not pair up"),
        ("(x+1]", "do not pair up"),
        ("sqrt()", "nothing between"),
        ("x2+1", "Put a sign before 2"),
        ("2 3", "Put a sign before 3"),
        ("x@", "“@” cannot be read"),
        (r"\int x", r"“\int” cannot be read"),
        ("2(1;2)", "one value is needed"),
        ("binom(8)", "cannot be used in this way"),
        ("sqrt(" * 40 + "x" + ")" * 40, "too complex"),
        ("x" * 1001, "at most 1,000 characters"),
    ],
)
def test_what_cannot_be_read_says_why(typed, reason):
    with pytest.raises(MathsError) as raised:
        read(typed)
    assert reason in raised.value.message


@pytest.mark.parametrize("locale", ["en", "vi"])
def test_what_is_drawn_reads_back_as_what_was_typed(locale):
    random = Random(1)
    typed = [answer for *_, answer, _ in cases("equality.txt") if "e-" not in answer]
    for text in typed + [random_answer(random) for _ in range(200)]:
        latex = to_latex(read(text), locale)
        assert to_mathml(latex)
        assert to_latex(read(latex, locale), locale).split() == latex.split(), text


def test_a_jumble_is_read_and_drawn_or_else_refused():
    random, drawn = Random(0), 0
    for _ in range(3000):
        try:
            tree = read(jumble(random), random.choice(["en", "vi"]))
        except MathsError:
            continue
        assert to_mathml(to_latex(tree))
        drawn += 1
    assert drawn > 100


def test_braces_that_latex_does_not_show_do_not_widen_a_power():
    assert read("$5{ab}^2$") == read("5ab^2")
    assert read(r"$\frac{1}{{ab}^2}$") == read("1/(ab^2)")
    assert read(r"$\sqrt{ab}^2$") == read("sqrt(ab)^2")
