"""Checks texts, questions and packages, under one bound on the work."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from engines.checking.budget import MOST_STEPS, Budget, Exhausted
from engines.checking.findings import NOT_ALL_CHECKED, Finding
from engines.checking.questions import findings_of
from engines.checking.stance import Stance
from engines.checking.texts import findings_in

MOST_FINDINGS = 20
# A misconception is written either as the false belief or as a true remark about it.
PACKAGE_FIELDS = {
    **dict.fromkeys(("definition", "core_principles", "examples"), Stance.ASSERTED),
    **dict.fromkeys(("mental_model", "visual_analogy", "description"), Stance.ASSERTED),
    **dict.fromkeys(("concepts", "mini_concepts"), Stance.ASSERTED),
    **{"counter_examples": Stance.DENIED, "common_misconceptions": Stance.OPEN},
}


class Checker:
    """When its steps are used up, it reports that for whatever it could not check to the end."""

    def __init__(self, locale: str = "en", steps: float = MOST_STEPS) -> None:
        self.locale, self._budget = locale, Budget(steps)

    @property
    def steps_left(self) -> float:
        return self._budget.left

    def text(self, markdown: str) -> list[Finding]:
        return self._collect(findings_in(markdown, self.locale, self._budget, Stance.ASSERTED))

    def question(self, form: Mapping[str, Any]) -> list[Finding]:
        """`form` has been validated. Of a template, several instances are checked."""
        return self._collect(findings_of(form, self.locale, self._budget))

    def package(self, content: Mapping[str, Any]) -> list[Finding]:
        return self._collect(self._in_part(content, Stance.ASSERTED))

    def _in_part(self, part: Any, stance: Stance) -> Iterator[Finding]:
        if isinstance(part, str):
            yield from findings_in(part, self.locale, self._budget, stance)
            return
        inner: list[tuple[str | int, Any, Stance]] = []
        if isinstance(part, Mapping):
            inner = [(name, part.get(name), its) for name, its in PACKAGE_FIELDS.items()]
        elif part:
            inner = [(index, entry, stance) for index, entry in enumerate(part)]
        for step, value, its in inner:
            yield from (replace(it, path=(step, *it.path)) for it in self._in_part(value, its))

    def _collect(self, found: Iterator[Finding]) -> list[Finding]:
        findings: dict[Finding, None] = {}
        try:
            for finding in found:
                findings[finding] = None
        except Exhausted:
            findings = {Finding(NOT_ALL_CHECKED.code): None} | findings
        return sorted(findings, key=lambda each: not each.is_error)[:MOST_FINDINGS]
