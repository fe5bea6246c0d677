"""Plain text as Markdown that reads the same, with no more backslashes than it takes."""

import re

from markdown_it import MarkdownIt

PARSER = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"])

MAY_BE_MARKUP = re.compile(r"[\\*_`~]|\][(:]|&#?\w+;|<[^\s<>]*[:@]")
INLINE_SYNTAX = re.compile(
    r"[*_`~\[]|\\(?=[^\w\s]|_|$)|&(?=#?\w+;)|<(?=[^\s<>]*[:@])", re.MULTILINE
)
BLOCK_SYNTAX = re.compile(
    r"^(?=>|#{1,6}(?: |$)|[-+*](?: |$)|[-*_][-*_ ]{2,}$|```|~~~)"
    r"|(?<=\n)(?=[-=|:][-=|: ]*$)"
    r"|^\d{1,9}(?=[.)](?: |$))",
    re.MULTILINE,
)
# The parser is slow on long runs of marks, so longer texts are escaped without asking it.
LONGEST_PARSED = 2000


def escape(text: str, *, beside_markup: bool = False) -> str:
    """`3*4=12` stays as it is, while `2*3*4`, which would lose its stars, becomes `2\\*3\\*4`."""
    pairs_with_a_neighbour = beside_markup and re.search(r"[*`]|\\$", text)
    if pairs_with_a_neighbour or (MAY_BE_MARKUP.search(text) and not _reads_the_same(text)):
        text = INLINE_SYNTAX.sub(r"\\\g<0>", text)
    return BLOCK_SYNTAX.sub(r"\g<0>\\", text)


def _reads_the_same(text: str) -> bool:
    if len(text) > LONGEST_PARSED or "]:" in text or "\\\n" in text:
        return False
    line = text.replace("\n", " ").strip()
    tokens = PARSER.parseInline(line)[0].children or []
    return len(tokens) == 1 and tokens[0].content == line
