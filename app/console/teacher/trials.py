"""One revision's trial, and stopping it."""

from flask import Response, render_template, url_for
from flask_babel import gettext

from app.base.identity.actor import STAFF
from app.base.web.api import Call
from app.console.inputs import typed
from app.console.pages import Area, go
from app.core.fields import load
from app.courses.classes.access import need_course
from app.features.evolution.judging import stop_trial
from app.features.evolution.reports import need_trial
from app.features.evolution.schemas import StopTrialSchema

area = Area("trials")


@area.page("GET /trials/<workflow_id>", STAFF)
def show(call: Call, workflow_id: str) -> str:
    trial = need_trial(call.db, call.actor, workflow_id)
    course = need_course(call.db, call.actor, trial.course_id)
    return render_template("console/teacher/trial.html", trial=trial, course=course)


@area.page("POST /trials/<workflow_id>/stop", STAFF, form=show)
def stop(call: Call, workflow_id: str) -> Response:
    stop_trial(call.db, call.actor, workflow_id, **load(StopTrialSchema(), typed("keep")))
    return go(url_for(".show", workflow_id=workflow_id), gettext("The trial is stopped."))
