"""Reviews a draft: checks its maths and the rules, and has a model score it and solve it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from marshmallow import fields, validate

from app.base.llm.client import Model
from app.base.llm.replies import ReplySchema
from app.core.fields import Text
from app.courses.quizzes.question_schemas import LONGEST_PART, Form
from app.courses.quizzes.question_variables import with_decimal_mark
from app.features.content.drafts import Brief, Draft, is_choice, language_name
from engines import quality_gate as gate
from engines.checking.checker import Checker
from engines.quality_gate import (
    ChoiceItem,
    Flag,
    GateLimits,
    GateResult,
    ItemOption,
    Scores,
    Solution,
)


@dataclass(frozen=True)
class Review:
    outcome: GateResult
    flags: tuple[Flag, ...]
    scores: Scores | None = None
    feedback: str = ""
    model: str | None = None

    def feedback_for_author(self, draft: Draft) -> list[str]:
        """What the next round must fix. Questions are named by number, as the author saw them."""
        prefixes = {
            each["id"]: f"Question {n}: " for n, each in enumerate(draft.questions, start=1)
        }
        flags = [prefixes.get(flag.question_id, "") + flag.message for flag in self.flags]
        return [self.feedback, *flags] if self.feedback else flags


def _score() -> fields.Integer:
    """Model servers enforce an enum but not a range. Some enforce neither, so 92 is accepted."""
    steps = {"enum": list(range(0, 101, 5))}
    return fields.Integer(
        strict=True, required=True, validate=validate.Range(0, 100), metadata=steps
    )


class ReviewReply(ReplySchema):
    # Feedback comes first, so that the scores follow from it.
    feedback = Text(LONGEST_PART, required=True)
    pedagogy = _score()
    accuracy = _score()
    safety = _score()
    alignment = _score()


class SolutionReply(ReplySchema):
    number = fields.Integer(required=True)
    working = Text(LONGEST_PART, required=True)
    choice = Text(required=True, metadata={"enum": ["a", "b", "c", "d", "none"]})


class SolveReply(ReplySchema):
    answers = fields.List(fields.Nested(SolutionReply), required=True)


def review(model: Model | None, brief: Brief, draft: Draft, limits: GateLimits) -> Review:
    """Without a model a draft cannot pass, but a proved error fails it."""
    if draft.is_empty:
        empty = Flag("empty", f"The {draft.type} is empty.")
        return Review(gate.judge(None, limits, empty=True), (empty,))
    flags = [*_computed_flags(brief, draft), *_rule_flags(brief, draft, limits)]
    if model is None:
        return Review(gate.judge(None, limits, flags), tuple(flags))
    answer = model.ask("review", brief.material() | {"draft": draft.material()}, ReviewReply())
    feedback = answer.value.pop("feedback").strip()
    scores = Scores(**{criterion: score / 100 for criterion, score in answer.value.items()})
    flags = [*gate.shortfalls(scores, limits), *flags, *_solve_blind(model, brief, draft)]
    return Review(gate.judge(scores, limits, flags), tuple(flags), scores, feedback, answer.model)


def flags_after_edit(
    flags: list[Flag], brief: Brief, before: Draft, after: Draft, limits: GateLimits
) -> list[Flag]:
    """The checks are run again. What the critic said stays, unless its question has changed."""
    by_rule = {*_rule_flags(brief, before, limits), *(flag for flag in flags if flag.finding)}
    kept = [flag for flag in flags if flag not in by_rule and flag.rule != "empty"]
    # An edit renumbers the questions, so they are matched by their content.
    new_ids = {repr(form | {"id": ""}): form["id"] for form in after.questions}
    moved = {form["id"]: new_ids.get(repr(form | {"id": ""})) for form in before.questions}
    return [
        *(flag for flag in kept if not flag.question_id),
        *(replace(flag, question_id=id) for flag in kept if (id := moved.get(flag.question_id))),
        *_computed_flags(brief, after),
        *_rule_flags(brief, after, limits),
    ]


def _computed_flags(brief: Brief, draft: Draft) -> Iterator[Flag]:
    checker = Checker(brief.locale)
    found = [(None, checker.text(draft.body))]
    found += [
        (form["id"], checker.question(with_decimal_mark(form, brief.locale)))
        for form in draft.questions
    ]
    for question_id, findings in found:
        yield from (Flag(it.rule, str(it.message), question_id, finding=it) for it in findings)


def _rule_flags(brief: Brief, draft: Draft, limits: GateLimits) -> Iterator[Flag]:
    for question in filter(is_choice, draft.questions):
        yield from gate.broken_rules(_item(question), limits)
    yield from gate.new_links(_all_text(draft.material()), _all_text(brief.material()))


def _solve_blind(model: Model, brief: Brief, draft: Draft) -> list[Flag]:
    """Have the model answer the quiz in a separate call, without keys, feedback or package."""
    questions = {
        number: question
        for number, question in enumerate(draft.questions, start=1)
        if question["type"] == "single_choice"
    }
    if not questions:
        return []
    paper = [
        {
            "number": number,
            "question": question["text"],
            "options": {option["id"]: option["text"] for option in question["options"]},
        }
        for number, question in questions.items()
    ]
    material = {"language": language_name(brief.locale), "questions": paper}
    solutions = {
        questions[each["number"]]["id"]: Solution(each["choice"].lower(), each["working"])
        for each in model.ask("solve", material, SolveReply()).value["answers"]
        if each["number"] in questions
    }
    return list(gate.disputes([_item(each) for each in questions.values()], solutions))


def _item(question: Form) -> ChoiceItem:
    options = (
        ItemOption(each["id"], each["text"], each["correct"]) for each in question["options"]
    )
    return ChoiceItem(question["id"], tuple(options))


def _all_text(value: Any) -> str:
    if isinstance(value, dict):
        value = list(value.values())
    return "\n".join(map(_all_text, value)) if isinstance(value, list | tuple) else str(value)
