"""Normalises typed text, so that two ways to type the same words compare as equal."""

import re
import unicodedata

FULL_WIDTH = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
LOOKALIKES = {
    "'": "‘’‚‛ʼʻʹˊˋ´′",
    '"': "“”„‟«»″",
    "-": "‐‑‒–—―−﹣",
    "...": "…",
    ".": "。",
    # The soft hyphen, zero-width spaces, direction marks and emoji selectors are invisible.
    "": "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u2060\ufe0e\ufe0f\ufeff",
    # Some Vietnamese keyboards give the Icelandic eth.
    "Đ": "Ð",
    "đ": "ð",
}
PLAIN = FULL_WIDTH | {ord(char): plain for plain, chars in LOOKALIKES.items() for char in chars}

# U+0338 is kept: it is the stroke that tells ≠ from =.
ACCENTS = dict.fromkeys(code for code in range(0x300, 0x370) if code != 0x338)
UNACCENTED = ACCENTS | dict(zip(map(ord, "đĐłŁøØ"), "dDlLoO", strict=True))

# Vietnamese puts the tone of a final oa, oe or uy on either vowel: hòa and hoà are one word.
TONE_ON_FIRST_VOWEL = re.compile(
    "(o(?=.[ae])|u(?=.y))([\u0300\u0301\u0303\u0309\u0323])(.)(?![\\w\u0300-\u036f])", re.IGNORECASE
)

# A full stop, unless it is part of "...". A ! or ? only after a word, because 5! and n! are maths.
CLOSING_MARK = re.compile(r"(?:(?<=[^. ]) ?\.|(?<=[^\W\d_]{2}) ?[!?])$")
CLOSINGS = (".", " .", "!", " !", "?", " ?")


def plain_punctuation(text: str) -> str:
    """Undo what phones and word processors do to quotes, dashes and digits."""
    return text if text.isascii() else text.translate(PLAIN)


def normalise(text: str, *, case_sensitive: bool = False, accent_sensitive: bool = True) -> str:
    """A form in which two texts are equal if a teacher would call them the same answer."""
    if text.isascii():
        text = text if case_sensitive else text.lower()
    else:
        text = unicodedata.normalize("NFD", plain_punctuation(text))
        text = text if case_sensitive else text.casefold()
        text = text if accent_sensitive else text.translate(UNACCENTED)
        # Composed again, or the pattern `ma*` would match the first two code points of `má`.
        text = unicodedata.normalize("NFC", TONE_ON_FIRST_VOWEL.sub(r"\1\3\2", text))
    return " ".join(text.replace("`", "'").split())


def without_closing_mark(text: str) -> str:
    return CLOSING_MARK.sub("", text)


def closing_variants(text: str) -> list[str]:
    """The text without its closing mark, or if it has none, with each mark that could close it.

    One mark never stands for another: a statement is not a question.
    """
    if (bare := without_closing_mark(text)) != text:
        return [bare]
    return [text + mark for mark in CLOSINGS if without_closing_mark(text + mark) == text]
