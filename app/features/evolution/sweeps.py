"""Starting a sweep: when an admin asks, once a day, or when enough new telemetry has come."""

from datetime import datetime, timedelta

from sqlalchemy import func, select

from app.base.identity.actor import Actor
from app.base.identity.directory import list_organizations, lock_organization
from app.base.workflows import service as workflows
from app.base.workflows.models import Workflow
from app.core.clock import latest_believable_time, now
from app.core.errors import Conflict
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime
from app.features.content.production import cancel_if_failed, holder_of
from app.features.evolution.models import TelemetryEvent
from app.features.evolution.settings import EvolutionSettings
from app.pipeline.monitoring.lookup import NOT_BY_SUBMISSION
from engines.messages import Message

WORKFLOW = "content_evolution"
ONE_AT_A_TIME = "sweep"


def start_sweep(db: Db, actor: Actor, time_window_days: int | None = None) -> str:
    """If the same sweep is already under way, its id is returned."""
    days = time_window_days or db.settings.of(EvolutionSettings).sweep_window_days
    if workflow_id := _start(db, actor, "manual", days):
        return workflow_id
    other = holder_of(db, WORKFLOW, ONE_AT_A_TIME)
    if other and other.input_data == {"time_window_days": days}:
        return other.id
    problem = Message("sweep_under_way", "Another sweep is under way.")
    raise Conflict(problem, {"workflow_id": other and other.id})


def start_due_sweeps(runtime: Runtime) -> None:
    days = runtime.settings.of(EvolutionSettings).sweep_window_days
    with runtime.reading(EVERY_ORGANIZATION) as db:
        organizations = {each.id: each.created_at for each in list_organizations(db)}
    for id, founded in organizations.items():
        with runtime.reading(id) as db:
            if not _cause(db, founded):
                continue
        with runtime.writing(id) as db:
            # Asked again under a lock: another beat's sweep may have come and gone meanwhile.
            lock_organization(db)
            if cause := _cause(db, founded):
                _start(db, Actor.operator(id), cause, days)


def _start(db: Db, actor: Actor, trigger_type: str, days: int) -> str | None:
    cancel_if_failed(db, actor, WORKFLOW, ONE_AT_A_TIME)
    window = {"time_window_days": days}
    return workflows.start(db, WORKFLOW, trigger_type, exclusive_key=ONE_AT_A_TIME, input=window)


def _cause(db: Db, founded: datetime) -> str | None:
    settings = db.settings.of(EvolutionSettings)
    sweeps = select(Workflow.created_at).where(
        Workflow.workflow_type == WORKFLOW, NOT_BY_SUBMISSION
    )
    # One that ran while the clock was ahead must not hold back all that follow.
    sweeps = sweeps.where(Workflow.created_at <= latest_believable_time())
    last = db.scalar(sweeps.order_by(Workflow.id.desc()).limit(1)) or founded
    if now() - last >= timedelta(hours=settings.sweep_every_hours):
        return "schedule"
    new = select(TelemetryEvent.id).where(TelemetryEvent.created_at > last)
    enough = select(func.count()).select_from(new.limit(settings.sweep_after_events).subquery())
    return "telemetry" if db.scalar(enough) == settings.sweep_after_events else None
