"""Markdown with maths, safe whoever wrote it: a teacher, an imported file or a model."""

import re
from collections.abc import MutableMapping, Sequence
from threading import Lock
from typing import Any
from urllib.parse import quote, unquote

from cachetools import LRUCache, cached
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import OptionsDict
from markupsafe import Markup, escape

from app.console.maths import to_mathml

_CACHED_CHARACTERS = 8_000_000

# A lone dollar is money unless it hugs a formula on both sides: "$5 and $6", "5$ or 6$" and
# "$5 (see $x$)" hold no formula between their first two.
_FORMULA = re.compile(
    r"""
      \$\$ (?P<display> (?:\\.|[^$\\])+ ) \$\$
    | \\\( (?P<bracketed> (?:\\[^()]|[^\\])+ ) \\\)
    | (?<![\d$]) \$ (?!\s) (?P<plain> (?P<digit>\d)? (?:\\.|[^$\\])*+ ) (?<![\s$])
      \$ (?![\d$]) (?(digit)(?![\w\\]))
    """,
    re.VERBOSE | re.DOTALL,
)
_PRICE_IN_PROSE = re.compile(r"\d[\d.,]* [^\W\d_]{2,} \w")
_WRAPPED_LINE = re.compile(r"(?<=[^\n]{59}\S)\n(?!\(?\w{1,2}[.)]\s|\$\$)")
_TIMES = re.compile(r"(?<=[^\W_]|\))\*(?=[^\W_]|\(|-\d)")


@cached(LRUCache(_CACHED_CHARACTERS, getsizeof=lambda page: len(page) + 200), lock=Lock())
def render(text: str | None, course_id: str | None = None, inline: bool = False) -> Markup:
    """`image:NAME` is the course's. `inline` is for an option, where "- 5" is no list."""
    convert = _markdown.renderInline if inline else _markdown.render
    return Markup(convert(str(text or ""), {"course_id": course_id, "inline": inline}))


def _read_formula(state: StateInline, silent: bool) -> bool:
    found = _FORMULA.match(state.src, state.pos, state.posMax)
    if not found or _PRICE_IN_PROSE.match(found["plain"] or ""):
        return False
    if not silent:
        token = state.push("formula", "math", 0)
        token.content = found["display"] or found["bracketed"] or found["plain"]
        token.markup = found[0]
        token.meta = {"display": bool(found["display"]), "is_label": state.env["inline"]}
    state.pos = found.end()
    return True


def _read_times(state: StateInline, silent: bool) -> bool:
    """As emphasis, `2*3*4` would read 234."""
    return _read_as("*", _TIMES, state, silent)


def _read_wrapped_line(state: StateInline, silent: bool) -> bool:
    """A line break is kept, unless it only wraps a long line and no "b)" or formula follows."""
    return _read_as(" ", _WRAPPED_LINE, state, silent)


def _read_as(text: str, pattern: re.Pattern[str], state: StateInline, silent: bool) -> bool:
    if not pattern.match(state.src, state.pos, state.posMax):
        return False
    if not silent:
        state.pending += text
    state.pos += 1
    return True


def _read_fenced_formula(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Between two lines of `$$`, a line that starts with a minus is no list."""

    def is_fence(line: int) -> bool:
        return state.src[state.bMarks[line] : state.eMarks[line]].strip() == "$$"

    if not is_fence(start) or (close := next(filter(is_fence, range(start + 1, end)), 0)) == 0:
        return False
    if not silent:
        token = state.push("formula", "math", 0)
        token.content = state.getLines(start + 1, close, state.blkIndent, False)
        token.markup, token.block = f"$${token.content}$$", True
        state.line = close + 1
    return True


def _fit_to_page(state: StateCore) -> None:
    headings = sorted({token.tag for token in state.tokens if token.type == "heading_open"})
    for token in state.tokens:
        if token.type in ("heading_open", "heading_close"):  # The page has the only h1.
            token.tag = f"h{min(headings.index(token.tag) + 2, 6)}"
        if style := token.attrs.pop("style", None):  # A column's alignment; the CSP bars styles.
            token.attrs["class"] = str(style).replace("text-align:", "align-")
        if token.children and len(token.children) == 1 and not state.inlineMode:
            token.children[0].block = token.children[0].meta.get("display", False)


def _write_formula(_: RendererHTML, tokens: Sequence[Token], index: int, *_context: object) -> str:
    token = tokens[index]
    mathml = to_mathml(token.content, block=token.block)
    if mathml and token.meta.get("is_label"):  # MathML gives a radio button no name.
        return f'<span role="math" aria-label="{escape(token.content)}">{mathml}</span>'
    return mathml or str(escape(token.markup))


def _write_image(
    _: RendererHTML,
    tokens: Sequence[Token],
    index: int,
    _options: OptionsDict,
    env: MutableMapping[str, Any],
) -> str:
    """An outside image would tell its host who is reading, so only its description is shown."""
    token = tokens[index]
    scheme, _colon, name = str(token.attrs["src"]).partition(":")
    if scheme != "image" or not env["course_id"]:
        return f'<span class="missing-image">{escape(token.content or token.attrs["src"])}</span>'
    course, name = (quote(part, safe="") for part in (env["course_id"], unquote(name)))
    return f'<img src="/courses/{course}/images/{name}" alt="{escape(token.content)}">'


_markdown = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(
    ["table", "strikethrough"]
)
_markdown.inline.ruler.before("escape", "formula", _read_formula)
_markdown.inline.ruler.before("emphasis", "times", _read_times)
_markdown.inline.ruler.before("newline", "wrapped_line", _read_wrapped_line)
_markdown.block.ruler.before("fence", "formula", _read_fenced_formula, {"alt": ["paragraph"]})
_markdown.core.ruler.push("fit_to_page", _fit_to_page)
_markdown.add_render_rule("formula", _write_formula)
_markdown.add_render_rule("image", _write_image)
