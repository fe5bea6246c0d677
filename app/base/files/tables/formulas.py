"""Keeping text in a CSV file from being run as a formula, and getting the same text back."""

import re

# Excel splits on the separator of its own locale, so a cell may start in the middle of ours.
CELL_START = r"(?:^|(?<=[;\t\r\n]))"
# Spaces of any width and control characters, except those that start a cell themselves.
UNSEEN = (
    r"[^\S\t\r\n]|[\0-\x08\x0e-\x1f\x7f-\x9f\xad]"
    r"|[\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufeff]"
)
LIKE_A_FORMULA = rf"""(?=(?:['"]|{UNSEEN})*+[=+\-@＝＋－＠])"""

UNGUARDED = re.compile(CELL_START + LIKE_A_FORMULA)
GUARDED = re.compile(CELL_START + "'" + LIKE_A_FORMULA)
# How other systems keep Excel from dropping the zeros of 007.
QUOTED_AS_FORMULA = re.compile(r'="([^"]*)"')


def guard(text: str) -> str:
    return UNGUARDED.sub("'", text)


def unguard(text: str) -> str:
    if quoted := QUOTED_AS_FORMULA.fullmatch(text):
        return quoted[1]
    return GUARDED.sub("", text) if "'" in text else text
