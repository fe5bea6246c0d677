"""Whether a written number stands for a value, and how to write a value."""

from decimal import Decimal
from fractions import Fraction

from engines.checking.readings import Style
from engines.maths.arithmetic import ONE, Arithmetic, Value, is_exact
from engines.maths.errors import TooLarge
from engines.maths.evaluation import evaluate
from engines.maths.tree import Number, Operation, Tree, operators_in, replaced, walk
from engines.variables.placeholders import numeral

SCHOOL_PI = (Fraction("3.14"), Fraction("3.142"), Fraction("3.1416"), Fraction(22, 7))
LARGEST_WRITTEN = 10**60
# How far a result may be off if rounded numbers went into it, and if it is only an estimate.
CARRIED_ERROR, ESTIMATE_ERROR = Fraction(1, 100), Fraction(1, 3)


def rational(value: Value, arithmetic: Arithmetic) -> Fraction:
    """The value, or 40 digits of it."""
    value = arithmetic.whole_if_near(value)
    if abs(value) > LARGEST_WRITTEN or 0 < abs(value) * LARGEST_WRITTEN < 1:
        raise TooLarge
    return value if is_exact(value) else Fraction(arithmetic.mp.nstr(value, 40))


def last_place(tree: Tree) -> Fraction | None:
    """What the last digit of a number such as `-2.50`, `33%` or `6.02×10^23` is worth."""
    match tree:
        case Number(_, digits) if digits.replace(".", "").isdecimal():
            return Fraction(1, 10 ** len(digits.partition(".")[2]))
        case Operation("neg" | "%" as sign, (inner,)) if place := last_place(inner):
            return place / 100 if sign == "%" else place
        case Operation("*", (factor, Operation("^", (Number(10), power)))):
            size = power.operands[0] if isinstance(power, Operation) and power.operands else power
            if isinstance(size, Number) and size.value < 99 and (place := last_place(factor)):
                return place * Fraction(10) ** int(size.value if size is power else -size.value)
    return None


def rounds_to(value: Fraction, written: Fraction, place: Fraction) -> bool:
    """Endless decimals may also be cut off, as in 2/3 = 0.66."""
    if abs(value - written) * 2 <= place:
        return True
    return _is_endless(value) and value * written >= 0 and 0 < abs(value) - abs(written) < place


def stands_for(
    written: Tree, exact: Tree, arithmetic: Arithmetic, *, roughly: bool = False
) -> bool:
    """Whether it is equal, or is rounded. Unless `roughly`, a whole number is taken as exact."""
    values = [evaluate(tree, {}, arithmetic) for tree in (written, exact)]
    if arithmetic.are_equal(*values):
        return True
    given, value = (rational(each, arithmetic) for each in values)
    place, gap = last_place(written), abs(given - value)
    if place is None:
        if roughly:
            return gap <= abs(value) * ESTIMATE_ERROR
        is_rounded = _has_decimals(written) and _is_endless(value)
        return is_rounded and gap <= abs(value) * CARRIED_ERROR
    if "pi" in operators_in(exact):
        with_pi = (replaced(exact, Operation("pi"), Number(pi, "")) for pi in SCHOOL_PI)
        if any(stands_for(written, each, arithmetic, roughly=roughly) for each in with_pi):
            return True
    if place == ONE and not _has_decimals(written):
        is_estimate = given % 10 == 0 and gap <= abs(value) * ESTIMATE_ERROR
        return roughly and (gap < 1 or is_estimate or _is_rounded_first(exact, gap, value))
    is_carried = not is_exact(values[1]) and len(walk(exact)) > 3
    return rounds_to(value, given, place) or (is_carried and gap * 2 <= abs(value) * CARRIED_ERROR)


def write(value: Value, style: Style, arithmetic: Arithmetic, *, as_fraction: bool = False) -> str:
    """A decimal, a fraction, or a rounded decimal that ends in dots."""
    number = rational(value, arithmetic)
    text, is_in_full = numeral(number)
    if as_fraction and is_exact(value) and number.denominator < 10**6:
        return str(number)
    text = text.replace(".", ",") if style.has_decimal_comma else text
    return text if is_in_full else f"{text}…"


def as_number(value: Decimal | Fraction) -> Tree:
    digits = f"{abs(value):f}" if isinstance(value, Decimal) else str(abs(value))
    number = Number(abs(Fraction(value)), digits)
    return Operation("neg", (number,)) if value < 0 else number


def _is_rounded_first(exact: Tree, gap: Fraction, value: Fraction) -> bool:
    """As in 4.8 × 3.1 ≈ 15, where each factor was rounded."""
    decimals = [part for part in walk(exact) if isinstance(part, Number) and "." in part.numeral]
    return len(decimals) > 1 and gap * 2 <= abs(value) * ESTIMATE_ERROR


def _is_endless(value: Fraction) -> bool:
    return 10**30 % value.denominator != 0


def _has_decimals(tree: Tree) -> bool:
    return any(isinstance(part, Number) and "." in part.numeral for part in walk(tree))
