"""Whether a class's grades have reached the LMS."""

from flask import Response, render_template, url_for
from flask_babel import gettext

from app.base.identity.actor import STAFF
from app.base.web.api import Call
from app.console.inputs import asked_for, ticked
from app.console.pages import Area, go
from app.courses.classes.access import need_class
from app.courses.classes.register import student_labels
from app.courses.syllabus import syllabus_of
from app.features.lms_grades import service
from app.features.lms_grades.schemas import LmsGradeQuery

area = Area("classes_lms_grades")


@area.page("GET /classes/<class_id>/lms-grades", STAFF)
def index(call: Call, class_id: str) -> str:
    room, quiz_id = need_class(call.db, call.actor, class_id), _quiz_id()
    quizzes = syllabus_of(call.db, room.course_id).quizzes
    return render_template(
        "console/teacher/lms_grades.html",
        room=room,
        quizzes=quizzes,
        quiz=quizzes.get(quiz_id or ""),
        activities=service.grade_states(call.db, call.actor, class_id, quiz_id),
        labels=student_labels(call.db, class_id),
    )


@area.page("POST /classes/<class_id>/lms-grades", STAFF, form=index)
def resend(call: Call, class_id: str) -> Response:
    service.resend(call.db, call.actor, class_id, _quiz_id(), **ticked("include_sent"))
    back = url_for(".index", class_id=class_id, quiz_id=_quiz_id())
    return go(back, gettext("The grades are on their way."))


def _quiz_id() -> str | None:
    return asked_for(LmsGradeQuery).get("quiz_id")
