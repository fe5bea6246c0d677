"""Whether the writer means a formula to be true, in English and Vietnamese."""

import re
from enum import Enum, auto

from engines.checking.formulas import Formula
from engines.checking.markup import CLOSE, OPEN


class Stance(Enum):
    ASSERTED = auto()
    OPEN = auto()
    """It is asked, supposed or quoted, or stands near talk of mistakes."""
    DENIED = auto()


def any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)(?<!\w)(?:{words})(?!\w)")


_WRONG = (
    r"wrong(?:ly)?|incorrect(?:ly)?|false(?:ly)?|untrue|invalid|mistak\w+|errors?|erroneous\w*"
    r"|(?:not|isn't|never) (?:\w+ )?(?:true|right|correct|valid|hold|work)"
    r"|sai(?! số)|nhầm|lỗi|(?:không|chưa) (?:đúng|chính xác)|[✗✘❌✖🚫]"
)
_WARNS = (
    r"misconceptions?|counter-?examples?|non-?examples?|not examples?|pitfalls?|traps?|myths?"
    r"|slips?|fallac\w+|tempt\w+|careless\w*|confus\w+|bugs?|oops|avoid|beware"
    r"|(?<!n't )(?<!not )forg[eo]t\w*"
    r"|watch out|not (?:the case|that)|(?:\w+n't|never|cannot|not) (?:\w+ )?"
    r"(?:write|say|think|do|conclude|claim|mean|assume|get|add|cancel|hold|work)"
    r"|phản ví dụ|không phải(?: là)? ví dụ|ngộ nhận|quên|tránh|đừng|bẫy"
    r"|không (?:được|nên|thể|viết|có nghĩa)"
)
_QUOTES_SOMEONE = (
    r"thinks?(?! of| about)|thought|believ\w+|claim\w*|says|said|writes|wrote|argu\w+|insists?"
    r"|guess\w*|(?:students?|pupils?|learners?|people|children|beginners|some|many) (?:\w+ ){0,2}"
    r"(?:write|say|get|answer|add|compute|calculate)"
    r"|(?:might|may|could) (?:\w+ )?(?:write|get|say|expect)"
    r"|\w+'s (?:work|working|answer|solution|attempt)|tưởng|nghĩ|cho rằng|khẳng định|bài làm"
    r"|(?:bạn|em|học sinh) (?:\w+ ){0,3}(?:viết|nói|tính ra|làm)"
    # A named person's calculation: "Tom got 2 + 3 × 4 = 20".
    r"|(?!(?:we|you|ta|hãy|phép|cách|đặt) )(?-i:[A-ZĐ]\w+) (?:got|answered|calculate[sd]"
    r"|compute[sd]|work(?:s|ed) out|tính(?: được| như sau)?)(?=:?$|:? ⟦?[-(\\\d][^.]{0,40}=)"
)
_TESTS = (
    r"true or false|fix|correct (?:the|these|this|each)|impossible|absurd\w*|nonsense|contradict\w+"
    r"|no solutions?|extraneous|truth values?|fails?|reject\w*|not (?:a|the) (?:solution|root)"
    r"|does(?: not|n't) (?:satisfy|check|lie|balance)"
    r"|(?:decide|check|test|see|say|determine) (?:whether|if|which)"
    r"|không (?:phải(?: là)? nghiệm|thỏa|thoả)|vô l[ýí]|mâu thuẫn|vô nghiệm|loại\)|sửa"
)
DOUBT = any_of("|".join((_WRONG, _WARNS, _QUOTES_SOMEONE, _TESTS)))
# Some of the statements that follow these words are meant to be false.
OFFERS_CHOICES = any_of(
    r"(?:which|circle|choose|tick|select|pick|underline)(?! is)(?: \w+){0,6} (?:true|correct|right)"
    r"|which is (?:true|correct|right)(?=\?)"
    r"|(?:chọn|khoanh|nào)(?: \w+){0,8} đúng|mệnh đề"
)
# A value that is put into an inequality may well fail it.
TRIES_A_VALUE = any_of(r"test\w*|try|check\w*|substitut\w+|plug\w*|thay|thử|kiểm tra")
CORRECTION = any_of(
    r"(?<!not )(?:correct(?:ly|ion)?|right)"
    r"(?= ?:| answer| result| way| value| sum| working| calculation| one)|(?<!not )correctly(?=,)"
    r"|in fact|actually|really|in reality|instead(?! of)|should be|[✓✔✅]"
    r"|(?<!không )(?<!chưa )đúng(?= ?:| là| ra| phải)|(?<!không )phải là|th[ựậ][ct] (?:ra|tế)"
    r"|sửa lại"
)
SUPPOSED = any_of(
    r"(?:if|suppose|assume|imagine|pretend|nếu|giả sử)(?: that)?(?= ?⟦?$)|would|were|whether|unless"
    r"|(?:not|than|instead of|không phải(?: là)?|chứ không|thay vì)(?=:? ?⟦?$)"
)
# A result that is shown only to be objected to: "That gives 1/2 + 1/2 = 2/4, but…".
OBJECTS = any_of(r"but|however|yet|which is (?:only|too|not)|nhưng|tuy nhiên|chỉ (?:bằng|là)")
# Ordinary arithmetic does not apply here.
OTHER_RULES = any_of(
    r"binary|octal|hexadecimal|base[- ](?:[2-9]|1[26]|two|five|eight|sixteen)|p?mod(?:ulo|ular)?"
    r"|clock|boolean|floating|python|javascript|integer division|map|scale|drawing|riddle"
    r"|puzzle|define\w*|nhị phân|hệ cơ số|đồng dư|đồng hồ|bản đồ|tỉ lệ xích|quy ước|câu đố"
)
# A sentence that starts so speaks of mistakes in general, not of what came before it.
NEW_SUBJECT = re.compile(
    r"(?i)\W*(?:an? |another|one |common|many|some|most|students|pupils|people|do not|don't|never"
    r"|avoid|be careful|watch|remember|note|it is (?:easy|tempting|a )|wrong:|một |lỗi|nhiều"
    r"|học sinh|đừng|tránh|sai lầm|sai:|lưu ý|chú ý|[✗✘❌])"
)
DENIED_BEFORE = re.compile(
    r"(?i)(?:(?:mistake|error|misconception)(?: is)?(?: to write| writing| to say| that)?"
    r"|wrong(?: to write)?|incorrect|counter-?example|sai(?: lầm)?(?: thường gặp)?(?: là)?"
    r"(?: viết)?|phản ví dụ|[✗✘❌]):? ?$"
)
DENIED_AFTER = re.compile(
    r"(?i) ?(?:is |là |\()(?:wrong|false|incorrect|a mistake|sai)\W*$| ?[✗✘❌]"
)


