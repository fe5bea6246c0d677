"""A small example of each call that workflows make, with its real prompt and reply schema."""

from typing import Any, NamedTuple

from marshmallow import Schema

from app.base.llm.settings import ModelRole
from app.features.content.critic import ReviewReply, SolveReply
from app.features.content.drafts import Brief, Draft
from app.features.content.generator import QuizReply, ReadingReply
from app.features.content.package import PackageContent
from app.features.content.templates import TemplatesReply
from app.features.evolution.evolver import EvolveReply
from app.features.suggestions.proposer import SkillsReply, TagsReply


class Sample(NamedTuple):
    prompt: str
    material: dict[str, Any]
    reply: Schema


PACKAGE = PackageContent(
    "Doubling",
    "To double a number, add it to itself.",
    examples=("$4 + 4 = 8$",),
    common_misconceptions=("Doubling adds two.",),
)
BRIEF = Brief(PACKAGE, PACKAGE.topics[0], "doubling", "en").material()
READING = Draft("reading", PACKAGE.title, PACKAGE.definition).material()
QUESTION = "What is double 6?"
TO_SOLVE = {"number": 1, "question": QUESTION, "options": {"a": "8", "b": "12"}}
WEAK_LESSON = {"title": PACKAGE.title, "excerpt": PACKAGE.definition, "dropout_rate": 0.6}
ENGLISH = {"language": "English"}

SAMPLES = {
    ModelRole.GENERATOR: (
        Sample("write_reading", BRIEF, ReadingReply()),
        Sample("write_quiz", BRIEF | {"question_count": 1}, QuizReply()),
        Sample("write_templates", BRIEF | {"template_count": 1}, TemplatesReply()),
        Sample("propose_skills", {**ENGLISH, "skills": [], "questions": [QUESTION]}, SkillsReply()),
        Sample(
            "tag_questions",
            {"skills": [PACKAGE.title], "questions": [{"number": 1, "text": QUESTION}]},
            TagsReply(),
        ),
    ),
    ModelRole.CRITIC: (
        Sample("review", BRIEF | {"draft": READING}, ReviewReply()),
        Sample("solve", {**ENGLISH, "questions": [TO_SOLVE]}, SolveReply()),
    ),
    ModelRole.EVOLVER: (
        Sample(
            "evolve",
            {**ENGLISH, "package": PACKAGE.notes(), "weak_activities": [WEAK_LESSON]},
            EvolveReply(PACKAGE),
        ),
    ),
}
