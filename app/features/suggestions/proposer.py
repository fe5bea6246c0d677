"""The two things that a model is asked about a bank, and the checks on its replies."""

from collections.abc import Mapping, Sequence
from typing import Any

from marshmallow import ValidationError, fields, post_load
from msgspec import Struct

from app.base.llm.client import Model
from app.base.llm.replies import ReplySchema
from app.core.clock import new_id
from app.core.fields import Many, Text
from app.core.ordering import natural_key
from app.courses.curriculum.skills import CYCLE
from app.courses.schemas import LONGEST_TITLE, title
from app.courses.syllabus import Syllabus
from engines.messages import Message
from engines.skill_graph import find_cycle

# Every call lists all of the skills by name.
MOST_SKILLS = 500
UNKNOWN_NEED = Message("proposal_unknown_skill", "The prerequisite {name!r} is not a skill.")


class Outline(Struct):
    """What a model would add to a course. Both are by skill id."""

    new_skills: dict[str, str]
    prerequisites: dict[str, list[str]]


class SkillReply(ReplySchema):
    name = title(required=True)
    prerequisites = Many(title(), MOST_SKILLS, required=True)


class SkillsReply(ReplySchema):
    skills = Many(fields.Nested(SkillReply), MOST_SKILLS, required=True)


class OutlineReply(SkillsReply):
    def __init__(self, syllabus: Syllabus) -> None:
        super().__init__()
        self.syllabus = syllabus

    @post_load
    def _outline(self, reply: dict[str, Any], **_: Any) -> Outline:
        """Refuse prerequisites that are unknown, or that form a cycle with the course's own."""
        outline, ids = Outline({}, {}), ids_by_name(self.syllabus.skill_names)
        for skill in reply["skills"]:
            if (key := natural_key(skill["name"])) not in ids:
                ids[key] = new_id("sk")
                outline.new_skills[ids[key]] = " ".join(skill["name"].split())
        for skill in reply["skills"]:
            needs = outline.prerequisites.setdefault(ids[natural_key(skill["name"])], [])
            for name in skill["prerequisites"]:
                if natural_key(name) not in ids:
                    raise ValidationError(UNKNOWN_NEED.format(name=name))
                needs.append(ids[natural_key(name)])
        self._refuse_cycle(outline)
        return outline

    def _refuse_cycle(self, outline: Outline) -> None:
        names, own = self.syllabus.skill_names | outline.new_skills, self.syllabus.graph
        needs = {
            id: [*own.prerequisites.get(id, ()), *outline.prerequisites.get(id, ())] for id in names
        }
        if cycle := find_cycle(needs):
            raise ValidationError(CYCLE.format(skills=" → ".join(names[id] for id in cycle)))


class TagReply(ReplySchema):
    number = fields.Integer(required=True)
    skill = Text(LONGEST_TITLE, required=True)


class TagsReply(ReplySchema):
    questions = Many(fields.Nested(TagReply), 1000, required=True)


def ids_by_name(names: Mapping[str, str]) -> dict[Any, str]:
    """Look a name up by its `natural_key`. Of skills with the same name, the first is found."""
    return {natural_key(name): id for id, name in reversed(list(names.items()))}


def propose_outline(model: Model, syllabus: Syllabus, language: str, texts: list[str]) -> Outline:
    names = syllabus.skill_names
    skills = [
        {"name": names[id], "prerequisites": [names[need] for need in needs]}
        for id, needs in syllabus.graph.prerequisites.items()
    ]
    material = {"language": language, "skills": skills, "questions": texts}
    outline: Outline = model.ask("propose_skills", material, OutlineReply(syllabus)).value
    return outline


def propose_tags(
    model: Model, names: Mapping[str, str], texts: Mapping[str, str]
) -> dict[str, str]:
    """A skill's id for each question's id. A tag of an unknown question or skill is dropped."""
    question_ids, skill_ids = dict(enumerate(texts, 1)), ids_by_name(names)
    questions = [{"number": number, "text": texts[id]} for number, id in question_ids.items()]
    material = {"skills": list(names.values()), "questions": questions}
    tags: Sequence[Any] = model.ask("tag_questions", material, TagsReply()).value["questions"]
    return {
        question_ids[tag["number"]]: skill_ids[natural_key(tag["skill"])]
        for tag in tags
        if tag["number"] in question_ids and natural_key(tag["skill"]) in skill_ids
    }