def carried(stance: Stance, text: str) -> Stance:
    """The stance after these words. The last word that says something decides."""
    doubt, choices, correction = (
        max((it.end() for it in cue.finditer(text)), default=0)
        for cue in (DOUBT, OFFERS_CHOICES, CORRECTION)
    )
    if not (doubt or choices or correction):
        return stance
    return Stance.OPEN if max(doubt, choices) >= correction else Stance.ASSERTED


def stance_on(formula: Formula, earlier: Stance, *, is_doubted_later: bool) -> Stance:
    """`earlier` is the stance at the start of the formula's sentence."""
    sentence = formula.sentence
    before, after = sentence[: formula.start], sentence[formula.end :]
    if sentence.rstrip(f"{CLOSE}\"') ").endswith("?") or OTHER_RULES.search(sentence):
        return Stance.OPEN
    if DENIED_BEFORE.search(formula.before) or DENIED_AFTER.match(formula.after):
        return Stance.DENIED
    is_correction = carried(Stance.OPEN, before) is Stance.ASSERTED
    is_disputed = (is_doubted_later or OBJECTS.search(after)) and not is_correction
    is_tried = not {"=", "≈"} & set(formula.relations) and TRIES_A_VALUE.search(before)
    if SUPPOSED.search(before) or DOUBT.search(after) or is_disputed or is_tried:
        return Stance.OPEN
    return carried(earlier, before.removesuffix(OPEN).rstrip())
