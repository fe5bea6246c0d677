"""Moving a class's students on to their next class."""

from flask import Response, render_template, request, url_for
from flask_babel import gettext

from app.base.identity.actor import STAFF
from app.base.web.api import Call
from app.console.inputs import ticked, typed
from app.console.pages import Area, go
from app.core.fields import load
from app.courses.classes.access import need_class
from app.courses.classes.names import distinct_labels
from app.courses.classes.register import students_in
from app.features.course_files.listing import list_courses
from app.features.enrolment.service import all_classes
from app.features.school_year.classes import move_on
from app.features.school_year.schemas import MoveSchema

area = Area("classes_moving")


@area.page("GET /classes/<class_id>/move-on", STAFF)
def show(call: Call, class_id: str) -> str:
    room = need_class(call.db, call.actor, class_id)
    students = {one.id: one.name for one in students_in(call.db, class_id) if not one.retired}
    courses = list_courses(call.db, call.actor, {"limit": 1000}).items
    return render_template(
        "console/teacher/move_on.html",
        room=room,
        students=distinct_labels(students),
        courses=[course for course in courses if not course.retired],
        rooms=[one for one in all_classes(call.db, call.actor) if not one.retired and one != room],
    )


@area.page("POST /classes/<class_id>/move-on", STAFF, form=show)
def move(call: Call, class_id: str) -> Response:
    need_class(call.db, call.actor, class_id)
    next_class = typed("class_id") or typed("name", "course_id")
    given = next_class | ticked("archive") | {"student_ids": request.form.getlist("student_ids")}
    room = move_on(call.db, call.actor, class_id, load(MoveSchema(), given))
    roster = url_for("console.classes_roster.show", class_id=room.id)
    return go(roster, gettext("The students have moved on."))
