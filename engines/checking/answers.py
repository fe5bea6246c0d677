"""Reads a key or an option as maths."""

import re

from engines.checking import markup
from engines.checking.formulas import LETTER
from engines.checking.readings import LONGEST, POINT_OR_SET, Style, tree_of, units_in, without_units
from engines.maths import MathsError, read
from engines.maths.tree import Tree
from engines.maths.vocabulary import WORDS_AMONG_LETTERS

# Read as maths, "4 cats" would be a product of letters.
WORD = re.compile(rf"(?<![\\a-zA-Z]){LETTER}{{3,}}")
JOINING_WORDS = {"and", "hoặc", "hay", *WORDS_AMONG_LETTERS}
NO_OR_ALL = re.compile(r"(?i)no (?:real )?(?:solution|root)s?|all real numbers|vô (?:số )?nghiệm")


def read_answer(markdown: str, style: Style) -> tuple[Tree, list[str]] | None:
    """What it says, and its units."""
    if len(markdown) > LONGEST:
        return None
    marked = markup.plain(markdown).strip().removesuffix(".")
    text = markup.unmarked(marked)
    units = units_in(text)[0] if re.search(rf"[\d{markup.CLOSE}] ?[^\W\d]", marked) else []
    if units and not re.fullmatch(rf"{markup.OPEN}[^{markup.CLOSE}]*{markup.CLOSE}", marked):
        tree = tree_of(without_units(text), style) if len(units) == 1 else None
        return (tree, units) if tree else None
    words = WORD.findall(re.sub(rf"{markup.OPEN}[^{markup.CLOSE}]*", "", marked))
    if set(words) - JOINING_WORDS and not NO_OR_ALL.fullmatch(text):
        return None
    if POINT_OR_SET.search(text) or words:
        try:
            return read(text, style.locale), []
        except MathsError:
            return None
    tree = tree_of(text, style)
    return (tree, []) if tree else None
