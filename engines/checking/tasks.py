"""Reads what a question asks to compute, in English and Vietnamese.

A question is understood only if each of its words is. One unknown word, such as "perimeter" or
"twice", may change the answer, so then nothing is computed.
"""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction
from functools import lru_cache

from engines.checking import markup
from engines.checking.formulas import LETTER, Formula, formulas_in, with_signs
from engines.checking.prose import STOP_IN_LATEX
from engines.checking.readings import CLOCK_TIME, units_in
from engines.checking.units import UNIT

LONGEST_QUESTION = 1200
PLACE = "§"
"""Stands for a formula among the words."""

NUMBERING = re.compile(
    r"(?im)^(?:(?:câu|bài|question|exercise|problem) \d+ ?[.:)]|\d+[.)] |[a-d]\) )"
)
# How to work, and how to type the answer. Neither changes its value.
ASIDES = re.compile(
    r"""(?ix)
    \( \ ? (?:please\ )?
        (?:give|write|enter|input|type|express|leave|assume|if|convert|hint|note|viết|nhập)\b
        (?: [^()] | \( [^()]* \) )*+ \)
    | \b (?:please\ )? (?:give|write|enter|input|type|express|leave|put|state)
        \ (?:all\ |the\ |your\ )+ (?:final\ )? (?:answers?|solutions?|results?)
        \ (?:as|in|with|using)\b [^.\n]*+
    | \b if\ (?:there|the\ (?:answer|equation|expression|system)|it)\b [^.\n]*+
    | \b (?:assume|assuming)\ (?:that\ )?(?:all|the|every|no)\ (?:variable|denominator)[^.\n]*+
    | \b (?:using|by|with|use|apply)\ (?:the\ |a\ |an\ )? (?:[a-z'-]+\ ){0,4}?
        (?:propert(?:y|ies)|patterns?|method|rules?|laws?|formula(?!\ ?⟦)|identity|substitution
          |elimination|factoring|factori[sz]ing|grouping|graphing|calculator|the\ square
          |long\ division|operations|foil|trial\ and\ error|matrices)\b
        (?:\ (?:for|of)\ (?:exponents|powers|radicals|equality|square\ roots))?
    | \b in\ terms\ of (?: ,?\ (?:and\ )? ⟦?[a-z]\b⟧? )+
    | \b (?:bằng|theo)\ (?:cách|phương\ pháp|công\ thức) [^.:\n⟦\d]*+
    """
)
# But "Give your answer in cents" does change it.
CHANGES_THE_VALUE = re.compile(
    rf"(?i)percent|phần trăm|\b(?:in|theo|đơn vị(?: là)?) (?:{UNIT}|pence|degrees|binary|base)"
)
PLACES = {
    **{"thousandth": -3, "hundredth": -2, "tenth": -1, "whole number": 0, "integer": 0, "ten": 1},
    **{"hundred": 2, "thousand": 3, "ten thousand": 4, "hundred thousand": 5, "million": 6},
    **{"phần nghìn": -3, "phần trăm": -2, "phần mười": -1, "đơn vị": 0, "chục": 1, "trăm": 2},
    **{"nghìn": 3, "chục nghìn": 4, "trăm nghìn": 5, "triệu": 6},
}
COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "nhất": 1, "một": 1, "hai": 2, "ba": 3}
_COUNT = "|".join([r"\d", *COUNTS])
ROUNDING = re.compile(
    rf"(?i)(?:to the nearest|(?:đến|tới) hàng) ({'|'.join(sorted(PLACES, key=len)[::-1])})\b"
    rf"|(?:correct )?to ⟦?({_COUNT})⟧? (?:decimal places?|d\.?p\b)"
    rf"|(?:đến|tới) (?:chữ số thập phân thứ ({_COUNT})|({_COUNT}) chữ số thập phân)"
)
BLANK = re.compile(
    r"⟦? ?(?:_{2,}|□|\[ ?\]|(?<=[\d⟧] )(?:\.{3,}|\?|_)(?= [-\d⟦])|(?<=\d)_(?=-?\d)) ?⟧?"
)
_WORDS = """
    a an the this these that each following below given of for in is are be as to into from and then
    what which find give write rewrite express convert choose select enter determine please its it
    correct answer result value values exercise exercises problem question expression expressions
    number numbers integer integers fraction fractions decimal decimals percent percentage mixed
    improper polynomial polynomials monomial monomials binomial binomials trinomial trinomials term
    terms like radical radicals rational exponent exponents scientific notation
    standard form simplest lowest single complex completely fully possible when if at where with
    equal equals equivalent same exact exactly calculate compute evaluate work out simplify simply
    simplified reduce expand expanded multiply divide add subtract combine collect factor factorise
    factorize factorization factorisation factored prime rationalize rationalise perform indicated
    operation operations sum difference product quotient round rounded your does do we get have
    solve solution solutions equation equations inequality inequalities system systems variable
    variables unknown interval set ordered pair linear quadratic formula general real all graph line
    on true false or statement statements whether yes no fill blank blanks sign symbol compare let
    conjugates missing complete makes by use substitution elimination
    hãy tính nhẩm nhanh giá trị của biểu thức sau đây là bằng bao nhiêu mấy kết quả phép thực hiện
    rút gọn thu khai triển phân tích đa đơn thành nhân tử thừa số cộng trừ chia tổng hiệu
    thương khi với tại cho biết và nào dưới dạng viết đổi thập hỗn tối giản ta được em
    làm tròn giải bất hệ nghiệm tập tìm có các chọn đáp án đúng sai hay khẳng định mệnh
    đề đẳng trong điền dấu thích hợp vào chỗ ô trống chấm so sánh một cách lí lý
    thỏa thoả mãn ra câu
"""
WORDS = frozenset(_WORDS.split())
# Phrases whose words mean something else when they stand alone.
PHRASES = {
    r"(?:greatest|highest) common (?:factor|divisor)(?= from)|square roots?(?! of)|perfect square"
    r"|absolute value(?= expression)|positive exponents": "",
    r"số nguyên tố|nguyên tố|bậc (?:nhất|hai)(?! của)": "",
    r"(?:greatest|highest) common (?:factor|divisor)|gc[fd]|hcf|ước chung lớn nhất|ưcln": "GCD",
    r"(?:least|lowest) common multiple|lcm|bội chung nhỏ nhất|bcnn": "LCM",
    r"opposite|additive inverse|số đối": "OPPOSITE",
    r"reciprocal|multiplicative inverse|(?:phân )?số nghịch đảo": "RECIPROCAL",
    r"square root(?= of)|căn bậc hai số học": "ROOT",
    r"square(?= (?:each|the) binomial)": "expand",
    r"absolute value|giá trị tuyệt đối": "ABS",
    r"phương trình": "equation",
    r"(?:tỉ số )?phần trăm": "percent",
    r"phân tích": "factor",
    r"incorrect|wrong|not (?:true|correct)|không đúng": "false",
}
_PHRASES = [(re.compile(rf"\b(?:{phrase})\b"), word) for phrase, word in PHRASES.items()]


