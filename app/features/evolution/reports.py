"""What the sweeps found, for the staff of each course."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Row, Select, inspect, select

from app.base.identity.actor import Actor
from app.base.workflows.models import Workflow
from app.core.errors import NotFound
from app.core.paging import Page, matching, paginate
from app.core.runtime import Db
from app.core.tables import TenantRow
from app.courses.classes.access import course_ids_of, need_course
from app.courses.curriculum.models import Activity, Course, CoursePart, KnowledgePackage, Skill
from app.courses.materials.models import SplitActivity
from app.features.content.models import Production, Trial
from app.features.evolution.models import ContentAnalytics, Finding, RevisionEffect, Shortage

Query = Mapping[str, Any]
OF_PACKAGE = KnowledgePackage.title, KnowledgePackage.course_id


def list_analytics(db: Db, actor: Actor, query: Query) -> Page[Row[Any]]:
    """Each activity that had learners in the latest sweep's window."""
    about = Activity.title, Activity.type, Activity.status, Activity.course_id
    rows = (
        select(*_columns(ContentAnalytics), *about, Activity.knowledge_package_id)
        .add_columns(SplitActivity.half)
        .join_from(ContentAnalytics, Activity)
        .outerjoin_from(Activity, SplitActivity)
        .where(*_in_visible_courses(db, actor, Activity, query))
        .where(*matching(Activity, query, "knowledge_package_id"))
        .where(*matching(ContentAnalytics, query, "verdict", "activity_id"))
    )
    return paginate(db, rows, ContentAnalytics.activity_id, query)


def list_findings(db: Db, actor: Actor, query: Query) -> Page[Row[Any]]:
    """The history of evolution, newest first. `stage` is how far a proposal's production got."""
    rows = (
        select(*_columns(Finding), *OF_PACKAGE, Production.stage)
        .add_columns(Trial.status.label("trial_status"))
        .join_from(Finding, KnowledgePackage)
        .outerjoin(Production, Production.id == Finding.production_id)
        .outerjoin(Trial, Trial.id == Production.id)
        .where(*_in_visible_courses(db, actor, KnowledgePackage, query))
        .where(*matching(Finding, query, "knowledge_package_id", "sweep_id", "result"))
    )
    return paginate(db, rows, Finding.id, query, newest_first=True)


def list_shortages(db: Db, actor: Actor, query: Query) -> Page[Row[Any]]:
    """The skills that lacked material at the latest sweep. `stage` is how far its drafts are."""
    rows = (
        select(*_columns(Shortage), Skill.name.label("skill_name"), Skill.course_id)
        .add_columns(Course.title.label("course_title"), Production.stage, Workflow.status)
        .join_from(Shortage, Skill)
        .join(Course, Course.id == Skill.course_id)
        .outerjoin(Production, Production.id == Shortage.production_id)
        .outerjoin(Workflow, Workflow.id == Production.id)
        .where(*_in_visible_courses(db, actor, Skill, query))
        .where(*matching(Shortage, query, "result", "production_id"))
    )
    return paginate(db, rows, Shortage.skill_id, query)


def list_revision_effects(db: Db, actor: Actor, query: Query) -> Page[Row[Any]]:
    """Before and after, newest first, as of the last sweep that followed each publication."""
    published = Production.knowledge_package_id, Production.published_at, Production.stage
    rows = (
        select(*_columns(RevisionEffect), *OF_PACKAGE, *published)
        .add_columns(Production.version_number, Production.replaced_version)
        .join_from(RevisionEffect, Production)
        .join_from(Production, KnowledgePackage)
        .where(*_in_visible_courses(db, actor, KnowledgePackage, query))
        .where(*matching(Production, query, "knowledge_package_id"))
    )
    return paginate(db, rows, RevisionEffect.id, query, newest_first=True)


def list_trials(db: Db, actor: Actor, query: Query) -> Page[Row[Any]]:
    rows = _trials(db, actor, query)
    rows = rows.where(*matching(Trial, query, "knowledge_package_id", "status"))
    return paginate(db, rows, Trial.id, query, newest_first=True)


def need_trial(db: Db, actor: Actor, workflow_id: str) -> Row[Any]:
    if found := db.execute(_trials(db, actor, {}).where(Trial.id == workflow_id)).first():
        return found
    raise NotFound("trial", workflow_id)


def _trials(db: Db, actor: Actor, query: Query) -> Select[*tuple[Any, ...]]:
    about = KnowledgePackage.title, Production.version_number, Production.stage
    return (
        select(*_columns(Trial), *about)
        .join_from(Trial, Production)
        .join_from(Production, KnowledgePackage)
        .where(*_in_visible_courses(db, actor, KnowledgePackage, query))
    )


def _columns(model: type[TenantRow]) -> list[Any]:
    return [getattr(model, column.key) for column in inspect(model).columns]


def _in_visible_courses(db: Db, actor: Actor, part: type[CoursePart], query: Query) -> list[Any]:
    if query.get("course_id"):
        need_course(db, actor, query["course_id"])
    return [part.course_id.in_(course_ids_of(actor)), *matching(part, query, "course_id")]
