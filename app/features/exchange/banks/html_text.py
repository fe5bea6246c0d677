"""Converts the HTML of a rich-text editor to Markdown. Styling may be lost, but not meaning."""

import re
from collections.abc import Callable
from html import unescape

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from app.base.files.basics import Unreadable
from app.base.files.superscripts import lowered, raised
from app.features.exchange.banks.escaping import escape
from app.features.exchange.banks.images import ATTACHED, WEB
from app.features.exchange.banks.mathml import tex_of
from engines.messages import Message

TAG = (
    r"""<(?P<end>/?)(?P<tag>[a-zA-Z][\w:-]*+)(?P<rest>(?:\s(?:"[^"<]*+"|'[^'<]*+'|[^<>])*+)?)/?>"""
)
ANGLE = re.compile(rf"{TAG}|<(?![!?])")
NEEDS_NO_END = {"br", "hr", "img", "p", "li", "td", "th", "tr", "col", "wbr", "mspace"}
WRAPPER = re.compile(r"</?(?:(?P<block>p|div)|(?P<line>br)|span|font|o:p)(?:\s[^<>]*)?/?>", re.I)
STARS = {"b": 2, "strong": 2, "u": 2, "i": 1, "em": 1}
EMPHASIS = re.compile(rf"<({'|'.join(STARS)})>([^\W_][^<>]*+(?<=[^\W_]))</\1>")
STAR = "\ufdd2"  # stands for a star that is markup, while the text around it is escaped
# Editors split a run of bold or of code at will, and `**a****b**` is not Markdown. So the ends of
# each run are flagged until the whole text is converted, and runs that touch are then joined.
RUN_START, RUN_END = "\ufdd3", "\ufdd4"
TOUCHING_RUNS = re.compile(rf"(?<![*~])(\*+|~~){RUN_END}{RUN_START}\1(?![*~])")
CODE_START, CODE_END = "\ufdd5", "\ufdd6"
CODE_RUN = re.compile(f"{CODE_START}([^{CODE_START}{CODE_END}]*+){CODE_END}")
FORMATTING = {*STARS, "p", "div", "br", "span", "font", "sub", "sup", "code"}
POWER = re.compile(r"<sup\b[^<>]*>(?:(-?\w+)|((?:(?!<sup).)*?))</sup>", re.IGNORECASE)
DECORATED = re.compile(r"underline|line-through|bold|italic|vertical-align: ?su")

TOO_DEEP = Message("markup_too_deep", "Its HTML is nested more than {most} deep.")
EMBEDS_MEDIA = Message(
    "markup_embeds_media", "It embeds <{name}>, and only images can be imported."
)
ATTACHED_FILE = Message(
    "markup_attached_file", "It links to an attached file, and only images can be imported."
)


def with_text_escaped(html: str) -> str:
    """Escape each < that starts no tag, as in `a<b and c>d`, or a parser would drop the text."""
    ended = {name.lower() for name in re.findall(r"</([\w:-]+)", html)} | NEEDS_NO_END

    def escape_unless_tag(angle: re.Match[str]) -> str:
        is_tag = angle["tag"] and (
            angle["tag"].lower() in ended or '="' in angle["rest"] or angle[0].endswith("/>")
        )
        return angle[0] if is_tag else angle[0].replace("<", "&lt;")

    return ANGLE.sub(escape_unless_tag, re.sub(r"&(?=#\d{9})", "&amp;", html))


def only_paragraphs(html: str) -> str | None:
    """The text of HTML that has only paragraphs and emphasis, or None for any other HTML.

    Most HTML is this simple, and parsing it would take most of an import's time.
    """
    if DECORATED.search(html) and "style" in html:
        return None
    if "*" not in html and "\\" not in html:
        html = EMPHASIS.sub(_starred, html)
    text = WRAPPER.sub(
        lambda tag: "\n\n" if tag["block"] else "\n" if tag["line"] else "", " ".join(html.split())
    )
    if "<" in text or RUN_END + RUN_START in text:
        return None
    text = _unflagged(text)
    return "\n".join(line.strip() for line in unescape(text).replace("\xa0", " ").split("\n"))


def _starred(words: re.Match[str]) -> str:
    stars = STAR * STARS[words[1]]
    return f"{RUN_START}{stars}{words[2]}{stars}{RUN_END}"


def _unflagged(text: str) -> str:
    return text.replace(RUN_START, "").replace(RUN_END, "")


def without_formatting(html: str) -> str:
    """The text of HTML whose tags only format it. Other text, such as `<br>` alone, stays."""
    tags = {tag["tag"].lower() for tag in re.finditer(TAG, html)}
    if "</" not in html or not tags or not tags <= FORMATTING:
        return html
    text = POWER.sub(lambda up: f"^{up[1]}" if up[1] else f"^({up[2]})", with_text_escaped(html))
    text = re.sub(TAG, lambda tag: " " if tag["tag"].lower() in ("p", "div", "br") else "", text)
    return " ".join(unescape(text).split()) or html


