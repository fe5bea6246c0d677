"""Waiting for a reviewer. The wait is stored in the database and occupies no worker."""

from datetime import datetime, timedelta

from sqlalchemy import or_, select

from app.base.identity.actor import Actor
from app.base.webhooks.outbox import emit
from app.base.workflows.definition import Outcome, Run, Then
from app.core.clock import now
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime
from app.core.sql import constant
from app.features.content.decisions import carry_out
from app.features.content.models import Action, Decision, Production, Stage
from app.features.content.production import IS_ARCHIVED, lock_production, need_production
from app.features.content.settings import ProductionSettings

# Every decision but an edit ends the wait.
DECISIVE = select(Decision).where(Decision.action.not_in([Action.EDIT, Action.EDIT_PACKAGE]))


def ask_for_review(db: Db, run: Run) -> Outcome:
    production = need_production(db, run.id)
    production.stage, production.waiting_since = Stage.WAITING.value, now()
    production.revision += 1
    _emit_review_request(db, production, reminder=False)
    return Outcome("Waiting for a person to review the drafts.", then=Then.WAIT)


def poll(runtime: Runtime) -> None:
    """Carry out any stored decision whose run still waits, and send the reminders that are due.

    When there is neither, this is one query, however many runs wait.
    """
    hours = runtime.settings.of(ProductionSettings).review_reminder_hours
    overdue = now() - timedelta(hours=hours)
    decided = DECISIVE.where(
        Decision.workflow_id == Production.id, Decision.revision == Production.revision
    )
    due = select(Production.organization_id, Production.id).where(
        Production.stage == constant(Stage.WAITING),
        or_((Production.announced_at < overdue) & ~IS_ARCHIVED, decided.exists()),
    )
    with runtime.reading(EVERY_ORGANIZATION) as db:
        found = db.execute(due).all()
    for organization_id, workflow_id in found:
        with runtime.writing(organization_id) as db:
            _decide_or_remind(db, workflow_id, overdue)


def _decide_or_remind(db: Db, workflow_id: str, overdue: datetime) -> None:
    production = lock_production(db, workflow_id)
    if production.stage != Stage.WAITING:
        return
    decided = DECISIVE.filter_by(workflow_id=workflow_id, revision=production.revision)
    if decision := db.scalar(decided):
        carry_out(db, Actor.operator(db.organization_id), production, decision)
    elif production.announced_at and production.announced_at < overdue:
        _emit_review_request(db, production, reminder=True)


def _emit_review_request(db: Db, production: Production, *, reminder: bool) -> None:
    production.announced_at = now()
    payload = {
        "workflow_id": production.id,
        "course_id": production.course_id,
        "knowledge_package_id": production.knowledge_package_id,
        "revision": production.revision,
        "reminder": reminder,
    }
    emit(db, "review.requested", [payload])
