"""The list of classes, and a class's own settings."""

from flask import Response, render_template, request, url_for
from flask_babel import gettext

from app.base.identity.actor import STAFF
from app.base.web.api import Call
from app.console.inputs import ticked, typed
from app.console.pages import Area, go
from app.console.teacher.lists import choices, in_natural_order, paged
from app.core.clock import new_id
from app.core.fields import load
from app.courses.classes.access import need_class
from app.courses.classes.names import distinct_labels, in_register_order
from app.courses.classes.schemas import ClassSchema
from app.features.course_files.listing import list_courses
from app.features.enrolment import members, service
from app.features.lti.contexts import list_contexts

area = Area("classes")
area.add_app_template_filter(choices)
area.add_app_template_filter(in_natural_order)

CLASSES_A_PAGE = 100


@area.page("GET /classes", STAFF)
def index(call: Call) -> str:
    courses = list_courses(call.db, call.actor, {"limit": 1000}).items
    rooms = in_natural_order(service.all_classes(call.db, call.actor), "name")
    return render_template(
        "console/teacher/classes.html",
        page=paged(sorted(rooms, key=lambda room: room.retired), CLASSES_A_PAGE),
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
    own = members.teachers_of(call.db, class_id)
    labels = distinct_labels(members.teacher_names(call.db) | own)
    teachers = in_register_order(labels.items(), lambda teacher: teacher)
    return render_template(
        "console/teacher/class_settings.html",
        room=room,
        teachers=[(id, label) for id, label in teachers if id in own],
        others=[(id, label) for id, label in teachers if id not in own],
        lms_courses=list_contexts(call.db, call.actor, {"class_id": class_id}).items,
    )


@area.page("POST /classes/<class_id>/settings", STAFF, form=settings)
def change(call: Call, class_id: str) -> Response:
    course_id = need_class(call.db, call.actor, class_id).course_id
    given = typed("name") | ticked("retired") | {"course_id": course_id}
    service.save_class(call.db, call.actor, class_id, load(ClassSchema(), given))
    return go(url_for(".settings", class_id=class_id), gettext("Saved."))


@area.page("POST /classes/<class_id>/teachers", STAFF, form=settings)
def add_teacher(call: Call, class_id: str) -> Response:
    members.add_teacher(call.db, call.actor, class_id, request.form.get("teacher_id", ""))
    return go(url_for(".settings", class_id=class_id), gettext("The teacher has joined the class."))


@area.page("POST /classes/<class_id>/teachers/remove", STAFF, form=settings)
def remove_teacher(call: Call, class_id: str) -> Response:
    teacher_id = request.form.get("leaving_id", "")
    members.remove_teacher(call.db, call.actor, class_id, teacher_id)
    is_leaving = teacher_id == call.actor.id
    back = url_for(".index") if is_leaving else url_for(".settings", class_id=class_id)
    return go(back, gettext("The teacher has left the class."))
