"""Turns the templates that a model writes into questions with variables, or says why it cannot."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from marshmallow import ValidationError, fields, validate

from app.base.llm.replies import ReplySchema
from app.core.errors import Invalid
from app.core.fields import Text
from app.courses.quizzes.question_schemas import LONGEST_PART, MOST_PARTS, Form, load_question
from app.features.content.drafts import Brief, Broken, instances
from engines.grading import Response, build_question
from engines.maths import read_key
from engines.maths.tree import names_in
from engines.variables.placeholders import FORMAT, PLACEHOLDER

# With fewer different questions than this, a learner soon runs out again.
FEWEST_INSTANCES = 5
INSTANCES_CHECKED = 30
# The model knows a question's fields by the names in its reply. The first that fits is used.
REPLY_NAMES = {
    r"answers(\.0\..*)?$": "right_answer",
    r"answers\..*": "wrong_answers",
    "text": "question",
    "feedback": "explanation",
}

Reply = dict[str, Any]


def _list_of(member: fields.Field[Any]) -> fields.List[Any]:
    return fields.List(member, required=True, validate=validate.Length(max=MOST_PARTS))


class VariableReply(ReplySchema):
    name = Text(LONGEST_PART, required=True)
    min = fields.Integer(required=True)
    max = fields.Integer(required=True)


class WrongAnswerReply(ReplySchema):
    # It is not stored. Naming it first makes the model work the answer out from it.
    misconception = Text(LONGEST_PART, required=True)
    answer = Text(LONGEST_PART, required=True)
    feedback = Text(LONGEST_PART, required=True)


class TemplateReply(ReplySchema):
    """It accepts nearly any text, so that one bad template does not cost the others."""

    variables = _list_of(fields.Nested(VariableReply))
    conditions = _list_of(Text(LONGEST_PART))
    question = Text(LONGEST_PART, required=True)
    explanation = Text(LONGEST_PART, required=True)
    answer_type = Text(required=True, metadata={"enum": ["numeric", "expression"]})
    right_answer = Text(LONGEST_PART, required=True)
    wrong_answers = _list_of(fields.Nested(WrongAnswerReply))
    hints = _list_of(Text(LONGEST_PART))


class TemplatesReply(ReplySchema):
    templates = _list_of(fields.Nested(TemplateReply))


def load_templates(replies: Sequence[Reply], brief: Brief) -> tuple[list[Form], list[Broken]]:
    """The templates that work, each checked in all its variants, and those that do not."""
    sound: list[Form] = []
    broken: list[Broken] = []
    for reply in replies:
        asked = [*brief.existing_questions, *(form["text"] for form in sound)]
        try:
            form = load_question(_as_question(reply) | {"skill_id": brief.skill_id})
            problem = next(_problems(form, asked), None)
        except ValidationError as error:
            problem = _in_reply_names(error)
        if problem:
            broken.append(Broken(reply, problem))
        else:
            sound.append(form)
    return sound, broken


def _as_question(reply: Reply) -> Form:
    is_numeric = reply["answer_type"].strip().lower() == "numeric"
    as_key = _as_one_placeholder if is_numeric else str.strip
    wrong = [
        {"value": as_key(each["answer"]), "credit": 0, "feedback": each["feedback"].strip()}
        for each in reply["wrong_answers"]
    ]
    return {
        "id": "template",
        "type": "numeric" if is_numeric else "expression",
        "variables": reply["variables"],
        "conditions": [_as_formula(each) for each in reply["conditions"] if each.strip()],
        "text": reply["question"].strip(),
        "answers": [{"value": as_key(reply["right_answer"])}, *wrong],
        "feedback": reply["explanation"].strip(),
        "hints": [hint.strip() for hint in reply["hints"] if hint.strip()],
    }


def _as_one_placeholder(key: str) -> str:
    """Models also write a numeric key as `a*b` or `<<a>>*<<b>>`, which can mean only one thing."""
    key = key.strip().strip("$")
    return key if PLACEHOLDER.fullmatch(key) else f"<<{_as_formula(key)}>>"


def _as_formula(text: str) -> str:
    return PLACEHOLDER.sub(lambda found: f"({FORMAT.sub('', found[1].strip())})", text).strip()


def _in_reply_names(error: ValidationError) -> str:
    path, problem = next(Invalid.fields(error.messages).problems())
    name = next((name for start, name in REPLY_NAMES.items() if re.match(start, path)), path)
    return f"{name}: {problem}"


def _problems(form: Form, asked: Sequence[str]) -> Iterator[str]:
    """The faults that loading lets through, because a teacher may mean them. A model does not."""
    shown = list(islice(instances(form), INSTANCES_CHECKED))
    if len({one["text"] for one in shown}) < FEWEST_INSTANCES:
        yield "The question hardly varies. Write variables in it as <<a>>, and widen their ranges."
    if form["text"] in asked:
        yield "The same question exists already. Ask something else."
    if not (form.get("hints") and form.get("feedback")):
        yield "Give an explanation and at least one hint."
    if len(form["answers"]) < 2 or not all(each["feedback"] for each in form["answers"][1:]):
        yield "Give at least one wrong answer, each with its feedback."
    if any(mark in str(shown[0]) for mark in ("<<", ">>")):
        yield "Each formula needs << before it and >> after it, with no < or > between them."
    keys: dict[str, str] = {}
    for one in shown:
        if keys.setdefault(one["text"], key := one["answers"][0]["value"]) != key:
            yield f"The question does not show all that right_answer depends on: {one['text']}"
    if form["type"] == "expression":
        letters = {name for one in shown[0]["answers"] for name in names_in(read_key(one["value"]))}
        for name in sorted(letters & {variable["name"] for variable in form["variables"]}):
            yield f"An answer has the variable {name} outside << and >>, where it is only a letter."
    for index, wrong in enumerate(form["answers"][1:], start=1):
        if all(_earns_points(one, index) for one in shown):
            yield f"The wrong answer {wrong['value']} is always equal to right_answer."


def _earns_points(instance: Form, answer_index: int) -> bool:
    as_key = instance | {"answers": [instance["answers"][answer_index] | {"credit": 1}]}
    typed = build_question(as_key).key()["answer_text"]
    return bool(build_question(instance).grade(Response(answer_text=typed), "en").score)
