"""The list of classes, and a class's own settings."""

from flask import Response, render_template, url_for
from flask_babel import gettext

from app.classes import service
from app.classes.access import need_class
from app.classes.schemas import ClassSchema
from app.console.inputs import asked_for, ticked, typed
from app.console.pages import Area, go
from app.console.teacher.lists import choices
from app.core.clock import new_id
from app.core.fields import load
from app.curriculum.service import list_courses
from app.identity.actor import STAFF
from app.web.api import Call

area = Area("classes")
area.add_app_template_filter(choices)


@area.page("GET /classes", STAFF)
def index(call: Call) -> str:
    courses = list_courses(call.db, call.actor, {"limit": 1000}).items
    return render_template(
        "console/teacher/classes.html",
        page=service.list_classes(call.db, call.actor, asked_for()),
        courses={course.id: course for course in courses},
    )


@area.page("POST /classes", STAFF, form=index)
def create(call: Call) -> Response:
    given = load(ClassSchema(), typed("name", "course_id"))
    room = service.save_class(call.db, call.actor, new_id("cl"), given)
    return go(
        url_for("console.classes_roster.show", class_id=room.id), gettext("The class is ready.")
    )


@area.page("GET /classes/<class_id>/settings", STAFF)
def settings(call: Call, class_id: str) -> str:
    room = need_class(call.db, call.actor, class_id)
    return render_template("console/teacher/class_settings.html", room=room)


@area.page("POST /classes/<class_id>/settings", STAFF, form=settings)
def change(call: Call, class_id: str) -> Response:
    course_id = need_class(call.db, call.actor, class_id).course_id
    given = typed("name") | ticked("retired") | {"course_id": course_id}
    service.save_class(call.db, call.actor, class_id, load(ClassSchema(), given))
    return go(url_for(".settings", class_id=class_id), gettext("Saved."))
