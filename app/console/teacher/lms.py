"""The LMS courses that a class follows: their rosters, and students who may be listed twice."""

from flask import Response, render_template, request, url_for
from flask_babel import gettext

from app.base.identity.actor import STAFF
from app.base.web.api import Call, runtime
from app.console.pages import Area, go
from app.courses.classes.access import need_class
from app.features.lti import contexts, matching, rosters

area = Area("classes_lms")

CONTEXT = "/classes/<class_id>/lms/<context_id>"
# A field's name is this and a person's subject.
PERSON = "person/"
# No id holds a slash.
NEW_STUDENT = "/new"


@area.page("GET /classes/<class_id>/lms", STAFF)
def show(call: Call, class_id: str) -> str:
    db, actor = call.db, call.actor
    room = need_class(db, actor, class_id)
    linked = contexts.list_contexts(db, actor, {"class_id": class_id}).items
    return render_template(
        "console/teacher/lms.html",
        room=room,
        linked=[(one, matching.open_matches(db, actor, one.id)) for one in linked],
        PERSON=PERSON,
        NEW_STUDENT=NEW_STUDENT,
    )


@area.page(f"POST {CONTEXT}/roster", STAFF)
def read_roster(call: Call, class_id: str, context_id: str) -> Response:
    rosters.read_roster(runtime(), call.actor, context_id)
    return go(url_for(".show", class_id=class_id), gettext("The class is up to date."))


@area.page(f"POST {CONTEXT}/matches", STAFF)
def decide(call: Call, class_id: str, context_id: str) -> Response:
    choices = {
        name.removeprefix(PERSON): None if id == NEW_STUDENT else id
        for name, id in request.form.items()
        if name.startswith(PERSON) and id
    }
    matching.decide(call.db, call.actor, context_id, choices)
    return go(url_for(".show", class_id=class_id), gettext("Saved."))


@area.page(f"POST {CONTEXT}/unlink", STAFF)
def unlink(call: Call, class_id: str, context_id: str) -> Response:
    contexts.unlink(call.db, call.actor, context_id)
    return go(url_for(".show", class_id=class_id), gettext("The LMS course is unlinked."))
