from typing import Any

from app.base.identity.actor import ADMINS, STAFF, STUDENTS
from app.base.web.api import Api, Call
from app.base.workflows.schemas import StartedSchema
from app.core.paging import Page, page_of
from app.features.evolution import judging, reports, schemas, sweeps, telemetry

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
    "GET /evolution/shortages",
    STAFF,
    query=schemas.ShortageQuery,
    reply=page_of(schemas.ShortageSchema),
)
def list_shortages(call: Call) -> Page[Any]:
    """The skills where practice ran out of questions or learners were stuck, at the last sweep."""
    return reports.list_shortages(call.db, call.actor, call.query)


@api.operation(
    "GET /evolution/effects",
    STAFF,
    query=schemas.PackageFilter,
    reply=page_of(schemas.RevisionEffectSchema),
)
def list_revision_effects(call: Call) -> Page[Any]:
    """The dropout before and after each revision that had no trial. This is no verdict."""
    return reports.list_revision_effects(call.db, call.actor, call.query)


@api.operation(
    "GET /evolution/trials", STAFF, query=schemas.TrialQuery, reply=page_of(schemas.TrialSchema)
)
def list_trials(call: Call) -> Page[Any]:
    """The trials of revisions, newest first, with their figures as of the latest sweep."""
    return reports.list_trials(call.db, call.actor, call.query)


@api.operation("GET /evolution/trials/<workflow_id>", STAFF, reply=schemas.TrialSchema)
def get_trial(call: Call, workflow_id: str) -> Any:
    """Read the trial of a production run."""
    return reports.need_trial(call.db, call.actor, workflow_id)


@api.operation(
    "POST /evolution/trials/<workflow_id>/stop",
    STAFF,
    body=schemas.StopTrialSchema,
    reply=schemas.TrialSchema,
)
def stop_trial(call: Call, workflow_id: str) -> Any:
    """End a running trial with no verdict, and give one version to all learners."""
    judging.stop_trial(call.db, call.actor, workflow_id, **call.body)
    return reports.need_trial(call.db, call.actor, workflow_id)
