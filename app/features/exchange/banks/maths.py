"""Finding TeX in an author's text."""

import re

# No branch runs past another opening of its own kind, which keeps the search linear.
TEX = (
    r"(?<!\\)(?:\\\((?P<inline>(?:(?!\\\().)+?)\\\)"
    r"|\\\[(?P<display>(?:(?!\\\[).)+?)\\\]"
    r"|\$\$(?P<double>(?:[^$]|\$(?!\$))+?)\$\$"
    # "$5 and $10" is money. A pair of dollars is maths if it touches its text or has a command.
    r"|\$(?:(?P<command>(?=[^$\n]*\\[a-zA-Z]))|(?=\S))(?P<single>(?:(?!</|<br|\n\n)[^$])+?)"
    r"(?<!\\)(?(command)|(?<!\s))\$(?!\d))"
)
MATHS = re.compile(TEX, re.DOTALL)


def in_dollars(maths: re.Match[str]) -> str:
    """A match of TEX, in the delimiters of our Markdown."""
    inline = maths["inline"] or maths["single"]
    dollars = "$" if inline else "$$"
    tex = " ".join((inline or maths["display"] or maths["double"]).split())
    return f"{dollars}{tex}{dollars}" if tex else " "
