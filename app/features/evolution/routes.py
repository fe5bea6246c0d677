from typing import Any

from app.base.identity.actor import ADMINS, STAFF, STUDENTS
from app.base.web.api import Api, Call
from app.base.workflows.schemas import StartedSchema
from app.core.paging import Page, page_of
from app.features.evolution import reports, schemas, sweeps, telemetry

api = Api("evolution")


@api.operation(
    "POST /telemetry",
    (*STUDENTS, *ADMINS),
    body=schemas.TelemetrySchema,
    reply=schemas.TelemetryReceiptSchema,
    status=202,
)
def record_events(call: Call) -> telemetry.EventCounts:
    """Report that learners started, finished or left activities, or asked for hints."""
    return telemetry.record_events(call.db, call.actor, call.body["events"])


@api.operation(
    "POST /evolution/runs", ADMINS, body=schemas.SweepSchema, reply=StartedSchema, status=202
)
def start_sweep(call: Call) -> dict[str, str]:
    """Sweep the telemetry for weak activities now, without waiting for the daily run."""
    return {"workflow_id": sweeps.start_sweep(call.db, call.actor, **call.body)}


@api.operation(
    "GET /content-analytics",
    STAFF,
    query=schemas.AnalyticsQuery,
    reply=page_of(schemas.ContentAnalyticsSchema),
)
def list_analytics(call: Call) -> Page[Any]:
    """Each activity's figures and verdict, as of the latest sweep."""
    return reports.list_analytics(call.db, call.actor, call.query)


@api.operation(
    "GET /evolution/findings",
    STAFF,
    query=schemas.FindingQuery,
    reply=page_of(schemas.FindingSchema),
)
def list_findings(call: Call) -> Page[Any]:
    """The packages that sweeps found weak, and what was done about each, newest first."""
    return reports.list_findings(call.db, call.actor, call.query)


@api.operation(
    "GET /evolution/effects",
    STAFF,
    query=schemas.EffectQuery,
    reply=page_of(schemas.RevisionEffectSchema),
)
def list_revision_effects(call: Call) -> Page[Any]:
    """Each published revision's dropout against that of the one before, with an interval."""
    return reports.list_revision_effects(call.db, call.actor, call.query)
