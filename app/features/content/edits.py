"""A reviewer's changes to drafts, and to the package that they were made from."""

from collections.abc import Mapping, Sequence
from typing import Any

from marshmallow import ValidationError

from app.base.identity.actor import Actor
from app.core.errors import Invalid
from app.core.runtime import Db
from app.courses.materials.packages import need_version, propose_version
from app.courses.materials.publishing import decide_proposal
from app.courses.quizzes.question_schemas import Form
from app.features.authoring.versions import require_skills
from app.features.content.drafts import numbered
from app.features.content.models import DraftActivity, Production
from app.features.content.production import briefs_of, content_of, drafts_of
from app.features.content.rounds import assembled, check_again
from app.features.content.settings import ProductionSettings
from engines.messages import Message

AS_GIVEN = ("title", "body", "expected_seconds", "discarded")
NOT_FOR = {"reading": "questions", "quiz": "body", "practice": "body"}
NO_SUCH_DRAFT = Message("draft_unknown", "This run has no such draft.")
ONLY_ADDS = Message("addition_keeps_package", "This run only adds material. It changes no package.")
WRONG_FIELD = {
    "reading": Message("reading_has_no_questions", "A reading does not have this."),
    "quiz": Message("quiz_has_no_body", "A quiz does not have this."),
    "practice": Message("practice_has_no_body", "Practice questions do not have this."),
}


def apply(
    db: Db, actor: Actor, production: Production, changes: Sequence[Mapping[str, Any]]
) -> None:
    drafts = {draft.id: draft for draft in drafts_of(db, production.id)}
    briefs = briefs_of(db, production)
    for index, change in enumerate(changes):
        if not (draft := drafts.get(change["id"])):
            raise Invalid.field(f"drafts.{index}.id", NO_SUCH_DRAFT)
        if (name := NOT_FOR[draft.type]) in change:
            raise Invalid.field(f"drafts.{index}.{name}", WRONG_FIELD[draft.type])
        brief, before = briefs[draft.mini_concept_id], content_of(draft)
        for name in change.keys() & AS_GIVEN:
            setattr(draft, name, change[name])
        if "questions" in change:
            path = f"drafts.{index}.questions"
            draft.questions = _validated(change["questions"], draft, brief.skill_id, path)
            # Check now, while the reviewer can fix it, and not only at publication.
            by_path = {f"{path}.{number}.": form for number, form in enumerate(draft.questions)}
            require_skills(db, production.course_id, by_path)
        if (after := content_of(draft)) != before:
            draft.edited_by, draft.as_edited = actor.id, after.material()
            check_again(db, draft, brief, before)


def correct_package(
    db: Db, actor: Actor, production: Production, changes: Mapping[str, Any]
) -> list[str]:
    """Propose a corrected version. Returns the ids of the drafts that were assembled again."""
    if production.is_addition:
        raise Invalid.field("package", ONLY_ADDS)
    package_id = production.knowledge_package_id
    version = need_version(db, package_id, production.version_number)
    if (content := version.content | dict(changes)) == version.content:
        return []
    decide_proposal(db, package_id, version.version_number, "superseded")
    reason = version.evolution_reason
    production.version_number = propose_version(db, actor, package_id, content, reason)
    briefs, changed = briefs_of(db, production), []
    for draft in drafts_of(db, production.id):
        brief, before = briefs[draft.mini_concept_id], content_of(draft)
        if (after := assembled(brief, draft, db.settings.of(ProductionSettings))) != before:
            draft.title, draft.body, draft.questions = after.title, after.body, [*after.questions]
            check_again(db, draft, brief, before)
            changed.append(draft.id)
    return changed


def _validated(questions: list[Form], draft: DraftActivity, skill_id: str, path: str) -> list[Form]:
    try:
        return list(numbered(questions, draft.quiz_id, skill_id, checked=draft.questions))
    except ValidationError as error:
        raise Invalid.fields({path: error.messages}) from None
