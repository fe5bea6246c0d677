"""Finds the formulas in a sentence, whether they are LaTeX, typed, or partly in words."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from engines.checking.markup import CLOSE, OPEN, UNKNOWN, unmarked
from engines.checking.units import UNIT

LETTER = r"[^\W\d_²³¹⁰-⁹¼-¾⅐-⅞π]"
RELATION = re.compile(r"([=≈≠<>≤≥])")
NEARBY = 80

OPERATORS_IN_WORDS = {
    "+": "plus|cộng(?: với)?",
    "-": "minus|trừ(?: đi)?",
    "×": "times|multiplied by|nhân(?: với)?",
    "÷": "divided by|chia(?: cho)?",
    "=": "equals|is equal to|bằng",
    "≈": "is (?:about|approximately)|xấp xỉ",
}
_NUMBER_AHEAD = rf"(?={OPEN}?[-(]?(?:\d|\\d?frac))"
IN_WORDS = [
    *(
        (re.compile(rf"(?<=[\d)%{CLOSE}]) (?:{words}) {_NUMBER_AHEAD}"), f" {sign} ")
        for sign, words in OPERATORS_IN_WORDS.items()
    ),
    (re.compile(rf"((?:%|\d/\d{{1,4}}|\d\}}){CLOSE}?) (?:of|của) {_NUMBER_AHEAD}"), r"\1 × "),
]
# "3 × 4 is 12." But "3 × 4 is 2 more than 10" goes on, and "3/4 is 3" says something else.
IS_A_NUMBER = re.compile(
    rf"((?:[+×÷]| -|\\times|\\div|\\cdot) ?{OPEN}?[\d.,/]{{1,20}}{CLOSE}?) (?:is|là) "
    rf"(?={OPEN}?-?\d[\d.,/]{{0,20}}+{CLOSE}?(?:[.;?]|$))"
)
# "The divisor in 12 ÷ 4 is 4" speaks of a part of the calculation, and not of its value.
NAMES_A_PART = re.compile(
    r"(?i)(?<!value )(?<!result )(?<!giá trị )(?<!kết quả )"
    rf"\b(?:of|in|for|from|của|trong|cho|ở)(?: {LETTER}+){{0,2}} (?:\\[a-z]++|[^a-z:;])*$"
)
# What is counted, as in "3 apples + 2 apples = 5 apples".
COUNTED = re.compile(rf"\d (?!{UNIT})({LETTER}{{3,20}}?(?: {LETTER}{{2,20}}?)?)s? = [\d.,/]+ \1")
RUN = re.compile(
    rf"""(?: \ ? (?:
        {OPEN} [^{OPEN}{CLOSE}]* {CLOSE}
        | (?: (?<=[\d{CLOSE}]) | (?<=[\d{CLOSE}]\ ) ) (?: {UNIT} | \({UNIT}\) )
        | \d+ (?:[.,]\d+)* | (?<![\w.)]) \.\d+ | \.\.\. | \\[a-zA-Z]+
        | (?<!{LETTER}) (?: sqrt | cbrt | abs | sin | cos | tan | cot | log | ln | pi
            | (?!(?:an|am|by|my|any)\b) (?=[a-z]) a?b?c?d?m?n?p?q?x?y?z? (?<=[a-z])
            | (?<=\d) [a-z]{{2,3}} | [a-zA-Zα-ω] ) (?!{LETTER}|'[a-z]|-{LETTER}{{3}})
        | [-+*/×÷·⋅∙^=≈≠<>≤≥±√∛π∞%°|()\[\]{{}}²³¹⁰-⁹⁺⁻ⁿ¼-¾⅐-⅞₀-₉∪]
        | (?<=[\d)]) ! | (?<=\w) _ (?=[\w{{]) (?!_) | (?<=\ ) [:.] (?=\ )
        | (?<=[\d)]) [:.] (?=[\d(]) | (?<=%) : (?=\d) | (?<=[\da-z]) \. (?=[a-z(]\b)
        | [,;] (?=[^()\[\]]{{1,40}}[)\]]) | (?<=\d) , (?=\(\d+\))
    ) )++""",
    re.VERBOSE,
)
# Within a run, a formula ends at these, at a comma outside brackets, and at a bracket with no pair.
PIECE = re.compile(
    rf"""(?P<end> ⇒ | (?<=[^-+*/×÷·:=≈≠<>≤≥(\ ]) \ ? {CLOSE} \ ?
            (?={OPEN}\ ?[\w\\(] | \((?!{UNIT}\)))
            (?<!\\times{CLOSE}\ ) (?<!\\cdot{CLOSE}\ ) (?<!\\div{CLOSE}\ )
        | (?<![^\ ]) (?:\(\w\)|[aAI]) \ (?={OPEN}|\d) )
    | (?P<comma> ; | ,(?!\d|\(\d+\)) | (?<!\d), )
    | (?P<open> [(\[{{] ) | (?P<close> [)\]}}] ) | (?P<relation> [=≈≠<>≤≥] )""",
    re.VERBOSE,
)
PLAIN_NUMBER = re.compile(r"-?[\d.,]+(?: \d{3})*")
SINGLE_NUMBER = re.compile(r"-?(?:[\d., ]+(?:/\d+)?%?|\\[dt]?frac\{-?\d+\}\{\d+\})")

# These words make what follows them a part of something larger, as in "half of 6 + 4 = 5".
OPERATES_ON_NEXT = re.compile(
    r"(?i)\b(?:(?:half|halves|thirds?|quarters?|\w+ths?|root|square|cube|opposite|reciprocal"
    r"|inverse|absolute value|negative|percent|\w*sine|tangent|log\w*|lots|groups|sets|digits?"
    r"|mean|average|out|power|derivative|integral) of|twice|double|triple|half|negative|root|times"
    r"|plus|minus|over|than|(?:divided|multiplied) by|mod|căn(?: bậc \w+)?|nửa|lần|gấp(?: \w+)?|âm"
    r"|mũ|phần|cộng|trừ|(?:căn(?: bậc \w+)?|phương|đối|đảo|nửa|đạo hàm|phần \w+) của) $"
)
JOINS_TO_NEXT = re.compile(
    r"(?i)\b(?:of|by|to|from|của|với|cho)\b $|\d (?:and|và) $"
    rf"|(?:{LETTER}{{2}}:?|[,;]) -?[\d.,/]+[,;] $"  # A list, as in "the mean of 2, 4, 9 = 5".
)
# In "Step 1 - 4 × 5 = 20" the first number may be the step's.
NUMBERED = re.compile(
    r"(?i)\b(?:step|example|question|exercise|problem|part|method|case|day|row|line|rule|by"
    r"|bước|bài(?: tập| toán)?|câu|cách|dụ|trường hợp|dạng|với) $"
)
# A bare number after any other word may be a name, as in "Row 2 = 3 + 4".
OPENS_A_CLAUSE = re.compile(
    r"(?i)(?:[^\w ]|^|\b(?:so|then|thus|hence|therefore|because|since|as|that|but|and|example"
    r"|write|writing|have|get|know|note|is|vì|nên|vậy|có|là|thì|viết|rằng|dụ|ra|được|nhưng|và"
    r"|mà|đó|đổi)) ?$"
)
GOES_ON = re.compile(
    r"(?i) ?(?:and (?:a |one |two |three |\d+/)|point\b|squared|cubed|times \w+ ?[.=]|plus|minus"
    r"|over\b|out of|more than|less than|to the|halves|half|thirds?|quarters?|\w+ths?\b|wholes?"
    r"|rưỡi|phần (?:\d|trăm|mười|nghìn)|bình phương|lập phương|mũ|[ap]\.?m\b|sáng|chiều|tối\b"
    r"|\w+ (?:and |và )?\d)|[^\W\d]|-\w|, \d{3}\b|[ ,(]*(?:carry|nhớ)\b"
)


@dataclass(frozen=True)
class Formula:
    sentence: str
    start: int
    end: int

    @cached_property
    def text(self) -> str:
        return unmarked(self.sentence[self.start : self.end])

    @property
    def before(self) -> str:
        return self.sentence[max(0, self.start - NEARBY) : self.start].replace(OPEN, "")

    @property
    def after(self) -> str:
        return self.sentence[self.end : self.end + NEARBY].replace(CLOSE, "")

    @cached_property
    def relations(self) -> list[str]:
        return RELATION.findall(self.text)

    @cached_property
    def sides(self) -> list[str]:
        return [side.strip() for side in RELATION.split(self.text)[::2]]

    @cached_property
    def whole_sides(self) -> list[str]:
        """The sides, with an empty text for one that the words beside it may be a part of."""
        first, *middle, last = self.sides
        is_cut = _is_unknown_sign(self.after.lstrip()[:1]) or (
            GOES_ON.match(self.after) and not REMAINDER.match(self.after)
        )
        return ["" if self._starts_earlier(first) else first, *middle, "" if is_cut else last]

    def _starts_earlier(self, first: str) -> bool:
        before = self.before.replace(CLOSE, "")
        if _is_unknown_sign(before.rstrip()[-1:]) or before[-1:].isalnum():
            return True
        if first.startswith(("+", "- ")) and before.strip():
            return True
        if OPERATES_ON_NEXT.search(before):
            return True
        if NUMBERED.search(before) and re.match(r"\d\d?(?: ?[-:.(]| \d)", first):
            return True
        if re.search(r"\d, $", before) and re.match(r"\d{3}\b", first):
            return True
        # In "12: 3 + 1 = 5" the colon may divide.
        if re.search(r"(?:^|[^\w ] ?|có )[\d.,]+: $", before) and ":" not in first:
            return True
        if SINGLE_NUMBER.fullmatch(first) and JOINS_TO_NEXT.search(before):
            return True
        is_latex = OPEN in self.sentence[max(0, self.start - 1) : self.start + 1]
        return bool(PLAIN_NUMBER.fullmatch(first)) and not (
            is_latex or OPENS_A_CLAUSE.search(before)
        )


REMAINDER = re.compile(
    r"(?i)[ ,(]*(?:(?:with|and|và|còn) )?(?:(?:a |số )?(?:remainder|rem\.?|dư|r)(?: of| là)? ?(\d+)"
    r"|(\d+) (?:left|remaining))"
)


def with_signs(sentence: str) -> str:
    """The sentence with signs for words such as "plus", and without the things that are counted."""
    for pattern, sign in IN_WORDS:
        sentence = pattern.sub(sign, sentence)
    sentence = IS_A_NUMBER.sub(_as_equality, sentence)
    if counted := COUNTED.search(sentence):
        sentence = re.sub(rf"(?<=\d) {counted[1]}s?\b", "", sentence)
    return re.sub(r"(?<=\d) ?[Rr] ?(?=\d)", " rem ", sentence)


def _as_equality(found: re.Match[str]) -> str:
    before = found.string[max(0, found.start() - NEARBY) : found.start()]
    return found[0] if NAMES_A_PART.search(before) else f"{found[1]} = "


def formulas_in(sentence: str) -> Iterator[Formula]:
    for run in RUN.finditer(sentence):
        start = run.start()
        for end, next_start in [*sorted(_ends(run)), (run.end(), 0)]:
            part = sentence[start:end]
            first = start + len(part) - len(part.lstrip(f" {CLOSE}"))
            last = start + len(part.rstrip(f" {OPEN}"))
            if any(map(str.isalnum, part)) or RELATION.search(part):
                yield Formula(sentence, first, last)
            start = max(start, next_start)


def _ends(run: re.Match[str]) -> Iterator[tuple[int, int]]:
    """The places that separate formulas. So does a bracket that holds a relation."""
    opened: list[tuple[int, int]] = []
    commas: list[list[tuple[int, int]]] = [[]]
    for piece in PIECE.finditer(run.string, *run.span()):
        if piece["open"]:
            opened.append(piece.span())
            commas.append([])
        elif piece["comma"]:
            commas[-1].append(piece.span())
        elif piece["relation"]:
            yield from opened
            opened.clear()
        elif piece["close"] and opened:
            opened.pop()
            commas.pop()
        else:
            yield piece.span()
    yield from opened
    yield from (comma for level in commas for comma in level)


def _is_unknown_sign(character: str) -> bool:
    if character in ("", "⇒"):
        return False
    return character in UNKNOWN + "_#@&\\{}^" or unicodedata.category(character) == "Sm"
