"""For an admin: where learners give up, what evolution did about it, and whether that helped."""

from flask import Response, render_template, url_for
from flask_babel import gettext

from app.base.identity.actor import ADMINS
from app.base.web.api import Call
from app.base.workflows.states import BACKLOG
from app.console.inputs import asked_for
from app.console.pages import Area, go
from app.features.evolution import reports, schemas, sweeps
from app.pipeline.monitoring.lookup import list_workflows

area = Area("health")


@area.page("GET /admin/content", ADMINS)
def index(call: Call) -> str:
    query = asked_for(schemas.AnalyticsQuery, limit=500)
    latest = list_workflows(call.db, call.actor, {"type": sweeps.WORKFLOW, "limit": 1}).items
    return render_template(
        "console/admin/health.html",
        page=reports.list_analytics(call.db, call.actor, query),
        sweep=latest[0] if latest else None,
        is_sweeping=bool(latest) and latest[0].status in BACKLOG,
    )


@area.page("POST /admin/content", ADMINS, form=index)
def sweep(call: Call) -> Response:
    sweeps.start_sweep(call.db, call.actor)
    return go(url_for(".index"), gettext("The check has started."))


@area.page("GET /admin/content/evolution", ADMINS)
def evolution(call: Call) -> str:
    query = asked_for(schemas.FindingQuery)
    page = reports.list_findings(call.db, call.actor, query)
    return render_template("console/admin/evolution.html", page=page)


@area.page("GET /admin/content/shortages", ADMINS)
def shortages(call: Call) -> str:
    page = reports.list_shortages(call.db, call.actor, asked_for(schemas.ShortageQuery))
    return render_template("console/admin/shortages.html", page=page)


@area.page("GET /admin/content/effects", ADMINS)
def effects(call: Call) -> str:
    page = reports.list_trials(call.db, call.actor, asked_for(schemas.TrialQuery))
    return render_template("console/admin/effects.html", page=page)


@area.page("GET /admin/content/before-and-after", ADMINS)
def before_and_after(call: Call) -> str:
    page = reports.list_revision_effects(call.db, call.actor, asked_for(schemas.PackageFilter))
    return render_template("console/admin/before_and_after.html", page=page)
