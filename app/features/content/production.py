"""Starting and ending a production run, and loading what its steps work on."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, cast

from sqlalchemy import select

from app.base.identity.actor import Actor
from app.base.llm.settings import LlmSettings, ModelRole
from app.base.workflows import service as workflows
from app.base.workflows.models import Workflow
from app.base.workflows.states import Status
from app.core.clock import new_id, now
from app.core.errors import Conflict
from app.core.runtime import Db
from app.courses.classes.access import need_part
from app.courses.curriculum.models import Course, KnowledgePackage, Skill
from app.courses.materials.packages import need_version
from app.courses.materials.publishing import decide_proposal
from app.features.content.drafts import Brief, Draft, DraftType
from app.features.content.interrupted import carry_over, interrupted_run
from app.features.content.models import (
    DraftActivity,
    OutlineConcept,
    OutlineMiniConcept,
    Production,
    Stage,
)
from app.features.content.package import PackageContent
from app.features.content.settings import ProductionSettings
from engines.messages import Message

WORKFLOW = "content_review"
GENERATE = "Generate Draft Content"
REVIEW = "AI Quality Review"
WAIT = "Set Waiting Human Review State"
PUBLISH = "Publish Activities"
LESSONS = ("reading", "quiz")

PACKAGE_ARCHIVED = Message(
    "package_retired", "The knowledge package “{title}”, its skill or its course is archived."
)
_ARCHIVED = (
    select(KnowledgePackage.id)
    .join_from(KnowledgePackage, Skill)
    .join(Course, Course.id == KnowledgePackage.course_id)
    .where(KnowledgePackage.retired | Skill.retired | Course.retired)
    .correlate(None)
)
# Such a run leaves the queue but stays open, so that restoring its package loses no edit.
IS_ARCHIVED = Production.knowledge_package_id.in_(_ARCHIVED)


def produce(db: Db, actor: Actor, package_id: str) -> str:
    """Draft lessons from the package's current version. Returns the workflow's id.

    A run that failed after it was sent back is resumed, unless the package has changed since.
    """
    package = need_part(db, actor, KnowledgePackage, package_id, "knowledge package")
    require_in_use(db, package)
    failed = interrupted_run(db, WORKFLOW, package_id)
    if failed and (failed.stage, failed.base_version) == (Stage.DRAFTING, package.current_version):
        workflows.resume(db, actor, failed.id)
        return failed.id
    workflows.cancel_if_failed(db, actor, WORKFLOW, package_id)
    if workflow_id := open_run(db, package, "manual"):
        has_templates = has_generator(db) and db.settings.of(ProductionSettings).templates_per_topic
        types = (*LESSONS, "practice") if has_templates else LESSONS
        plan(db, actor, workflow_id, package, package.current_version, types=types)
        if failed:
            carry_over(db, failed, need_production(db, workflow_id))
        return workflow_id
    raise already_open(db, package_id)


def already_open(db: Db, exclusive_key: str) -> Conflict:
    other = workflows.find_unfinished(db, WORKFLOW, exclusive_key)
    return Conflict(
        Message("run_open", "This package already has a run that is being drafted or reviewed."),
        {"workflow_id": other and other.id},
        code="run_open",
    )


def has_open_run(db: Db, package_id: str) -> bool:
    """A failed run counts too, if it has been before a reviewer and so may hold their work."""
    run = workflows.find_unfinished(db, WORKFLOW, package_id)
    return bool(run and (run.status != Status.FAILED or need_production(db, run.id).revision))


def has_generator(db: Db) -> bool:
    return db.settings.of(LlmSettings).endpoint(ModelRole.GENERATOR) is not None


def require_generator(db: Db) -> None:
    if not has_generator(db):
        problem = Message("no_generator", "This needs a language model, and none is configured.")
        raise Conflict(problem, code="no_model")


def require_in_use(db: Db, package: KnowledgePackage) -> None:
    if db.scalar(_ARCHIVED.where(KnowledgePackage.id == package.id)):
        raise Conflict(PACKAGE_ARCHIVED.format(title=package.title), code="retired")


def open_run(
    db: Db, package: KnowledgePackage, trigger_type: str, exclusive_key: str | None = None
) -> str | None:
    """Start a workflow, or return None if one is open. Call `plan` in the same transaction."""
    return workflows.start(
        db,
        WORKFLOW,
        trigger_type,
        package.id,
        course_id=package.course_id,
        exclusive_key=exclusive_key or package.id,
    )


def plan(
    db: Db,
    actor: Actor,
    workflow_id: str,
    package: KnowledgePackage,
    version_number: int,
    weak_activity_ids: Sequence[str] | None = None,
    *,
    types: Sequence[str] = LESSONS,
    is_addition: bool = False,
) -> None:
    """Record the run and its version, with a blank draft of each type for each mini-concept."""
    production = Production(
        id=workflow_id,
        course_id=package.course_id,
        knowledge_package_id=package.id,
        version_number=version_number,
        base_version=package.current_version,
        is_addition=is_addition,
        skill_id=package.skill_id,
        weak_activity_ids=weak_activity_ids,
        requested_by=actor.id,
        last_round=db.settings.of(ProductionSettings).max_draft_rounds,
    )
    db.add(production)
    concepts: list[dict[str, Any]] = []
    minis: list[dict[str, Any]] = []
    for concept in _source(db, production).outline:
        concepts.append({"id": (concept_id := new_id("con")), "title": concept.title})
        for topic in concept.mini_concepts:
            where = {"concept_id": concept_id, "position": len(minis)}
            minis.append({"id": new_id("mc"), "title": topic.title, **where})
    pairs = [(mini, type) for mini in minis for type in types]
    drafts = [
        {"id": new_id("act"), "mini_concept_id": mini["id"], "title": mini["title"]}
        | {"position": index, "type": type}
        for index, (mini, type) in enumerate(pairs)
    ]
    db.insert_many(OutlineConcept, concepts, workflow_id=workflow_id)
    db.insert_many(OutlineMiniConcept, minis)
    db.insert_many(DraftActivity, drafts, workflow_id=workflow_id, to_mend=[])


def close(db: Db, production: Production, stage: Stage) -> None:
    """End a run without publishing. A version that it proposed gets the same status."""
    production.stage, production.closed_at = stage.value, now()
    decide_proposal(db, production.knowledge_package_id, production.version_number, stage.value)


def on_cancel(db: Db, workflow_id: str) -> None:
    production = need_production(db, workflow_id)
    if not production.closed_at:
        close(db, production, Stage.CANCELLED)


def need_production(db: Db, workflow_id: str) -> Production:
    return db.need(Production, workflow_id, "production run")


def lock_production(db: Db, workflow_id: str) -> Production:
    """If two people decide at once, the second waits here and then sees what the first did."""
    db.need(Workflow, workflow_id, "workflow", lock=True)
    return need_production(db, workflow_id)


def published_since(db: Db, since: datetime) -> Sequence[Production]:
    published = select(Production).filter_by(stage=Stage.PUBLISHED.value, is_addition=False)
    return db.scalars(published.where(Production.published_at > since)).all()


def last_proposal(db: Db, package_id: str) -> Production | None:
    """Return the package's latest run among those that a sweep started."""
    runs = select(Production).filter_by(knowledge_package_id=package_id)
    proposals = runs.where(Production.weak_activity_ids.is_not(None))
    return db.scalar(proposals.order_by(Production.id.desc()).limit(1))


