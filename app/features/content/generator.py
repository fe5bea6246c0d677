"""The generator: a model drafts a reading, a quiz or templates from a knowledge package."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from marshmallow import fields, validate

from app.base.llm.client import Model
from app.base.llm.faults import ModelFault
from app.base.llm.replies import ReplySchema
from app.core.fields import Text
from app.courses.quizzes.question_schemas import LONGEST_PART, MOST_PARTS, Form
from app.courses.schemas import LONGEST_BODY, LONGEST_TITLE
from app.features.content.drafts import Brief, Broken, Draft, choice_question, numbered
from app.features.content.templates import TemplatesReply, load_templates

# These faults lie in what the model wrote, so it may do better when it is told of them.
BAD_REPLY = ("truncated", "invalid_json", "invalid_output")
LINE_BREAK_TAG = re.compile(r"<br ?/?>", re.IGNORECASE)


@dataclass(frozen=True)
class Redo:
    """A draft that was sent back, and why."""

    draft: Draft
    feedback: Sequence[str]
    as_edited: dict[str, Any] | None = None

    def material(self) -> dict[str, Any]:
        previous = self.draft.material()
        if self.draft.broken:
            previous["broken_templates"] = [asdict(each) for each in self.draft.broken]
        edited = {"edited_draft": self.as_edited} if self.as_edited else {}
        return {"previous_draft": previous, "feedback": list(self.feedback), **edited}


class ReadingReply(ReplySchema):
    title = Text(LONGEST_BODY, required=True)
    body = Text(LONGEST_BODY, required=True)


class QuestionReply(ReplySchema):
    """Separate fields, and not a list, make the model give one key and three wrong options."""

    question = Text(LONGEST_PART, 1, required=True)
    explanation = Text(LONGEST_PART, required=True)
    right_answer = Text(LONGEST_PART, 1, required=True)
    wrong_answer_1 = Text(LONGEST_PART, 1, required=True)
    why_wrong_1 = Text(LONGEST_PART, required=True)
    wrong_answer_2 = Text(LONGEST_PART, 1, required=True)
    why_wrong_2 = Text(LONGEST_PART, required=True)
    wrong_answer_3 = Text(LONGEST_PART, 1, required=True)
    why_wrong_3 = Text(LONGEST_PART, required=True)


class QuizReply(ReplySchema):
    title = Text(LONGEST_BODY, required=True)
    questions = fields.List(
        fields.Nested(QuestionReply), required=True, validate=validate.Length(max=MOST_PARTS)
    )


def write_reading(model: Model, brief: Brief, redo: Redo | None = None) -> Draft:
    material = brief.material() | (redo.material() if redo else {})
    answer = model.ask("write_reading", material, ReadingReply())
    title = _title(answer.value["title"], brief)
    return Draft("reading", title, body=_body(answer.value["body"]), model=answer.model)


def write_quiz(
    model: Model, brief: Brief, quiz_id: str, question_count: int, redo: Redo | None = None
) -> Draft:
    material = brief.material() | {"question_count": question_count}
    answer = model.ask("write_quiz", material | (redo.material() if redo else {}), QuizReply())
    written = [_question(each) for each in answer.value["questions"]]
    questions = numbered(written, quiz_id, brief.skill_id)
    title = _title(answer.value["title"], brief)
    return Draft("quiz", title, questions=questions, model=answer.model)


def write_templates(
    model: Model, brief: Brief, quiz_id: str, count: int, redo: Redo | None = None
) -> Draft:
    """Small models often fail at templates. That is feedback for the next round, and no fault."""
    material = brief.material() | {"template_count": count} | (redo.material() if redo else {})
    try:
        answer = model.ask("write_templates", material, TemplatesReply())
    except ModelFault as fault:
        if fault.kind not in BAD_REPLY:
            raise
        questions, author = redo.draft.questions if redo else (), model.endpoint.model
        broken = [Broken({}, str(fault.message))]
    else:
        sound, broken = load_templates(answer.value["templates"][:count], brief)
        questions, author = numbered(sound, quiz_id, brief.skill_id, checked=sound), answer.model
    return Draft("practice", brief.topic.title, "", questions, author, tuple(broken))


def _question(reply: dict[str, str]) -> Form:
    wrong = [(reply[f"wrong_answer_{n}"], reply[f"why_wrong_{n}"]) for n in (1, 2, 3)]
    question = choice_question(reply["question"], reply["right_answer"], wrong)
    return question | {"feedback": reply["explanation"]}


def _body(written: str) -> str:
    """Models break lines with a tag, which a page shows as text. A table's row must stay whole."""
    lines = (
        LINE_BREAK_TAG.sub(" " if line.startswith("|") else "\n", line)
        for line in written.split("\n")
    )
    return "\n".join(lines).strip()


def _title(written: str, brief: Brief) -> str:
    """A missing or rambling title is not worth paying for the whole draft again."""
    title = " ".join(written.split())
    return title if 0 < len(title) <= LONGEST_TITLE else brief.topic.title
