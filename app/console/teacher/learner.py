"""One student's history in one class's course."""

from flask import render_template, url_for
from werkzeug import Response

from app.base.identity.actor import STAFF
from app.base.web.api import Call
from app.console.charts.levels import scale_of
from app.console.charts.sparkline import sparkline, trails
from app.console.inputs import asked_for
from app.console.pages import Area, go
from app.courses.classes.access import need_class, need_student
from app.courses.classes.register import student_labels
from app.courses.syllabus import syllabus_of
from app.features.enrolment.members import has_left
from app.learners import service
from app.learners.history import history
from app.pipeline.results import list_submissions

area = Area("classes_learner")

# The charts show at most this many submissions. The figures beside them are always current.
LONGEST_HISTORY = 5000


@area.page("GET /classes/<class_id>/students/<student_id>", STAFF)
def show(call: Call, class_id: str, student_id: str) -> str | Response:
    room = need_class(call.db, call.actor, class_id)
    if has_left(call.db, class_id, student_id):
        former = url_for("console.classes_roster.former", class_id=class_id, student_id=student_id)
        return go(former)
    student = need_student(call.db, call.actor, student_id, room.course_id)
    course = {"course_id": room.course_id}
    asked, scale = (call.db, call.actor, student_id), scale_of(call.db.settings)
    moments = history(*asked, course | {"limit": LONGEST_HISTORY}).items
    lines = trails(update for moment in moments for update in moment.mastery_updates)
    own_work = asked_for(limit=50) | course | {"student_id": student_id}
    return render_template(
        "console/teacher/learner.html",
        room=room,
        student=student,
        label=student_labels(call.db, class_id).get(student_id, student.name),
        syllabus=syllabus_of(call.db, room.course_id),
        recommendation=service.recommendation(*asked, course),
        roots=[gap for gap in service.gaps(*asked, course).items if gap.is_root],
        skills=service.mastery(*asked, course).items,
        sparklines={id: sparkline(line, scale.mastered_at) for id, line in lines.items()},
        work=list_submissions(call.db, call.actor, own_work),
        scale=scale,
    )