class HtmlConverter(MarkdownConverter):
    """`address` gives an image's address, and `protect` keeps a formula from being escaped."""

    def __init__(self, address: Callable[[str], str], protect: Callable[[str], str]) -> None:
        super().__init__(
            heading_style="atx", bullets="-", table_infer_header=True, wrap=True, wrap_width=None
        )
        self._address, self._protect = address, protect

    def markdown(self, html: str, max_depth: int) -> str:
        soup = BeautifulSoup(f"<div>{html}</div>", "lxml")
        depths: dict[int, int] = {}
        for element in soup.find_all(True):
            depth = depths[id(element)] = depths.get(id(element.parent), 0) + 1
            if depth > max_depth:
                raise Unreadable(TOO_DEEP.format(most=max_depth))
            # markdownify uses these as numbers without checking them.
            for count, digits in (("colspan", "[0-9]{1,2}"), ("start", "[0-9]{1,6}")):
                if not re.fullmatch(digits, str(element.get(count, "1"))):
                    del element[count]
            if element.name in ("audio", "video", "iframe", "object", "embed", "svg"):
                raise Unreadable(EMBEDS_MEDIA.format(name=element.name))
        text = _unflagged(TOUCHING_RUNS.sub("", self.convert_soup(soup)))
        text = CODE_RUN.sub(self._code_span, text.replace(CODE_END + CODE_START, ""))
        return text.replace("\xa0", " ")

    def convert_code(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return text if "_noformat" in parent_tags else f"{CODE_START}{text}{CODE_END}"

    convert_kbd = convert_samp = convert_code

    def _code_span(self, run: re.Match[str]) -> str:
        span: str = super().convert_code(None, run[1], set())  # type: ignore[misc]
        return span or run[1]

    def escape(self, text: str, parent_tags: set[str]) -> str:
        text = escape(text, beside_markup=True)
        return text.replace("|", r"\|") if "table" in parent_tags else text

    def convert_b(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return text if parent_tags & {"b", "strong"} else _marked("**", el, text, parent_tags)

    def convert_i(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return text if parent_tags & {"i", "em"} else _marked("*", el, text, parent_tags)

    def convert_u(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """Markdown cannot underline, yet "the underlined part" must still stand out."""
        if "*" in text.replace(r"\*", ""):
            return text
        return _marked("*" if parent_tags & {"b", "strong"} else "**", el, text, parent_tags)

    convert_strong, convert_em, convert_ins = convert_b, convert_i, convert_u

    def convert_strike(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return _marked("~~", el, text, parent_tags)

    convert_s = convert_del = convert_strike

    def convert_span(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if not (style := DECORATED.search(str(el.get("style", "")))):
            return text
        if style[0].startswith("vertical"):
            convert = self.convert_sup if "super" in str(el["style"]) else self.convert_sub
        else:
            others = {"italic": self.convert_i, "line-through": self.convert_strike}
            convert = others.get(style[0], self.convert_u)
        return convert(el, text, parent_tags)

    def convert_sup(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return raised(text)

    def convert_sub(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return lowered(text)

    def convert_math(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        tex = " ".join(tex_of(el).split())
        return self._protect(f"${tex}$") if tex else ""

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        alt = re.sub(r"[\[\]\\|\s]+", " ", str(el.get("alt", ""))).strip()
        return f"![{alt}]({self._address(str(el.get('src', '')).strip())})"

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        target = str(el.get("href", "")).strip()
        if target.startswith(ATTACHED) and not el.find("img"):
            raise Unreadable(ATTACHED_FILE)
        if not (label := text.strip()) or not WEB.match(target):
            return text
        before, _, after = text.partition(label)
        return f"{before}[{label}]({self._address(target)}){after}"

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """Questions refer to "statement b", so a lettered list keeps its letters."""
        style = str(el.parent.get("type", "")) if el.parent else ""
        if style in ("a", "A") and (index := len(el.find_previous_siblings("li", limit=26))) < 26:
            return f"{chr(ord(style) + index)}. {text.strip()}  \n"
        item: str = super().convert_li(el, text, parent_tags)  # type: ignore[misc]
        return item


def _marked(mark: str, el: Tag, text: str, parent_tags: set[str]) -> str:
    core = text.strip()
    if not core or "_noformat" in parent_tags or "\n\n" in core:
        return text
    before, _, after = text.partition(core)
    # Markdown does not close `**Note:**read` after the colon, so the colon goes outside.
    runs_on = not after and el.next_sibling and el.next_sibling.get_text()[:1].isalnum()
    if runs_on and re.fullmatch(r"\w[.,:;?!)]", core[-2:]):
        core, after = core[:-1], core[-1]
    return f"{before}{RUN_START}{mark}{core}{mark}{RUN_END}{after}"
