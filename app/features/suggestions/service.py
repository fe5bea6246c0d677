"""Suggests skills for a course's untagged questions. Only a teacher's choice changes a question.

The engines are imported when they are first used, so that no process loads numpy at its start.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from app.base.identity.actor import Actor
from app.core.cache import by_revision
from app.core.runtime import Db
from app.courses.classes.access import need_course
from app.courses.quizzes.bank import BankQuestion
from app.courses.syllabus import Syllabus, load_syllabus, syllabus_of
from app.features.marking.regrade import tag_and_regrade
from app.features.suggestions.wording import wordings

if TYPE_CHECKING:
    from engines.skill_suggestions import Suggestion

ENOUGH_EXAMPLES = 2


class Suggested(NamedTuple):
    question_id: str
    skills: "Sequence[Suggestion]"

    @property
    def confidence(self) -> float:
        return self.skills[0].confidence if self.skills else 0


def list_suggestions(db: Db, actor: Actor, course_id: str) -> list[Suggested]:
    """Every untagged question, with the surest suggestions first."""
    return _suggest(db, course_id, need_course(db, actor, course_id).revision)


def untagged(syllabus: Syllabus) -> list[BankQuestion]:
    return syllabus.bank.by_skill.get(None, [])


def lacking_examples(syllabus: Syllabus) -> list[str]:
    """The skills that have too few questions to be suggested well, in the course's order."""
    return [id for id, count in syllabus.graph.question_counts.items() if count < ENOUGH_EXAMPLES]


def find_examples(db: Db, actor: Actor, course_id: str, words: str) -> list[str]:
    """The ids of the untagged questions, with those most like `words` first."""
    from engines.likeness import most_alike

    need_course(db, actor, course_id)
    texts = wordings(db, untagged(syllabus_of(db, course_id)))
    ids = list(texts)
    return [ids[place] for place in most_alike(words, texts.values())]


def accept(db: Db, actor: Actor, course_id: str, skill_ids: Mapping[str, str]) -> int:
    """Give these questions these skills, unless someone has given them one meanwhile.

    Returns how many questions got a skill.
    """
    need_course(db, actor, course_id)
    waiting = untagged(syllabus_of(db, course_id))
    tags = [{"id": one.id, "skill_id": skill_ids[one.id]} for one in waiting if one.id in skill_ids]
    if tags:
        tag_and_regrade(db, actor, course_id, tags)
    return len(tags)


@by_revision(20_000, size=lambda found: 1 + len(found))
def _suggest(db: Db, course_id: str, revision: str) -> list[Suggested]:
    from engines.skill_suggestions import Suggester

    syllabus = load_syllabus(db, course_id, revision)
    if not (waiting := untagged(syllabus)):
        return []
    texts = wordings(db, syllabus.bank.questions.values())
    by_skill = syllabus.bank.by_skill
    examples = {id: [texts[one.id] for one in own] for id, own in by_skill.items() if id}
    suggester = Suggester(syllabus.skill_names, examples)
    found = [Suggested(one.id, suggester.suggest(texts[one.id])) for one in waiting]
    return sorted(found, key=lambda one: -one.confidence)
