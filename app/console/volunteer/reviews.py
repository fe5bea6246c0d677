"""The review queue, and deciding on one run's drafts."""

from flask import Response, render_template, request, url_for
from flask_babel import gettext

from app.base.identity.actor import REVIEWERS, STAFF
from app.base.identity.directory import users_by_id
from app.base.web.api import Call
from app.console.inputs import asked_for, typed
from app.console.pages import Area, go
from app.console.volunteer.comparison import compare
from app.console.volunteer.in_place import with_findings
from app.core.errors import Invalid
from app.core.fields import load
from app.features.content import decisions, reviews, schemas
from app.features.content.hints import Hints
from app.features.content.production import has_generator
from app.features.evolution.reports import list_shortages
from engines.grading import build_question
from engines.messages import Message
from engines.quality_gate import GateLimits

area = Area("reviews")


@area.page("GET /reviews", REVIEWERS)
def index(call: Call) -> str:
    query = asked_for(schemas.ReviewQuery)
    page = reviews.list_reviews(call.db, call.actor, query)
    return render_template("console/volunteer/queue.html", page=page)


@area.page("GET /reviews/<workflow_id>", REVIEWERS)
def show(call: Call, workflow_id: str) -> str:
    details = reviews.read_drafts(call.db, call.actor, workflow_id)
    return render_template(
        "console/volunteer/review.html",
        details=details,
        run=details.run,
        comparison=compare(details),
        hints=Hints.from_package(details.version.content),
        deciders=users_by_id(call.db, {decision.decided_by for decision in details.decisions}),
        limits=call.db.settings.of(GateLimits),
        short_skills=list_shortages(call.db, call.actor, {"production_id": workflow_id}).items,
        can_send_back=has_generator(call.db) and not details.run.is_archived,
        build_question=build_question,
        with_findings=with_findings,
    )


@area.page("POST /reviews/<workflow_id>/approve", REVIEWERS, form=show)
def approve(call: Call, workflow_id: str) -> Response:
    given = load(schemas.ApprovalSchema(), typed("revision", "override_reason", "trial"))
    decisions.approve(call.db, call.actor, workflow_id, **given)
    return _back(workflow_id, gettext("Approved. Thank you."))


@area.page("POST /reviews/<workflow_id>/reject", REVIEWERS, form=show)
def reject(call: Call, workflow_id: str) -> Response:
    given = load(schemas.RejectionSchema(), typed("revision", "reason"))
    if "again" not in request.form:
        decisions.reject(call.db, call.actor, workflow_id, **given)
        return _back(workflow_id, gettext("Rejected. Nothing was published."))
    if not (draft_ids := request.form.getlist("draft_ids")):
        raise Invalid(Message("no_draft_ticked", "Tick the drafts that should be written again."))
    asked = {"feedback": given["reason"], "draft_ids": draft_ids}
    decisions.reject(call.db, call.actor, workflow_id, **given, **asked)
    return _back(workflow_id, gettext("Sent back with your note."))


@area.page("POST /reviews/<workflow_id>/rollback", STAFF, form=show)
def roll_back(call: Call, workflow_id: str) -> Response:
    decisions.roll_back(call.db, call.actor, workflow_id)
    if reviews.read_drafts(call.db, call.actor, workflow_id).replaces:
        return _back(workflow_id, gettext("Students have the earlier lessons again."))
    return _back(workflow_id, gettext("Withdrawn. Students no longer get this material."))


def _back(workflow_id: str, message: str) -> Response:
    return go(url_for(".show", workflow_id=workflow_id), message)
