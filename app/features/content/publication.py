"""Putting approved drafts into the course, and taking them out again. Each is one transaction."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import select

from app.base.identity.actor import Actor, Role
from app.base.webhooks.outbox import emit
from app.base.workflows.definition import Outcome, Run
from app.base.workflows.errors import PermanentError
from app.core.clock import now
from app.core.errors import Conflict
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.curriculum.editing import editing
from app.courses.curriculum.models import Activity, KnowledgePackage
from app.courses.materials import publishing
from app.courses.materials.activities import save_activities
from app.courses.materials.packages import ACCEPTED, make_current
from app.courses.syllabus import syllabus_of
from app.features.authoring.saving import save_quizzes
from app.features.content.additions import practice_questions, run_that_replaced, withdraw_practice
from app.features.content.models import (
    STAGE_WORDS,
    Action,
    Decision,
    DraftActivity,
    Production,
    Stage,
)
from app.features.content.production import drafts_of, need_production, package_of
from engines.messages import Message

KEPT = ~DraftActivity.discarded
NOT_PUBLISHED = Message(
    "run_not_published", "Only a published run can be rolled back; this one is {stage}."
)


def publish(db: Db, run: Run) -> Outcome:
    production = need_production(db, run.id)
    approver, drafts = _approver(db, production), drafts_of(db, run.id, KEPT)
    with editing(db, production.course_id):
        package, replaced = package_of(db, production), [a.id for a in replaced_by(db, production)]
        quizzes = [_quiz(draft, production, package) for draft in drafts if draft.type == "quiz"]
        bank = _following_package(practice_questions(drafts), production, package)
        save_quizzes(db, approver, package.course_id, quizzes, bank)
        drafts = [draft for draft in drafts if draft.type != "practice"]
        save_activities(db, package.course_id, [_activity(draft, package) for draft in drafts])
        _set_status(db, production, replaced, "retired")
        production.replaced_version = package.current_version
        production.replaced_activity_ids = replaced
        publishing.decide_proposal(db, package.id, production.version_number, ACCEPTED)
        # A teacher who changed the package during the review does not lose that change.
        if package.current_version <= production.base_version and not production.is_addition:
            make_current(db, package, production.version_number)
        _mark_published(db, production)
    published = {
        "workflow_id": run.id,
        "course_id": package.course_id,
        "knowledge_package_id": package.id,
        "version": production.version_number,
        "activities": [draft.id for draft in drafts],
        "retired_activities": replaced,
        "questions": [form["id"] for form in bank],
    }
    emit(db, "content.published", [published])
    summary = f"Published {len(drafts)} activities and retired {len(replaced)}."
    if bank:
        summary += f" Added {len(bank)} questions to the bank."
    return Outcome(summary, output={"status": "published", **published})


def replaced_by(db: Db, production: Production) -> Sequence[Activity]:
    """The package's live activities of the types drafted, and any that prompted the revision."""
    if production.closed_at or production.is_addition:
        return publishing.activities_with_ids(db, production.replaced_activity_ids or ())
    types = {draft.type for draft in drafts_of(db, production.id, KEPT)}
    weak = production.weak_activity_ids or ()
    return [
        each
        for each in publishing.active_activities_of(db, production.knowledge_package_id)
        if each.type in types or (each.type == "video" and each.id in weak)
    ]


def roll_back(db: Db, actor: Actor, production: Production) -> None:
    if production.stage != Stage.PUBLISHED:
        raise Conflict(NOT_PUBLISHED.format(stage=STAGE_WORDS[production.stage]))
    with editing(db, production.course_id):
        _require_latest(db, production)
        drafts, package = drafts_of(db, production.id, KEPT), package_of(db, production)
        _set_status(db, production, [draft.id for draft in drafts], "retired")
        _set_status(db, production, production.replaced_activity_ids or (), "active")
        # Retire these even if a teacher has set them, since a rollback may be for a wrong key.
        quizzes = [{"id": each.quiz_id, "retired": True} for each in drafts if each.type == "quiz"]
        save_quizzes(db, actor, package.course_id, quizzes)
        withdraw_practice(db, package.course_id, drafts)
        before = production.replaced_version
        if before and before < package.current_version == production.version_number:
            publishing.roll_back_version(db, package, before)
        production.stage, production.closed_at = Stage.ROLLED_BACK.value, now()


def _mark_published(db: Db, production: Production) -> None:
    """Publications are ordered by their times, which must rise even if the clock steps back."""
    at, before = now(), _latest_publication(db, production)
    if before and before.published_at:
        at = max(at, before.published_at + timedelta(microseconds=1))
    production.stage = Stage.PUBLISHED.value
    production.published_at = production.closed_at = at


def _latest_publication(db: Db, production: Production) -> Production | None:
    published = select(Production).filter_by(
        knowledge_package_id=production.knowledge_package_id, stage=Stage.PUBLISHED.value
    )
    published = published.where(~Production.is_addition)
    return db.scalar(published.order_by(Production.published_at.desc()).limit(1))


def _require_latest(db: Db, production: Production) -> None:
    """An addition can be rolled back at any time, unless a later run has replaced its lesson."""
    latest = (run_that_replaced if production.is_addition else _latest_publication)(db, production)
    if latest and latest.id != production.id:
        message = Message(
            "later_run_published",
            "A later run of this package is published. Roll that one back first.",
        )
        raise Conflict(message, {"workflow_id": latest.id})


def _approver(db: Db, production: Production) -> Actor:
    """Find who approved this revision. Nothing is published without a stored approval."""
    approval = select(Decision.decided_by).filter_by(
        workflow_id=production.id, revision=production.revision, action=Action.APPROVE.value
    )
    if user_id := db.scalar(approval):
        return Actor(db.organization_id, user_id, Role.VOLUNTEER)
    raise PermanentError("Nobody has approved this revision of the drafts.")


def _quiz(
    draft: DraftActivity, production: Production, package: KnowledgePackage
) -> dict[str, Any]:
    questions = _following_package(draft.questions, production, package)
    return {"id": draft.quiz_id, "title": draft.title, "questions": questions}


def _following_package(
    questions: Sequence[dict[str, Any]], production: Production, package: KnowledgePackage
) -> list[dict[str, Any]]:
    """If the package has moved to another skill since the run began, its questions follow it."""
    return [
        form | {"skill_id": package.skill_id}
        if form.get("skill_id") == production.skill_id
        else form
        for form in questions
    ]


def _activity(draft: DraftActivity, package: KnowledgePackage) -> dict[str, Any]:
    content = {"quiz_id": draft.quiz_id} if draft.type == "quiz" else {"body": draft.body}
    return content | {
        "id": draft.id,
        "type": draft.type,
        "title": draft.title,
        "skill_id": package.skill_id,
        "expected_seconds": draft.expected_seconds,
        "knowledge_package_id": package.id,
    }


def _set_status(db: Db, production: Production, activity_ids: Sequence[str], status: str) -> None:
    """A drafted quiz follows its activity, unless a teacher has set it or offers it elsewhere."""
    drafted = db.scalars(select(DraftActivity).where(in_list(DraftActivity.id, activity_ids)))
    quiz_ids = {draft.quiz_id for draft in drafted if draft.type == "quiz"}
    if quiz_ids and status == "retired":
        quiz_ids &= syllabus_of(db, production.course_id).quiz_ids_with_open_keys()
    publishing.set_activity_status(db, production.course_id, activity_ids, status, quiz_ids)
