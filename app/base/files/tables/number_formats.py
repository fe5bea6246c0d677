"""Formats a number as Excel shows it. Excel stores 007 as 7 and $5.00 as 5, with a format."""

import operator
import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from xlrd.xldate import xldate_as_datetime

from app.base.files.tables.cells import Cell

LONGEST_FORMAT = 255
TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|e[+-]|.', re.IGNORECASE | re.DOTALL)
CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
# These search a section's codes, in which ' stands for any literal text.
FRACTION = re.compile(r"(?P<whole>[0#?,]++[ ']++)?[0#?]++/(?P<below>[0-9#?]+)")
SCIENTIFIC = re.compile(r"(?P<digits>[0#?.]++)E(?P<power>[0#]+)")
DECIMAL = re.compile(r"\.?[0#?](?:.*[0#?])?,*")
# Room for every digit of the largest number, with the most decimals that a format can ask for.
ROUNDING = Context(prec=2000, rounding=ROUND_HALF_UP)
LAST_DAY = 2_950_000


@dataclass
class Section:
    """One of a format's parts: for positive numbers, for negative ones, or for zero."""

    codes: str
    texts: list[str]
    """What each code shows, unless digits take its place."""
    condition: re.Match[str] | None = None

    @property
    def is_date(self) -> bool:
        has_digits = re.search(r"[#?]|(?<![.0])0", self.codes)
        return not has_digits and bool(re.search("[ymdhs]", self.codes, re.IGNORECASE))


def number_cell(number: float, style: str, *, from_1904: bool = False) -> Cell:
    """`from_1904` tells from which year the workbook counts its dates."""
    value = Decimal(f"{number:.15g}" if isinstance(number, float) else number)
    if not value.is_finite():
        return Cell("#NUM!", "error")
    sections = _sections(style if 0 < len(style) <= LONGEST_FORMAT else "General")
    if sections[0].is_date:
        return Cell(_date(number, from_1904), "date")
    section, sign = _section_for(value, sections)
    return Cell(sign + " ".join(_shown(abs(value), section).split()), "number", value)


@lru_cache(maxsize=512)
def _sections(style: str) -> list[Section]:
    sections = [Section("", [])]
    for token in TOKEN.findall(style):
        if token == ";":
            sections.append(Section("", []))
        elif condition := CONDITION.fullmatch(token):
            sections[-1].condition = condition
        else:
            code, text = _meaning(token)
            sections[-1].codes += code
            sections[-1].texts.append(text)
    return sections


def _meaning(token: str) -> tuple[str, str]:
    """A token's code and its text. Colours and padding show nothing."""
    if token.lower() in ("general", "@"):
        return "@", ""
    if len(token) == 1:
        return token, token
    if token[0] in "eE":
        return "E", ""
    if re.fullmatch(r"\[(?:h+|m+|s+)\]", token, re.IGNORECASE):
        return "h", ""
    if currency := re.match(r"\[\$([^-\]]*)", token):
        return "'", currency[1]
    return "'", {'"': token[1:-1], "\\": token[1], "_": " "}.get(token[0], "")


def _section_for(value: Decimal, sections: list[Section]) -> tuple[Section, str]:
    """Choose the section, and the sign to add. A section for negatives may write its own."""
    sign = "-" if value < 0 else ""
    if sections[0].condition:
        return next((each for each in sections if _applies(each, value)), sections[-1]), sign
    if value < 0 and len(sections) > 1:
        # Some formats tell a negative number only by its colour, which text does not have.
        return sections[1], "" if re.search("[-−(]", "".join(sections[1].texts)) else sign
    return sections[2 if value == 0 and len(sections) > 2 else 0], sign


def _applies(section: Section, value: Decimal) -> bool:
    condition = section.condition
    return not condition or bool(COMPARISONS[condition[1]](value, Decimal(condition[2])))


def _shown(size: Decimal, section: Section) -> str:
    codes, texts = section.codes, section.texts
    size = size.scaleb(2) if "%" in codes else size
    if found := re.search("@", codes):
        digits = f"{size:f}"
    elif found := FRACTION.search(codes):
        digits = _fraction(size, found["below"], is_mixed=bool(found["whole"]))
    elif found := SCIENTIFIC.search(codes):
        digits = _scientific(size, found["digits"], len(found["power"]))
    elif found := DECIMAL.search(codes):
        digits = _decimal(size, found[0], texts[found.start() : found.end()])
    else:
        return "".join(texts)
    return "".join([*texts[: found.start()], digits, *texts[found.end() :]])


def _fraction(size: Decimal, below: str, *, is_mixed: bool) -> str:
    if below.isdecimal() and int(below):
        denominator = int(below)
        numerator = int(_rounded(size * denominator, 0))
    else:
        nearest = Fraction(size).limit_denominator(10 ** len(below) - 1)
        numerator, denominator = nearest.as_integer_ratio()
    if not is_mixed:
        return f"{numerator}/{denominator}"
    whole, rest = divmod(numerator, denominator)
    return f"{whole or ''} {rest}/{denominator}".strip() if rest else str(whole)


def _scientific(size: Decimal, codes: str, power_digits: int) -> str:
    whole, _, decimals = codes.partition(".")
    step = len(whole) or 1
    power = size.adjusted() // step * step if size else 0
    if _rounded(size.scaleb(-power), len(decimals)) >= 10**step:
        power += step
    return f"{_decimal(size.scaleb(-power), codes, list(codes))}E{power:+0{power_digits + 1}}"


def _decimal(size: Decimal, codes: str, texts: list[str]) -> str:
    thousands = len(codes) - len(codes.rstrip(","))
    whole_codes, _, decimal_codes = codes.rstrip(",").partition(".")
    places = len(re.findall("[0#?]", decimal_codes))
    whole, _, decimals = f"{_rounded(size.scaleb(-3 * thousands), places):f}".partition(".")
    whole = whole.lstrip("0").zfill(whole_codes.count("0"))
    if "," in whole_codes:
        whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", whole)
    else:
        whole = _spread(whole, whole_codes, texts)
    decimals = decimals.rstrip("0").ljust(decimal_codes.count("0"), "0")
    return f"{whole}.{decimals}" if decimals else whole


def _spread(digits: str, codes: str, texts: list[str]) -> str:
    """Fill in the digits from the right, around any text between them, as in 000-000."""
    left, shown = list(digits), []
    for code, text in reversed(list(zip(codes, texts, strict=False))):
        if code not in "0#?":
            shown.append(text)
        elif left:
            shown.append(left.pop())
    return "".join([*left, *reversed(shown)])


def _rounded(size: Decimal, places: int) -> Decimal:
    return size.quantize(Decimal(1).scaleb(-places), context=ROUNDING)


def _date(days: float, from_1904: bool) -> str:
    if not 0 <= days < LAST_DAY:
        return str(days)
    moment = xldate_as_datetime(days, int(from_1904))
    return str(moment.time() if days < 1 else moment).removesuffix(" 00:00:00")
