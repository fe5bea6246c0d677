"""Checks what a text claims."""

import re
from collections.abc import Iterator
from functools import partial

from engines.checking import markup
from engines.checking.budget import STEPS_TO_READ_A_CHARACTER, STEPS_TO_READ_A_LINE, Budget
from engines.checking.findings import FALSE_STATEMENT, TRUE_COUNTER_EXAMPLE, Finding
from engines.checking.formulas import RELATION, Formula, formulas_in
from engines.checking.identities import Evidence
from engines.checking.prose import Sentence, sentences_in
from engines.checking.readings import Style, styles_for, tree_of
from engines.checking.stance import Stance, any_of, stance_on
from engines.checking.steps import Steps
from engines.checking.verdicts import Context, verdicts_on
from engines.maths.comparison import is_one_value
from engines.maths.tree import Name, Tree, names_in

MAY_HAVE_A_CLAIM = re.compile(
    r"[=≈≠<>≤≥＝]|\\(?:[lgn]e|[lg]t|approx)|(?:equals?|to|is|bằng|là|xỉ|about|ly) \$?-?\d"
)
ROUNDED = any_of(
    r"round\w*|nearest|about|approx\w*|roughly|estimat\w+|significant|remainders?|left over|whole"
    r"|full|làm tròn|khoảng|xấp xỉ|ước lượng|gần đúng|dư"
)
SOLVING = any_of(
    r"solv\w+|equations?|solutions?|roots of|sides?|unknowns?|satisf\w+|set(?:ting)?|substitut\w+"
    r"|find(?! the (?:product|sum|difference|quotient|value of the expression))|plug\w*|becomes"
    r"|giải|phương trình|nghiệm|vế|ẩn|tìm|th[oỏ][aả] mãn|thay"
)
CONDITIONAL = any_of(
    r"if|when(?! possible)|whenever|only|where|unless|provided|suppose|let|given|such that|since"
    r"|because|some|consider|take|xét|nếu|khi|với(?! mọi)|chỉ|giả sử|cho|biết|vì"
)
REWRITING = any_of(
    r"expan\w+|simplif\w+|factor\w*|distribut\w+|identit\w+|like terms|multipl\w+ out|always"
    r"|for (?:all|every|any)|(?:add|subtract|multiply|divide)(?= ?:| ⟦[^⟧]{0,200}=| each (?!side))"
    r"|khai triển|rút gọn|thu gọn|phân tích|hằng đẳng thức|phân phối|với mọi|nhân tử"
)
SOLVED_FOR = re.compile(r"(?:^|⟦|[^-+*/×÷· ] )([a-z]) ?= ?-?[\d\\]", re.MULTILINE)
LONE_LETTER = re.compile(r"(?<![\\a-z])[a-z](?![a-z])")
GIVES_A_VALUE = re.compile(r"(?i)\b(?:if|when|for|with|at|nếu|khi|với|tại) ?$")


def findings_in(markdown: str, locale: str, budget: Budget, stance: Stance) -> Iterator[Finding]:
    """`stance` is what the text's place says, as a list of counter-examples does."""
    if not MAY_HAVE_A_CLAIM.search(markdown):
        return
    budget.spend(len(markdown) / 2 + STEPS_TO_READ_A_LINE * markdown.count("\n"))
    styles, text = styles_for(markdown, locale), markup.plain(markdown)
    steps, unknowns = Steps(styles), set(SOLVED_FOR.findall(text))
    for sentence in sentences_in(text, Stance.OPEN if stance is Stance.DENIED else stance):
        if sentence.starts_item and not re.match(r"[^\W\d]{2}|⇒|⟦⇒", sentence.text):
            steps.forget()
        is_whole_entry = stance is Stance.DENIED and len(RELATION.findall(text)) == 1
        yield from _in_sentence(sentence, styles, steps, budget, unknowns, is_whole_entry)


def _context_of(words: str, lead: str, styles: list[Style]) -> Context:
    if SOLVING.search(words) or CONDITIONAL.search(words):
        evidence = Evidence.AGAINST
    else:
        # Of the words before the sentence, the nearest one decides.
        cues = ([it.end() for it in cue.finditer(lead)][-1:] for cue in (SOLVING, REWRITING))
        solving, rewriting = cues
        if solving and (solving > rewriting or solving[0] > len(lead) - 150):
            evidence = Evidence.AGAINST
        else:
            evidence = Evidence.FOR if REWRITING.search(f"{lead[-100:]} {words}") else Evidence.NONE
    return Context(styles, bool(ROUNDED.search(words)), evidence)


def value_given(formula: Formula, style: Style) -> dict[str, Tree]:
    """What `x = 3` gives."""
    if formula.relations != ["="]:
        return {}
    name, value = (tree_of(side, style) for side in formula.sides)
    is_given = isinstance(name, Name) and value and is_one_value(value) and not names_in(value)
    return {name.name: value} if is_given and isinstance(name, Name) and value else {}


def _in_sentence(
    sentence: Sentence,
    styles: list[Style],
    steps: Steps,
    budget: Budget,
    unknowns: set[str],
    is_denied: bool,
) -> Iterator[Finding]:
    """An equality in one of the `unknowns`, which the text solves for, may be an equation."""
    text, read_to = sentence.text, 0
    formulas = [it for it in formulas_in(text) if it.relations] if RELATION.search(text) else []
    context = _context_of(text, sentence.lead, styles) if formulas else Context(styles)
    values: dict[str, Tree] = {}
    for formula in formulas:
        budget.spend(STEPS_TO_READ_A_CHARACTER * len(formula.text) + len(text))
        stance = stance_on(formula, sentence.stance, is_doubted_later=sentence.is_doubted_later)
        between, read_to = text[read_to : formula.start], formula.end
        steps.add_words(between)
        if given := value_given(formula, styles[0]):
            is_condition = GIVES_A_VALUE.search(formula.before) or (values and len(between) < 7)
            values = values | given if is_condition and not given.keys() & values else {}
        elif len(between) > 25 or SOLVING.search(text):
            values = {}
        here, letters = context._replace(values=values), set(LONE_LETTER.findall(formula.text))
        if here.identity is Evidence.NONE and len(letters) == 1 and letters <= unknowns:
            here = here._replace(identity=Evidence.AGAINST)
        verdicts = budget.calculate(partial(verdicts_on, formula, here)) or []
        if stance is Stance.ASSERTED:
            false = (verdict for verdict in verdicts if not verdict.is_true)
            yield from (Finding(FALSE_STATEMENT.code, it.quoted, it.computed) for it in false)
            yield from filter(None, [budget.calculate(partial(steps.add, formula))])
            continue
        steps.forget()
        is_all_true = len(verdicts) == len(formula.relations) and all(it.is_true for it in verdicts)
        is_called_false = stance is Stance.DENIED or (is_denied and not formula.before)
        if is_called_false and is_all_true and set(formula.relations) == {"="}:
            yield Finding(TRUE_COUNTER_EXAMPLE.code, markup.as_markdown(formula.text))
    steps.add_words(f"{text[read_to:].removesuffix('.')} ")
