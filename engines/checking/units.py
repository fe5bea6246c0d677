"""Units of measure, and words such as "million" that scale a number."""

import re
from fractions import Fraction
from typing import NamedTuple


class Unit(NamedTuple):
    kind: str
    """Units of one kind can be converted. The kind of a plain number is empty."""
    size: Fraction


_LENGTHS = {
    "1/1000": "mm millimetre millimeter",
    "1/100": "cm centimetre centimeter",
    "1/10": "dm",
    "1": "m metre meter mét",
    "10": "dam",
    "100": "hm",
    "1000": "km kilometre kilometer",
}
# Imperial units are kinds of their own, because lessons convert them to metric ones only roughly.
_SIZES = {
    "length": _LENGTHS,
    "length²": {"10000": "ha hectare"},
    "length³": {"1/1000000": "ml mL millilitre milliliter", "1/1000": "l L litre liter lít"},
    "mass": {"1/1000": "mg", "1": "g gram gam", "10": "dag", "100": "hg", "1000": "kg kilogram"}
    | {"10000": "yến", "100000": "tạ", "1000000": "tấn tonne"},
    "time": {"1": "s second giây", "60": "min minute phút", "3600": "h hr hour giờ"}
    | {"86400": "day ngày", "604800": "week tuần"},
    "imperial length": {"1": "inch inche", "12": "ft foot feet", "36": "yd yard", "63360": "mile"},
    "imperial mass": {"1": "oz ounce", "16": "lb"},
    "": {"1/100": "percent cent ¢", "1": "dollar đồng", "10": "ten chục", "12": "dozen tá"}
    | {"100": "hundred trăm", "1000": "thousand nghìn ngàn", "1000000": "million triệu"}
    | {"1000000000": "billion tỉ tỷ"},
}
_UNITS = {
    spelling: Unit(kind, Fraction(size))
    for kind, sizes in _SIZES.items()
    for size, names in sizes.items()
    for name in names.split()
    for spelling in ([name, f"{name}s"] if len(name) > 1 else [name])
}
_POWER = r"(?:[²³]|\^\{?[23]\}?|(?<=m)[23](?!\d))"
_NAME = "|".join(sorted(_UNITS, key=len, reverse=True))
UNIT = rf"(?:{_NAME}){_POWER}?(?:/(?:{_NAME}){_POWER}?)?(?![^\W\d]|['^])"
_PARTS = re.compile(rf"({_NAME})({_POWER})?")


def read_unit(written: str) -> Unit:
    """`written` is what `UNIT` matches, such as `cm²` or `km/h`."""
    top, *bottom = (_raised(*_PARTS.findall(part)[0]) for part in written.split("/"))
    return Unit(f"{top.kind}/{bottom[0].kind}", top.size / bottom[0].size) if bottom else top


def _raised(name: str, power: str) -> Unit:
    unit = _UNITS[name]
    if not power:
        return unit
    mark, exponent = ("²", 2) if set(power) & set("2²") else ("³", 3)
    return Unit(unit.kind + mark, unit.size**exponent)
