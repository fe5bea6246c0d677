"""Checks a question: its key, its options, and the texts that explain it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from engines.checking.budget import STEPS_TO_READ_A_CHARACTER, Budget
from engines.checking.findings import Finding, Path
from engines.checking.keys import equal_options, wrong_keys
from engines.checking.readings import styles_for
from engines.checking.stance import DOUBT, Stance
from engines.checking.tasks import LONGEST_QUESTION, read_task
from engines.checking.texts import findings_in
from engines.checking.truths import wrong_truths
from engines.grading.cloze import GAP_MARK
from engines.grading.numeric import credit_of
from engines.variables.template import Template
from engines.variables.values import TemplateError

Form = Mapping[str, Any]

INSTANCES = 8
MAY_HAVE_MATHS = re.compile(r"[\d$=^]")
WITH_KEYS = ("single_choice", "multiple_choice", "numeric", "expression", "short_text")


def findings_of(form: Form, locale: str, budget: Budget) -> Iterator[Finding]:
    """For a template, those of the first instance that has an error, or else of the last."""
    if not form.get("variables"):
        yield from _of_instance(form, locale, budget)
        return
    findings: list[Finding] = []
    try:
        template = Template(form)
        for number in range(INSTANCES):
            budget.spend(len(repr(form)) / 2)
            instance = template.variant(number)
            findings = [
                replace(each, instance=instance["text"])
                for each in _of_instance(instance, locale, budget)
            ]
            if any(each.is_error for each in findings):
                break
    except TemplateError:
        return  # Saving a template reports this.
    yield from findings


def _of_instance(form: Form, locale: str, budget: Budget) -> Iterator[Finding]:
    if not form.get("voided"):
        yield from _in_keys(form, locale, budget)
    for path, text, stance in _explanations(form):
        yield from (replace(it, path=path) for it in findings_in(text, locale, budget, stance))


def _in_keys(form: Form, locale: str, budget: Budget) -> list[Finding]:
    parts = form.get("options") or form.get("statements") or ()
    text = " ".join([form["text"], *(part["text"] for part in parts)])
    if not MAY_HAVE_MATHS.search(text):
        return []
    budget.spend(STEPS_TO_READ_A_CHARACTER * min(len(text), 4 * LONGEST_QUESTION))
    styles = styles_for(text, locale)
    # A passage may say what the question's letters and signs mean.
    task = None if form.get("passage") else read_task(form["text"])
    findings: list[Finding] = []
    if task and form["type"] in WITH_KEYS:
        for style in styles if re.search(r"\d[.,]\d", text) else styles[:1]:
            found = budget.calculate(partial(wrong_keys, form, task, style))
            if found == []:
                findings = []
                break
            findings = findings or found or []
    if parts and not findings:
        findings = budget.calculate(partial(wrong_truths, form, task, styles)) or []
    if "options" in form and not findings:
        findings = budget.calculate(partial(equal_options, form, styles[0])) or []
    return findings


def _explanations(form: Form) -> Iterator[tuple[Path, str, Stance]]:
    """What explains a wrong answer, or a question about a mistake, may well repeat the mistake."""
    has_texts = form.get("feedback") or form.get("hints")
    is_about_truth = form["type"] in ("true_false", "statements") or (
        has_texts and DOUBT.search(form["text"])
    )
    usual = Stance.OPEN if is_about_truth else Stance.ASSERTED
    if form.get("feedback"):
        yield ("feedback",), form["feedback"], usual
    for index, hint in enumerate(form.get("hints", ())):
        yield ("hints", index), hint, usual
    for name in ("options", "answers", "statements"):
        for index, part in enumerate(form.get(name, ())):
            if part.get("feedback"):
                is_right = credit_of(part) == 1 if name == "answers" else part.get("correct")
                yield (
                    (name, index, "feedback"),
                    part["feedback"],
                    usual if is_right else Stance.OPEN,
                )
    if "gaps" in form:
        keys = {gap["id"]: _key_of(gap) for gap in form["gaps"]}
        yield ("text",), GAP_MARK.sub(lambda mark: keys.get(mark[1], "□"), form["text"]), usual


def _key_of(gap: Form) -> str:
    """What fills a gap, if one number or option does."""
    right = [each["text"] for each in gap.get("options", ()) if each.get("correct")]
    if gap["type"] == "numeric":
        exact = (it for it in gap["answers"] if it.keys() <= {"value", "feedback"})
        right = [str(each["value"]) for each in exact]
    return (f"({right[0]})" if right[0].startswith("-") else right[0]) if right else "□"
