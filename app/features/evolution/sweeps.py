"""Starting a sweep: when an admin asks, once a day, or when enough new telemetry has come."""

from datetime import datetime, timedelta

from sqlalchemy import func, select

from app.base.identity.actor import Actor
from app.base.identity.directory import list_organizations, lock_organization
from app.base.llm.quota import read_quota
from app.base.workflows import service as workflows
from app.base.workflows.states import Status
from app.core.clock import now
from app.core.errors import Conflict
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime
from app.features.evolution.models import TelemetryEvent
from app.features.evolution.settings import EvolutionSettings
from app.pipeline.monitoring.lookup import last_started_at
from engines.messages import Message

WORKFLOW = "content_evolution"
ONE_AT_A_TIME = "sweep"


def start_sweep(db: Db, actor: Actor, time_window_days: int | None = None) -> str:
    """Start a sweep and return its id, or that of an equal sweep which is already running."""
    days = time_window_days or db.settings.of(EvolutionSettings).sweep_window_days
    if workflow_id := _start(db, actor, "manual", days):
        return workflow_id
    other = workflows.find_unfinished(db, WORKFLOW, ONE_AT_A_TIME)
    if other and other.input_data == {"time_window_days": days}:
        return other.id
    problem = Message("sweep_under_way", "Another sweep is under way.")
    raise Conflict(problem, {"workflow_id": other and other.id})


def start_due_sweeps(runtime: Runtime) -> None:
    days = runtime.settings.of(EvolutionSettings).sweep_window_days
    with runtime.reading(EVERY_ORGANIZATION) as db:
        organizations = {each.id: each.created_at for each in list_organizations(db)}
    for id, created_at in organizations.items():
        with runtime.reading(id) as db:
            if not _due_trigger(db, created_at):
                continue
        with runtime.writing(id) as db:
            # Check again under a lock, since another scheduler may have run a sweep meanwhile.
            lock_organization(db)
            if trigger_type := _due_trigger(db, created_at):
                _start(db, Actor.operator(id), trigger_type, days)


def _start(db: Db, actor: Actor, trigger_type: str, days: int) -> str | None:
    workflows.cancel_if_failed(db, actor, WORKFLOW, ONE_AT_A_TIME)
    if trigger_type == "schedule" and read_quota(db).is_used_up:
        # A sweep that still waits for the limit must not stop the daily figures. The new one
        # finds the same weak packages again.
        workflows.cancel_if(db, actor, WORKFLOW, ONE_AT_A_TIME, Status.WAITING_QUOTA)
    window = {"time_window_days": days}
    return workflows.start(db, WORKFLOW, trigger_type, exclusive_key=ONE_AT_A_TIME, input=window)


def _due_trigger(db: Db, created_at: datetime) -> str | None:
    settings = db.settings.of(EvolutionSettings)
    last = last_started_at(db, WORKFLOW) or created_at
    if now() - last >= timedelta(hours=settings.sweep_every_hours):
        return "schedule"
    new = select(TelemetryEvent.id).where(TelemetryEvent.created_at > last)
    enough = select(func.count()).select_from(new.limit(settings.sweep_after_events).subquery())
    return "telemetry" if db.scalar(enough) == settings.sweep_after_events else None
