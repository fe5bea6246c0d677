"""The evolver: a model proposes a package's next version from learners' results with it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from marshmallow import ValidationError, post_load

from app.base.llm.client import Model
from app.base.llm.replies import ReplySchema
from app.core.fields import Text
from app.courses.schemas import LONGEST_NOTE, LONGEST_PARAGRAPH, notes
from app.features.content.drafts import language_name
from app.features.content.package import PackageContent
from engines.messages import Message


@dataclass(frozen=True)
class WeakActivity:
    """Figures over many learners, and the lesson's own text. Nothing that a learner wrote."""

    title: str
    type: str
    excerpt: str
    learners: int
    dropout_rate: float
    mean_seconds: float | None
    expected_seconds: int
    hints_per_learner: float


@dataclass(frozen=True)
class CommonMistake:
    question: str
    option: str
    share_of_answers: float


@dataclass(frozen=True)
class Proposal:
    content: PackageContent
    reason: str
    model: str


class EvolveReply(ReplySchema):
    """The title and the concepts are the teacher's outline, and not the model's to change."""

    reason = Text(LONGEST_NOTE, 1, required=True)
    definition = Text(LONGEST_PARAGRAPH, required=True)
    core_principles = notes(required=True)
    mental_model = Text(LONGEST_PARAGRAPH, required=True)
    visual_analogy = Text(LONGEST_PARAGRAPH, required=True)
    examples = notes(required=True)
    counter_examples = notes(required=True)
    common_misconceptions = notes(required=True)

    def __init__(self, current: PackageContent) -> None:
        super().__init__()
        self.current = current

    @post_load
    def _revise(self, reply: dict[str, Any], **_: Any) -> tuple[PackageContent, str]:
        """What the model leaves blank stays as the teacher wrote it."""
        reason = reply.pop("reason").strip()
        changes: dict[str, Any] = {
            name: text.strip() if isinstance(text, str) else tuple(filter(str.strip, text))
            for name, text in reply.items()
        }
        revised = replace(self.current, **{name: text for name, text in changes.items() if text})
        if revised == self.current:
            raise ValidationError(Message("proposal_is_empty", "The proposal changes nothing."))
        return revised, reason


def propose(
    model: Model,
    package: PackageContent,
    locale: str,
    weak_activities: Sequence[WeakActivity],
    wrong_answers: Sequence[CommonMistake],
) -> Proposal:
    material = {
        "language": language_name(locale),
        "package": package.notes(),
        "weak_activities": [asdict(each) for each in weak_activities],
        "common_wrong_answers": [asdict(each) for each in wrong_answers],
    }
    answer = model.ask("evolve", material, EvolveReply(package))
    content, reason = answer.value
    return Proposal(content, reason, answer.model)
