"""Computes a question's answer, and compares its keys and options with it."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from engines.checking.answers import read_answer
from engines.checking.findings import (
    EQUAL_OPTION,
    SIMILAR_OPTION,
    WRONG_KEY,
    Finding,
)
from engines.checking.formulas import SINGLE_NUMBER
from engines.checking.markup import plain, unmarked
from engines.checking.posing import problem_of
from engines.checking.problems import Problem
from engines.checking.readings import Style, without_units
from engines.checking.rounding import as_number, rational
from engines.checking.stance import any_of
from engines.checking.tasks import Task
from engines.grading.equal_options import worth_of
from engines.grading.numeric import credit_of, interval
from engines.grading.scores import exact
from engines.maths import read_key
from engines.maths.arithmetic import Arithmetic
from engines.maths.comparison import is_one_value
from engines.maths.forms import Standard, form_of
from engines.maths.terms import shape
from engines.maths.tree import Tree, names_in

Form = Mapping[str, Any]

# In a question with these words, an option may equal the key and still be wrong.
ASKS_FOR_A_FORM = any_of(
    r"simpl\w+|reduc\w+|factor\w*|expan\w+|lowest|forms?|writ\w+|rewrit\w+|express|convert\w*|notation"
    r"|shows?|represents?|means?|models?|match\w*|propert\w+|steps?|mixed|improper|proper|decimals?"
    r"|(?:a|which) (?:fraction|percent\w*)|denominators?|numerators?|significant|digits?|round\w*"
    r"|rationali\w+|translat\w+|spell\w*|version|examples?|mistakes?"
    r"|gọn|tối giản|phân tích|khai triển|dạng|viết|đổi|biểu diễn|tính chất|bước|hỗn số|thập phân"
    r"|mẫu|tử số|chữ số|làm tròn|quy đồng|ví dụ|lỗi"
)


def wrong_keys(
    form: Form, task: Task, style: Style, arithmetic: Arithmetic
) -> list[Finding] | None:
    """None if the answer cannot be computed."""
    if not (problem := problem_of(task, style, arithmetic)):
        return None
    if "options" in form:
        return list(_in_options(form, problem))
    findings = []
    for index, answer in enumerate(form["answers"]):
        if credit_of(answer) == 1 and (found := _in_key(form, answer, problem)):
            findings.append(Finding(WRONG_KEY.code, *found, ("answers", index)))
    return findings


def equal_options(form: Form, style: Style, arithmetic: Arithmetic) -> list[Finding]:
    """The wrong options that have a key's value, whatever the question asks."""
    options, findings = form["options"], []
    read = [read_answer(option["text"], style) for option in options]
    keys = [at for at, option in enumerate(options) if option.get("correct") and read[at]]
    if not keys:
        return []
    worths = [each and (worth := worth_of(each[0])) and (worth, *each[1]) for each in read]
    arithmetic.spend(20 * len(options))
    for index, option in enumerate(options):
        key = next((at for at in keys if worths[at] and worths[at] == worths[index]), None)
        if key is None or option.get("correct") or option.get("credit", 0) > 0:
            continue
        texts = option["text"], options[key]["text"]
        bare = [without_units(unmarked(plain(text))) for text in texts]
        if bare[0].replace(" ", "") != bare[1].replace(" ", ""):
            if ASKS_FOR_A_FORM.search(form["text"]):
                continue
            if not all(map(SINGLE_NUMBER.fullmatch, bare)):
                findings.append(Finding(SIMILAR_OPTION.code, *texts, ("options", index)))
                continue
        findings.append(Finding(EQUAL_OPTION.code, *texts, ("options", index)))
    return findings


def _in_key(form: Form, answer: Form, problem: Problem) -> tuple[str, str] | None:
    """The key and what was computed, if the key is wrong."""
    if form["type"] == "numeric":
        low, high = interval(answer)
        values = (rational(value, problem.arithmetic) for value in problem.values())
        if form.get("unit") == "%" or any(Fraction(low) <= it <= Fraction(high) for it in values):
            return None
        tree = as_number(exact(answer["value"]) if "value" in answer else (low + high) / 2)
        quoted = str(answer.get("value", f"{low} – {high}"))
    elif form["type"] == "expression":
        tree, quoted = read_key(answer["value"]), answer["value"]
    elif (read := read_answer(answer["text"], problem.style)) and not names_in(read[0]):
        tree, quoted = read[0], answer["text"]
    else:
        return None
    in_part = form["type"] != "expression" or len(form["answers"]) > 1
    is_wrong = problem.accepts(tree, in_part=in_part) is False
    return (quoted, problem.computed(tree)) if is_wrong else None


def _in_options(form: Form, problem: Problem) -> Iterator[Finding]:
    options = form["options"]
    read = [read_answer(option["text"], problem.style) for option in options]
    trees = {at: each[0] for at, each in enumerate(read) if each and not each[1]}
    keys = {at: tree for at, tree in trees.items() if options[at].get("correct")}
    in_part = form["type"] == "multiple_choice" or len(keys) > 1 or problem.task.says("which|nào")
    verdicts = {at: problem.accepts(tree, in_part=in_part) for at, tree in keys.items()}
    for at, tree in keys.items():
        if verdicts[at] is False:
            yield Finding(
                WRONG_KEY.code, options[at]["text"], problem.computed(tree), ("options", at)
            )
    if not keys or not all(verdicts.values()):
        return
    first, key = next(iter(keys.items()))
    for at, tree in trees.items():
        is_wrong = at not in keys and not options[at].get("credit", 0) > 0
        if is_wrong and _is_as_good(tree, key, problem):
            yield Finding(
                EQUAL_OPTION.code, options[at]["text"], options[first]["text"], ("options", at)
            )


def _is_as_good(option: Tree, key: Tree, problem: Problem) -> bool:
    """Whether it equals the key, and has the key's form if the question asks for one."""
    if not (worth := worth_of(key)) or worth != worth_of(option) or not problem.accepts(option):
        return False
    if shape(option) == shape(key):
        return True
    if not ASKS_FOR_A_FORM.search(problem.task.text):
        standard = Standard([key], False, problem.arithmetic)
        is_number = not is_one_value(key) or not names_in(key)
        return is_number or standard.is_met(form_of(key), option, problem.arithmetic)
    return False
