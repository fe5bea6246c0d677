"""Rewrites the many ways to write one thing into the one way that the tokens know."""

import re
import unicodedata

from engines.maths.numerals import VULGAR_FRACTION
from engines.maths.phrases import Rules, rules_for
from engines.punctuation import plain_punctuation

RAISED = "⁰¹²³⁴-⁹⁺⁻ⁿˣ"


def _plain(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", found[0]).replace("−", "-")


def _mixed_number(found: re.Match[str]) -> str:
    return "{} {}/{} ".format(*found.groups()) if int(found[2]) < int(found[3]) else found[0]


def _rows(found: re.Match[str]) -> str:
    """A square bracket before several rows means any of them, and a brace means all."""
    rows = filter(str.strip, found[2].split("\\\\"))
    return (" or " if found[1] == "[" else " and ").join(rows)


UNICODE: Rules = [
    (re.compile(f"(?<![\\w)\\]}}|])[{RAISED}]+(?=√)"), lambda it: f"\\sqrt[{_plain(it)}]"),
    (re.compile(r"(\\sqrt\[\w+\])√"), r"\1"),
    (re.compile(f"[{RAISED}]+"), lambda it: f"^({_plain(it)})"),
    (re.compile("[₀-₉]+"), lambda it: f"_{_plain(it)} "),
    (VULGAR_FRACTION, lambda it: "\\frac{{{}}}{{{}}}".format(*_plain(it).split("⁄"))),
    (re.compile("[ℎ\U0001d400-\U0001d7ff]"), _plain),  # The italic letters of equation editors.
]
LATEX: Rules = [
    (
        re.compile(
            r"\\left ?(\[|\\\{) ?\\begin\{\w+\}(?:\{[lcr]+\})?(.*?)\\end\{\w+\} ?\\right ?\."
        ),
        _rows,
    ),
    (re.compile(r"\\left ?\|"), r"\\lvert "),
    (re.compile(r"\\right ?\|"), r"\\rvert "),
    (re.compile(r"\\(?:left|right|[bB]igg?[lr]?|displaystyle|q?quad)(?![a-z])\.?"), " "),
    (re.compile(r"(?<!\\)\\[,;:! ](?![{])|\\(?:begin|end)\{cases\}|&(?!&)|~"), " "),
    (re.compile(r"\\(?:text|textrm|mathrm|mathit|mathbb|operatorname) ?\{([^{}]*)\}"), r" \1 "),
    (re.compile(r"\^ ?(?:\\circ|\{ ?\\circ ?\})"), "°"),
    (re.compile(r"\\[dt]?frac ?(\d) ?(\d)"), r"\\frac{\1}{\2}"),
    (re.compile(r"(?<![\w.,^/])(\d+) ?\\[dt]?frac\{(\d+)\}\{(\d+)\}"), _mixed_number),
    (re.compile(r"\\[dt]?binom ?\{([^{}]*)\} ?\{([^{}]*)\}"), r" binom(\1; \2)"),
    (re.compile(r"\\overline ?\{([A-Z]{2})\}"), r"\1"),
    (re.compile(r"\\sqrt \["), r"\\sqrt["),
    (re.compile(r"(?<=[Rℝ)\]]) *\\(?=\{)"), "∖"),
]
DECIMALS: Rules = [
    (re.compile(r"(?<=\d)\{,\}(?=\d{3}(?!\d))"), ","),
    (re.compile(r"(?<=\d)\{,\}(?=\d*\(\d+\)|\\)"), ","),
    (re.compile(r"(?<=\d)\{,\}(?=\d)"), "."),
    # Digits that repeat for ever: 0.1\overline{6}, 0,1(6), 0.(3) and 0.1666...
    (re.compile(r"(?<=\d)[.,](\d*) ?\\(?:overline|bar) ?\{(\d+)\}"), r".\1‾\2"),
    (re.compile(r"(?:(?<=\d),|(?<=\b0)\.(?=\())(\d*)\((\d+)\)"), r".\1‾\2"),
    (re.compile(r"(?<=\d)[.,](\d{0,6}?)(\d{1,6}?)\2+(?:\.\.\.?|…)"), r".\1‾\2"),
]
# These have Euler's number: 2e-1, 2e+3 and e^2-2e-3. But 5e-3 alone is 0.005.
TIMES_E = re.compile(r"(?<![\d.,])([2-9]|[1-9]\d)e(?=[+-]\d(?!\d))")
SMALL_NUMBER = re.compile(r"(?:\w ?= ?)?-?\d+e-[2-9]")
# LaTeX shows 5{ab}^2 as 5ab², so only the b is squared.
UNSEEN_BRACES = re.compile(r"(^|[\d{(=+-] ?|(?<![a-z])[a-z] |\}\{\w+\} )\{([a-z]{2,3})\}(?=\^)")
DELIMITED = re.compile(r"\$\$?(.*?)\$\$?|\\\((.*)\\\)|\\\[(.*)\\\]")


def plain_notation(typed: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", plain_punctuation(typed)).split())
    text = text.rstrip(";,").removesuffix(".")
    if latex := DELIMITED.fullmatch(text):
        # LaTeX has no 5e-3 for 0.005.
        text = re.sub(r"(?<=\d)e(?=[+-])", " e ", latex[latex.lastindex or 0])
        text = UNSEEN_BRACES.sub(r"\1 \2", text)
    if not SMALL_NUMBER.fullmatch(text):
        text = TIMES_E.sub(r"\1 e ", text)
    if not text.isascii():
        text = _rewrite(text, UNICODE)
    if "\\" in text:
        text = " ".join(_rewrite(text, LATEX).split())
    if "." in text or "," in text:
        text = _rewrite(text, DECIMALS)
    return _rewrite(text.strip(), rules_for(text))


def _rewrite(text: str, rules: Rules) -> str:
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text
