"""The ways in which written maths may be meant. An error is proved only if it holds in them all."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from engines.checking.units import UNIT, read_unit
from engines.maths import MathsError, read
from engines.maths.numerals import GROUPED, grouping_mark, read_number
from engines.maths.tree import Tree

LONGEST = 400

NUMERAL = re.compile(r"(?<![\d^_])\d{1,3}(?: \d{3})+(?![\d/])(?:[.,]\d+)?|\d+(?:[.,]\d+)*")
REPEATING = re.compile(r"\(\d+\)|\\overline|\.\.\.")
TIMES = re.compile(r"(?<=[\d)%]) ?[xX] ?(?=\d)|(?<=[\d)%]) [xX] (?=[(\\])")
FRACTION = re.compile(r"(?<![\w.^/)}])(?:\d+ )?[\d.]+/[\d.]+(?![\w.^/(²³])")
# 1/2x, 6/2(1 + 2) and 8^1/3 are read in two ways by different people.
UNCLEAR = re.compile(r"(?:[/÷:]|\\div) ?(?:[\d.]+(?:[a-z(π√]|\\pi|\\sqrt)|[a-z]{2}\b)|\^\d+/\d+$")
AMOUNT = r"(?<![\d.,^])(?:\d+ )?\d[\d.,]*(?:/\d+)?|\\[dt]?frac\{\d+\}\{\d+\}"
QUANTITY = re.compile(rf"({AMOUNT})( ?)(?:({UNIT})|\(({UNIT})\))")
QUANTITIES = re.compile(rf"(?:{QUANTITY.pattern} ?)+")
CLOCK_TIME = re.compile(r"(?<![\d:])[012]?\d:[0-5]\d(?![\d:])")
POINT_OR_SET = re.compile(r"(?:^|[= ])\\?[(\[{][^()]*,.*[)\]}]$")
VIETNAMESE = re.compile("[ăâđêôơưạ-ỹ]")


class Style(NamedTuple):
    """How numbers are written. In Vietnamese, 1.500 is 1500, and 2.3 may be 2 times 3."""

    locale: str
    points_multiply: bool = False

    @property
    def has_decimal_comma(self) -> bool:
        return grouping_mark(self.locale) != ","


def styles_for(text: str, locale: str) -> list[Style]:
    """The likeliest first. A course may have a text in another language than its own."""
    if Style(locale).has_decimal_comma or VIETNAMESE.search(text):
        return [Style("vi"), Style("vi", points_multiply=True), Style("en")]
    return [Style("en"), Style("vi")]


@lru_cache(maxsize=2048)
def tree_of(written: str, style: Style) -> Tree | None:
    if not written or len(written) > LONGEST:
        return None
    text = NUMERAL.sub(lambda found: _numeral(found, style), TIMES.sub("×", written))
    if re.search(r"[÷:]|\\div| / ", text):
        text = FRACTION.sub(r"(\g<0>)", text)
    for attempt in dict.fromkeys((text, text.removesuffix("..."))):
        with suppress(MathsError):
            return read(f"${attempt}$")
    return None


def units_in(*sides: str) -> list[list[str]]:
    """Each side's units. The m of `2m` is a variable, unless there is a unit such as `cm` too."""
    found = [QUANTITY.findall(side) for side in sides]
    is_clear = any(space or len(bare) != 1 for each in found for _, space, bare, _ in each)
    has_variables = any(re.search(r"(?<![\\a-z])[a-z]\b", QUANTITY.sub("", it)) for it in sides)
    if has_variables or not is_clear:
        return [[] for _ in sides]
    return [[bare or enclosed for _, _, bare, enclosed in each] for each in found]


def without_units(side: str) -> str:
    return QUANTITIES.sub(lambda run: _summed(run, converted=False), side)


def converted(side: str, unit: str) -> str:
    """The side as a number of this unit."""
    return f"({QUANTITIES.sub(_summed, side)})/({read_unit(unit).size})"


def _summed(run: re.Match[str], converted: bool = True) -> str:
    """`1 h 30 min` is a sum. `1 h 30` is left unreadable."""
    if run.string[run.end() : run.end() + 1].isdigit():
        return "?"
    terms = list(_terms(run[0], converted))
    return terms[0] if len(terms) == 1 and not converted else f"({'+'.join(terms)})"


def _terms(quantities: str, converted: bool) -> Iterator[str]:
    for amount, _, bare, enclosed in QUANTITY.findall(quantities):
        yield f"({amount})×({read_unit(bare or enclosed).size})" if converted else amount


def _numeral(found: re.Match[str], style: Style) -> str:
    """The numeral with a decimal point and no grouping."""
    numeral = found[0]
    if numeral.isdecimal():
        return numeral
    if "," in numeral and REPEATING.match(found.string, found.end()):
        return numeral
    if style.points_multiply and not GROUPED.fullmatch(numeral.partition(",")[0]):
        return numeral.replace(".", "×").replace(",", ".")
    number = read_number(numeral, style.locale)
    return f"{number:f}" if isinstance(number, Decimal) else "?"
