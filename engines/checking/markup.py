"""Takes the markup out of Markdown and LaTeX. What was LaTeX then stands between two marks."""

import re
import unicodedata

from engines.punctuation import plain_punctuation

OPEN, CLOSE = "⟦", "⟧"
UNKNOWN = "□"
"""Stands for maths that cannot be read, so that what is beside it is not read alone."""

LATEX = re.compile(
    r"\$\$(?P<display>[^$]{1,4000}?(?:(?<=\\)\$[^$]{0,400}?){0,9})\$\$"
    r"|\\\((?P<round>(?:\\[^()]|[^\\]){1,4000}+)\\\)"
    r"|\\\[(?P<square>(?:\\[^\[\]]|[^\\]){1,4000}+)\\\]"
    r"|(?<![\\\d])\$(?P<inline>(?!\s)(?:\\.|[^$\\\n]){1,1000}+(?<!\s)"
    r"| [^$\n]{1,300}+(?<= ))\$(?!\d)"
)
SYSTEM = re.compile(r"\\begin\{cases\}|\\left\\\{ ?\\begin")
EITHER = re.compile(r"\\left\[ ?\\begin")
ROWS = re.compile(
    r"(?:\\left(?:\\\{|\[) ?)?\\begin\{(?:align|gather|equation|split|cases|eqnarray)\w*\*?\}"
    r"|\\left(?:\\\{|\[) ?\\begin\{array\}\{\w+\}|\\end\{\w+\*?\}(?: ?\\right\.)?"
)
SYMBOLS = {
    **{"approx": "≈", "simeq": "≈", "ne": "≠", "neq": "≠", "lt": "<", "gt": ">", "%": "%"},
    **dict.fromkeys(("le", "leq", "leqslant"), "≤"),
    **dict.fromkeys(("ge", "geq", "geqslant"), "≥"),
    **dict.fromkeys(("Rightarrow", "implies", "to", "rightarrow", "Longrightarrow"), "⇒"),
    **dict.fromkeys(("Leftrightarrow", "iff", "Longleftrightarrow", "therefore"), "⇒"),
    **dict.fromkeys(("dots", "ldots", "cdots"), "..."),
    **dict.fromkeys(("quad", "qquad"), f"{CLOSE} {OPEN}"),
    **dict.fromkeys((",", ";", ":", " ", "displaystyle"), " "),
    **dict.fromkeys(("!", "$"), ""),
    **{"square": UNKNOWN, "Box": UNKNOWN, "_": "_", "checkmark": f"{CLOSE}✓{OPEN}"},
}
IN_LATEX = [
    (re.compile(r"\\(?:left|right)(?=[()\[\]])|\\tag\{[^{}]*\}|\\(?:textcolor|color)\{\w+\}"), ""),
    (re.compile(r"\\not ?="), "≠"),
    (re.compile(r"(?<=\d)\{,\}"), ","),
    (re.compile(r"\\(?:boxed|mathbf|boldsymbol|underline)(?=\{)"), ""),
    (
        re.compile(r"\\(?:text\w*|mathrm|mbox) ?\{([^{}]*)\}(\^\{?[23]\}?)?"),
        rf"{CLOSE} \1\2 {OPEN}",
    ),
    (re.compile(r"[&~]"), " "),
]
IN_MARKDOWN = [
    (re.compile(r"(?ms)^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)"), ""),
    (re.compile(r"!\[[^\[\]\n]*\]\([^()\n]*\)|https?://\S+"), f" {UNKNOWN} "),
    (re.compile(f"[{OPEN}{CLOSE}]"), UNKNOWN),
    (re.compile("—"), " ; "),
    (re.compile(r"<br ?/?>|\\n(?![a-z])"), "\n"),
    (re.compile("[\0-\x08\u200b-\u200d\ufeff]"), ""),
]
AROUND_LATEX = [
    (re.compile(r"~~([^~\n]{1,300})~~"), r"✗ \1;"),
    (
        re.compile(r"(?<![\w)*])(\*{1,3}|__?(?!_))(?=[^\s*_])([^\n]{1,300}?)(?<=\S)\1(?![\w*])"),
        r"\2",
    ),
    (re.compile(r"`|\\?[$€£](?= ?\d)|(?<=\d) ?(?:[$€₫]|đ\b)"), ""),
    (re.compile(r"\\(?=[*_])"), ""),
    (re.compile(r"<?[-=]{1,2}>|[→⇔⟹⟺➔➜∴]"), "⇒"),
    (re.compile(r"<=|⩽"), "≤"),
    (re.compile(r">=|⩾"), "≥"),
    (re.compile(r"(?<= )!=|=/="), "≠"),
    (re.compile(rf"{OPEN} *{CLOSE}"), ""),
    (re.compile(r"[^\S\n]+"), " "),
    # A line that begins with an equals sign goes on from the line before.
    (re.compile(rf" ?(?:\n ?){{1,3}}(?={OPEN}? ?[=≈](?!=))"), " "),
]


def plain(markdown: str) -> str:
    text = unicodedata.normalize("NFC", _rewritten(markdown, IN_MARKDOWN))
    return _rewritten(LATEX.sub(_marked, plain_punctuation(text)), AROUND_LATEX)


def unmarked(text: str) -> str:
    return " ".join(text.replace(OPEN, " ").replace(CLOSE, " ").split())


def as_markdown(maths: str) -> str:
    """To be quoted in a message."""
    text = unmarked(maths).replace("**", "^").replace("*", "×")
    return "${}$".format(text.replace("%", r"\%")) if re.search(r"[\\{]", text) else text


def _marked(found: re.Match[str]) -> str:
    latex = " ".join(found[found.lastgroup or 0].split())
    between_rows = ", " if SYSTEM.search(latex) else " or " if EITHER.search(latex) else "\n"
    if r"\begin" in (latex := ROWS.sub(" ", latex)):
        return UNKNOWN
    rows = (re.sub(r"\\([a-zA-Z]+|.)", _symbol, row) for row in latex.split("\\\\"))
    marked = (f"{OPEN}{_rewritten(row, IN_LATEX).strip()}{CLOSE}" for row in rows if row.strip())
    return between_rows.join(marked)


def _symbol(command: re.Match[str]) -> str:
    return SYMBOLS.get(command[1], command[0])


def _rewritten(text: str, rules: list[tuple[re.Pattern[str], str]]) -> str:
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text