def package_of(db: Db, production: Production) -> KnowledgePackage:
    return db.need(KnowledgePackage, production.knowledge_package_id, "knowledge package")


def drafts_of(db: Db, workflow_id: str, *conditions: Any) -> list[DraftActivity]:
    rows = select(DraftActivity).filter_by(workflow_id=workflow_id).where(*conditions)
    return list(db.scalars(rows.order_by(DraftActivity.position)))


def briefs_of(db: Db, production: Production) -> dict[str, Brief]:
    """Return the brief for each of the run's mini-concepts, by id."""
    version = need_version(db, production.knowledge_package_id, production.version_number)
    content, skill_id = _source(db, production), production.skill_id
    locale, topics = db.need(Course, production.course_id, "course").locale, content.topics
    positions = select(OutlineMiniConcept.id, OutlineMiniConcept.position).join(OutlineConcept)
    return {
        id: Brief(content, topics[index], skill_id, locale, version.evolution_reason or "")
        for id, index in db.execute(positions.where(OutlineConcept.workflow_id == production.id))
    }


def content_of(row: DraftActivity) -> Draft:
    type = cast(DraftType, row.type)
    return Draft(type, row.title, row.body, tuple(row.questions), row.model, tuple(row.broken))


def _source(db: Db, production: Production) -> PackageContent:
    """What the run is drafted from. An addition takes the whole package as one topic."""
    version = need_version(db, production.knowledge_package_id, production.version_number)
    content = PackageContent.read(version.content)
    return replace(content, concepts=()) if production.is_addition else content
