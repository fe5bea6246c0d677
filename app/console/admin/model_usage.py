"""For an admin: today's calls to language models, and the daily limit on them."""

from flask import Response, render_template, url_for
from flask_babel import gettext

from app.base.identity.actor import ADMINS
from app.base.llm import quota
from app.base.llm.schemas import ModelLimitSchema
from app.base.web.api import Call
from app.base.workflows.states import Status
from app.console.inputs import typed
from app.console.pages import Area, go
from app.core.fields import load
from app.pipeline.monitoring.lookup import count_unfinished

area = Area("workflows_models")


@area.page("GET /admin/model-usage", ADMINS)
def show(call: Call) -> str:
    counts = {status: count for status, count, _ in count_unfinished(call.db, None)}
    return render_template(
        "console/admin/model_usage.html",
        quota=quota.read_quota(call.db),
        waiting=counts.get(Status.WAITING_QUOTA, 0),
    )


@area.page("POST /admin/model-usage", ADMINS, form=show)
def save(call: Call) -> Response:
    given = load(ModelLimitSchema(), {"daily_limit": None, **typed("daily_limit")})
    quota.set_daily_limit(call.db, given["daily_limit"])
    return go(url_for(".show"), gettext("Saved."))