@dataclass(frozen=True)
class Task:
    words: str
    """In small letters, with `PLACE` for each formula and `_` for a blank."""
    formulas: list[Formula]
    place: Fraction | None
    """What the answer is to be rounded to, such as 1/100."""
    text: str

    def says(self, words: str) -> bool:
        return bool(re.search(rf"(?<!\w)(?:{words})(?!\w)", self.words))


def read_task(markdown: str) -> Task | None:
    if len(markdown) > LONGEST_QUESTION or not re.search(r"[\d=]|\$", markdown):
        return None
    whole = STOP_IN_LATEX.sub(rf"{markup.CLOSE}\1", NUMBERING.sub("", markup.plain(markdown)))
    if any(CHANGES_THE_VALUE.search(aside) for aside in ASIDES.findall(whole)):
        return None
    rounding = ROUNDING.search(whole)
    text = BLANK.sub(_blank, ASIDES.sub(" ; ", ROUNDING.sub(" ; ", whole)))
    text = with_signs(re.sub(" +", " ", text))
    formulas = [each for each in formulas_in(text) if not _is_a_word(each)]
    if any(map(_has_measures, formulas)):
        return None
    edges = [0, *(edge for each in formulas for edge in (each.start, each.end)), len(text)]
    prose = f" {PLACE} ".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
    prose = markup.unmarked(prose).lower()
    for phrase, word in _PHRASES:
        prose = phrase.sub(word, prose)
    words = [_known(word) for word in re.findall(rf"{LETTER}+|[^\s.,;:?!()\"'*-]", prose)]
    if None in words:
        return None
    return Task(" ".join(filter(None, words)), formulas, _place(rounding), whole)


def _blank(found: re.Match[str]) -> str:
    """The blank as a word of its own, also if it stood in LaTeX."""
    text, start, end = found.string, found.start(), found.end()
    before, after = (
        text.rfind(markup.OPEN, 0, at) > text.rfind(markup.CLOSE, 0, at) for at in (start, end)
    )
    return f"{markup.CLOSE * before} _ {markup.OPEN * after}"


def _has_measures(formula: Formula) -> bool:
    """Units and times of day. The question does not say in which unit its answer is."""
    [units] = units_in(formula.text)
    has_unit = any(unit[1:2].isalpha() for unit in units)  # The m of 8m² may be a variable.
    return has_unit or len(CLOCK_TIME.findall(formula.text)) > 1


def _is_a_word(formula: Formula) -> bool:
    return formula.text in ("a", "A") and bool(
        re.match(rf" (?!when|if|in|khi){LETTER}", formula.after)
    )


@lru_cache(maxsize=4096)
def _known(word: str) -> str | None:
    """A long word may have a slip of typing."""
    if word in WORDS or word.isupper() or word in (PLACE, "_", "%"):
        return word
    if len(word) < 7 or not word.isascii():
        return None
    alike = [known for known in sorted(WORDS) if known[-1] == word[-1] and known[0] == word[0]]
    return next(iter(get_close_matches(word, alike, 1, 0.88)), None)


def _place(rounding: re.Match[str] | None) -> Fraction | None:
    if not rounding:
        return None
    word = rounding[rounding.lastindex or 0].lower()
    return Fraction(10) ** (PLACES[word] if word in PLACES else -int(COUNTS.get(word, word)))
