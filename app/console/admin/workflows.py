"""For an admin: what is waiting or has failed, and each run's steps and log."""

from flask import Response, render_template, url_for
from flask_babel import gettext, ngettext

from app.base.identity.actor import ADMINS
from app.base.web.api import Call
from app.base.workflows import service
from app.base.workflows.states import BACKLOG, UNFINISHED
from app.console.admin import names
from app.console.inputs import asked_for, typed
from app.console.pages import Area, go
from app.console.settings import ConsoleSettings
from app.core.clock import now
from app.core.fields import load
from app.pipeline.monitoring import lookup, reports
from app.pipeline.monitoring.schemas import RequeueSchema, WorkflowQuery
from app.pipeline.monitoring.subjects import subjects_of

area = Area("workflows")


@area.page("GET /admin/workflows", ADMINS)
def index(call: Call) -> str:
    query = asked_for(WorkflowQuery, limit=25)
    rows = lookup.count_unfinished(call.db, query.get("type"))
    page = lookup.list_workflows(call.db, call.actor, query)
    oldest = min((since for status, _, since in rows if status in BACKLOG), default=None)
    return render_template(
        "console/admin/workflows.html",
        page=page,
        subjects=subjects_of(call.db, page.items),
        query=query,
        counts={status: count for status, count, _ in rows},
        backlog=sum(count for status, count, _ in rows if status in BACKLOG),
        oldest_age=oldest and now() - oldest,
        types=names.type_names(),
        flower_url=call.db.settings.of(ConsoleSettings).flower_url,
    )


@area.page("POST /admin/workflows", ADMINS)
def requeue(call: Call) -> Response:
    count = service.resume_all(call.db, call.actor, load(RequeueSchema(), typed("type")))
    message = ngettext("%(num)s workflow requeued.", "%(num)s workflows requeued.", count)
    return go(url_for(".index"), message)


@area.page("GET /admin/workflows/<workflow_id>", ADMINS)
def show(call: Call, workflow_id: str) -> str:
    report = reports.status(call.db, call.actor, workflow_id)
    return render_template(
        "console/admin/workflow.html",
        report=report,
        types=names.type_names(),
        trigger=names.TRIGGERS.get(report.workflow.trigger_type),
        step_name=names.step_name,
        subject=subjects_of(call.db, [report.workflow]).get(workflow_id),
        cancel_warning=service.warning_if_cancelled(report.workflow),
        workflow=report.workflow,
        logs=reports.logs(call.db, call.actor, workflow_id),
        is_working=report.workflow.status in BACKLOG,
        is_unfinished=report.workflow.status in UNFINISHED,
        flower_url=call.db.settings.of(ConsoleSettings).flower_url.rstrip("/"),
    )


@area.page("POST /admin/workflows/<workflow_id>/resume", ADMINS, form=show)
def resume(call: Call, workflow_id: str) -> Response:
    return _resumed(workflow_id, service.resume(call.db, call.actor, workflow_id))


@area.page("POST /admin/workflows/<workflow_id>/cancel", ADMINS, form=show)
def cancel(call: Call, workflow_id: str) -> Response:
    service.cancel(call.db, call.actor, workflow_id)
    return go(url_for(".show", workflow_id=workflow_id), gettext("The workflow is cancelled."))


@area.page("POST /admin/workflows/<workflow_id>/restart", ADMINS, form=show)
def restart(call: Call, workflow_id: str) -> Response:
    return _resumed(workflow_id, service.restart(call.db, call.actor, workflow_id))


def _resumed(workflow_id: str, step: str) -> Response:
    message = gettext("Resumed from “%(step)s”.", step=names.step_name(step))
    return go(url_for(".show", workflow_id=workflow_id), message)
