"""Questions that ask whether something is true, which statement is, or which sign fits."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from engines.checking import markup
from engines.checking.findings import FALSE_STATEMENT, TRUE_STATEMENT, WRONG_KEY, Finding
from engines.checking.formulas import RELATION, Formula, formulas_in, with_signs
from engines.checking.identities import Evidence
from engines.checking.readings import LONGEST, Style
from engines.checking.stance import DOUBT, OTHER_RULES, any_of
from engines.checking.tasks import Task
from engines.checking.texts import value_given
from engines.checking.verdicts import Context, Verdict, verdicts_on
from engines.maths.arithmetic import Arithmetic

Form = Mapping[str, Any]

TRUTHS = {"true": True, "yes": True, "đúng": True, "có": True}
TRUTHS |= {"false": False, "no": False, "sai": False, "không": False}
ASKS_FOR_TRUE = any_of("true|correct|right|đúng")
ASKS_FOR_FALSE = any_of("false|incorrect|wrong|not (?:true|correct)|sai|không đúng")
# With no other words, a question asks only which statement is true, or which is false.
ONLY_ASKS_WHICH = re.compile(
    r"(?i)(?:\W*\b(?:which|of|the|these|following|one|statements?|equalit\w+|calculations?|is|are"
    r"|equations?|select|choose|tick|all|that|apply|true|false|correct|incorrect|right|wrong|not"
    r"|or|each|mark|decide|whether|below|trong|các|khẳng định|mệnh đề|đẳng thức|phép tính|kết quả"
    r"|câu|nào|sau|đây|dưới|là|đúng|sai|không|hay|chọn|xét|tính|của|mỗi|những)\b)++\W*"
)


def wrong_truths(
    form: Form, task: Task | None, styles: list[Style], arithmetic: Arithmetic
) -> list[Finding]:
    if OTHER_RULES.search(form["text"]):
        return []
    if "statements" in form:
        return list(_in_statements(form, styles, arithmetic))
    findings = []
    for index, option in enumerate(form["options"]):
        if task and option.get("correct"):
            verdict = _on_key(option["text"], task, styles, arithmetic)
            if verdict and not verdict.is_true:
                findings.append(
                    Finding(WRONG_KEY.code, option["text"], verdict.computed, ("options", index))
                )
    return findings or list(_in_options(form, styles, arithmetic))


def _verdict(formula: Formula, context: Context, arithmetic: Arithmetic) -> Verdict | None:
    """The first false link of a chain, or else its last link if all are true."""
    verdicts = verdicts_on(formula, context, arithmetic) if formula.relations else []
    false = next((each for each in verdicts if not each.is_true), None)
    return false or (verdicts[-1] if verdicts and len(verdicts) == len(formula.relations) else None)


def _on_statement(markdown: str, context: Context, arithmetic: Arithmetic) -> Verdict | None:
    """On a text that is one formula and nothing else."""
    if len(markdown) > LONGEST:
        return None
    text = with_signs(markup.plain(markdown).strip().removesuffix("."))
    formulas = list(formulas_in(text)) if RELATION.search(text) else []
    if len(formulas) != 1 or formulas[0].text != markup.unmarked(text):
        return None
    arithmetic.spend(len(text))
    return _verdict(formulas[0], context, arithmetic)


def _on_key(key: str, task: Task, styles: list[Style], arithmetic: Arithmetic) -> Verdict | None:
    """Whether a key such as "True" or "<" is right."""
    word, formulas = markup.unmarked(markup.plain(key)).lower().strip(" ."), task.formulas
    if RELATION.fullmatch(word) and len(formulas) == 2 and task.says("§ (?:_|and|và) §"):
        text = f"({formulas[0].text}) {word} ({formulas[1].text})"
        return _verdict(Formula(text, 0, len(text)), Context(styles), arithmetic)
    if word not in TRUTHS or (task.says("false|sai") and not task.says("true|đúng")):
        return None
    values = {name: it for each in formulas for name, it in value_given(each, styles[0]).items()}
    claims = [each for each in formulas if not value_given(each, styles[0])]
    if len(claims) != 1 or task.says(
        "the solution|all|set|tập|_|GCD|LCM|OPPOSITE|RECIPROCAL|ROOT|ABS"
    ):
        return None
    if task.says("simpl\\w+|factor\\w*|form|equations?|inequality|linear|quadratic") and not values:
        return None
    alone = Formula(claims[0].text, 0, len(claims[0].text))
    verdict = _verdict(alone, Context(styles, values=values), arithmetic)
    if not verdict or (verdict.is_true and not verdict.is_exact):
        return None
    return verdict._replace(is_true=verdict.is_true == TRUTHS[word])


def _in_statements(form: Form, styles: list[Style], arithmetic: Arithmetic) -> Iterator[Finding]:
    context = _context(form, styles)
    for index, statement in enumerate(form["statements"]):
        verdict = _on_statement(statement["text"], context, arithmetic)
        yield from _if_marked_wrongly(
            verdict, statement["correct"], statement["text"], ("statements", index)
        )


def _in_options(form: Form, styles: list[Style], arithmetic: Arithmetic) -> Iterator[Finding]:
    """In "Which of these is true?", and in "Which of these is false?"."""
    text = form["text"]
    is_plain = len(text) < LONGEST and bool(ONLY_ASKS_WHICH.fullmatch(text))
    wants_false = is_plain and bool(ASKS_FOR_FALSE.search(text))
    if not wants_false and (
        DOUBT.search(text.replace("hẳng định", "")) or not ASKS_FOR_TRUE.search(text)
    ):
        return
    for index, option in enumerate(form["options"]):
        if is_plain or option.get("correct"):
            verdict = _on_statement(option["text"], _context(form, styles), arithmetic)
            is_called_true = bool(option.get("correct")) != wants_false
            yield from _if_marked_wrongly(
                verdict, is_called_true, option["text"], ("options", index)
            )


def _context(form: Form, styles: list[Style]) -> Context:
    """Other words in the question may give the letters values."""
    is_plain = len(form["text"]) < LONGEST and ONLY_ASKS_WHICH.fullmatch(form["text"])
    return Context(styles, identity=Evidence.NONE if is_plain else Evidence.AGAINST)


def _if_marked_wrongly(
    verdict: Verdict | None, is_called_true: bool, text: str, path: tuple[str, int]
) -> Iterator[Finding]:
    if verdict and is_called_true and not verdict.is_true:
        yield Finding(FALSE_STATEMENT.code, text, verdict.computed, path)
    elif verdict and not is_called_true and verdict.is_true and verdict.is_exact:
        yield Finding(TRUE_STATEMENT.code, text, path=path)
