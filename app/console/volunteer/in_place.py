"""Cuts a reading where it has errors, so that each is shown under its own paragraph."""

import re
from collections.abc import Iterable

from engines.checking.findings import Finding
from engines.quality_gate import Flag

PARAGRAPH_START = re.compile(r"(?<=\n\n)(?=\S)|(?<=\n\r\n)(?=\S)")
# A finding quotes a formula without its markup, so only digits and single letters are compared.
NOT_COMPARED = re.compile(r"\\[a-zA-Z]+|[^\W\d]{3,}|[\W_]")


def with_findings(body: str, flags: Iterable[Flag]) -> list[tuple[str, list[Finding]]]:
    """The reading in parts, each with the findings in its last paragraph."""
    paragraphs = PARAGRAPH_START.split(body)
    outlines = [NOT_COMPARED.sub("", each) for each in paragraphs]
    last = len(paragraphs) - 1
    found: dict[int, list[Finding]] = {last: []}
    for finding in filter(None, (flag.finding for flag in flags)):
        quoted = NOT_COMPARED.sub("", finding.quoted.rpartition("⇒")[2])
        place = next((at for at, each in enumerate(outlines) if quoted and quoted in each), last)
        found.setdefault(place, []).append(finding)
    ends = sorted(found)
    return [
        ("".join(paragraphs[before + 1 : end + 1]), found[end])
        for before, end in zip([-1, *ends], ends, strict=False)
    ]
