"""Reading a bank in any format."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from app.core.errors import Invalid
from app.exchange.banks.aiken import read_aiken
from app.exchange.banks.bank import Bank, Destination, gather
from app.exchange.banks.entries import Entry
from app.exchange.banks.gift import read_gift
from app.exchange.banks.moodle_xml import read_moodle_xml
from app.exchange.banks.sheet import read_sheet
from app.exchange.files import ImportLimits, Remark, quoted, text_of
from app.exchange.tables.reading import is_workbook

# By name, which is also how a file's name may end.
FORMATS = {
    "gift": "gift",
    "aiken": "aiken",
    "moodle-xml": "xml",
    "moodle": "xml",
    "xml": "xml",
    "csv": "sheet",
    "tsv": "sheet",
    "xlsx": "sheet",
}
XML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|quiz|!--|!DOCTYPE)")
SIGNS = {
    "gift": re.compile(
        r"\{\s*+(?:[=~#]|(?:T|F|TRUE|FALSE)\s*+[#}]|\})|^\$CATEGORY|^::", re.M | re.I
    ),
    "aiken": re.compile(r"^[ \t]*+(?:(?:ANSWER|Đáp án) ?:|A[.)])", re.M | re.I),
}


def read_bank(
    data: bytes,
    filename: str = "",
    format: str | None = None,
    to: Destination | None = None,
    limits: ImportLimits | None = None,
) -> Bank:
    to, limits = to or Destination(), limits or ImportLimits()
    limits.check_size(data)
    if not data.strip():
        raise Invalid("The file is empty.")
    found: Iterable[Entry | Remark]
    match _named(format) if format else _recognised(data, filename):
        case "gift":
            found = read_gift(data)
        case "aiken":
            found = read_aiken(data)
        case "xml":
            found = read_moodle_xml(data, limits)
        case _:
            found = read_sheet(data, limits, to.locale)
    return gather(found, to, limits)


def _named(format: str) -> str:
    name = re.sub("^moodle.?xml$", "xml", format.lower())
    if name not in FORMATS:
        raise Invalid.field(
            "format", f"{quoted(format)} is not gift, aiken, moodle-xml, csv or xlsx."
        )
    return FORMATS[name]


def _recognised(data: bytes, filename: str) -> str:
    """Moodle gives both GIFT and Aiken files the ending .txt, so the content has to tell."""
    if is_workbook(data):
        return "sheet"
    if XML.match(data):
        return "xml"
    for ending in reversed(PurePath(filename.lower()).suffixes[-2:]):
        if ending[1:] in FORMATS:
            return FORMATS[ending[1:]]
    text = text_of(data)[:100_000]
    counts = {name: len(sign.findall(text)) for name, sign in SIGNS.items()}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else "sheet"
