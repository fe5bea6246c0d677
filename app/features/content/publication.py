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
from app.courses.curriculum.editing import editing
from app.courses.curriculum.models import Activity, KnowledgePackage
from app.courses.materials import publishing
from app.courses.materials.activities import save_activities
from app.courses.materials.halves import Half
from app.features.authoring.saving import save_quizzes
from app.features.content import replacing, trials
from app.features.content.additions import practice_questions, run_that_replaced
from app.features.content.models import (
    STAGE_WORDS,
    Action,
    Decision,
    DraftActivity,
    Production,
    Stage,
    TrialStatus,
)
from app.features.content.production import drafts_of, need_production, package_of
from engines.messages import Message

KEPT = ~DraftActivity.discarded
NOT_PUBLISHED = Message(
    "run_not_published", "Only a published run can be rolled back; this one is {stage}."
)
OVERTAKEN = Message("trial_overtaken", "Newer lessons were published while it ran.")


def publish(db: Db, run: Run) -> Outcome:
    production = need_production(db, run.id)
    approval, drafts = _approval(db, production), drafts_of(db, run.id, KEPT)
    approver = Actor(db.organization_id, approval.decided_by, Role.VOLUNTEER)
    with editing(db, production.course_id):
        _end_overtaken_trial(db, production)
        kinds = kinds_to_try(db, production) if approval.trial else []
        package, replaced = package_of(db, production), [a.id for a in replaced_by(db, production)]
        quizzes = [_quiz(draft, production, package) for draft in drafts if draft.type == "quiz"]
        bank = _following_package(practice_questions(drafts), production, package)
        save_quizzes(db, approver, package.course_id, quizzes, bank)
        drafts = [draft for draft in drafts if draft.type != "practice"]
        save_activities(db, package.course_id, [_activity(draft, package) for draft in drafts])
        if kinds:
            production.replaced_activity_ids = replaced
            trials.start(db, production, replaced, [draft.id for draft in drafts], kinds)
        else:
            replacing.replace_old(db, production, replaced)
        _mark_published(db, production)
    published = {
        "workflow_id": run.id,
        "course_id": package.course_id,
        "knowledge_package_id": package.id,
        "version": production.version_number,
        "activities": [draft.id for draft in drafts],
        "retired_activities": [] if kinds else replaced,
        "questions": [form["id"] for form in bank],
        "trial": bool(kinds),
    }
    emit(db, "content.published", [published])
    summary = f"Published {len(drafts)} activities and retired {len(replaced)}."
    if kinds:
        summary = f"Published {len(drafts)} activities to half of the learners, as a trial."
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


def kinds_to_try(db: Db, production: Production) -> list[str]:
    """What a trial of this run would compare. Only a sweep's revision has one.

    These are the kinds that the sweep found weak or, if the drafts replace none of those, any
    kind that both versions have.
    """
    if not (weak := production.weak_activity_ids):
        return []
    drafted = {trials.kind_of(draft.type) for draft in drafts_of(db, production.id, KEPT)}
    old = replaced_by(db, production)
    shared = drafted & {trials.kind_of(one.type) for one in old}
    return sorted(shared & {trials.kind_of(one.type) for one in old if one.id in weak} or shared)


def roll_back(db: Db, actor: Actor, production: Production) -> None:
    with editing(db, production.course_id):
        # Read it again under the course's lock, since a sweep may just have ended its trial.
        production = need_production(db, production.id)
        if production.stage != Stage.PUBLISHED:
            raise Conflict(NOT_PUBLISHED.format(stage=STAGE_WORDS[production.stage]))
        drafts, package = drafts_of(db, production.id, KEPT), package_of(db, production)
        if trial := db.scalar(trials.RUNNING.filter_by(id=production.id)):
            trials.stop(db, actor, trial, Half.OLD)
        else:
            _require_latest(db, production)
            replacing.withdraw_new(db, production)
            replacing.set_status(db, production, production.replaced_activity_ids or (), "active")
        # Retire these even if a teacher has set them, since a rollback may be for a wrong key.
        quizzes = [{"id": each.quiz_id, "retired": True} for each in drafts if each.type == "quiz"]
        save_quizzes(db, actor, package.course_id, quizzes)
        replacing.retire_questions(db, package.course_id, drafts)
        before = production.replaced_version
        if before and before < package.current_version == production.version_number:
            publishing.roll_back_version(db, package, before)


def _end_overtaken_trial(db: Db, production: Production) -> None:
    trial = trials.running_trial(db, production.knowledge_package_id)
    if trial and any(one.id in trial.activity_ids for one in replaced_by(db, production)):
        trials.end(db, trial, TrialStatus.INTERRUPTED, Half.OLD, OVERTAKEN)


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


def _approval(db: Db, production: Production) -> Decision:
    """Nothing is published without a stored approval of this revision."""
    approvals = select(Decision).filter_by(
        workflow_id=production.id, revision=production.revision, action=Action.APPROVE.value
    )
    if approval := db.scalar(approvals):
        return approval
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
