"""Whether a class's grades have reached the LMS."""

from collections import Counter
from operator import attrgetter
from typing import Any

from flask import Response, render_template, url_for
from flask_babel import gettext

from app.base.identity.actor import STAFF
from app.base.web.api import Call
from app.console.inputs import asked_for, ticked
from app.console.pages import Area, go
from app.console.teacher.lists import paged
from app.courses.classes.access import need_class
from app.courses.classes.register import student_labels
from app.courses.syllabus import syllabus_of
from app.features.lms_grades import service
from app.features.lms_grades.schemas import LmsGradeQuery

area = Area("classes_lms_grades")

STUDENTS_A_PAGE = 100


@area.page("GET /classes/<class_id>/lms-grades", STAFF)
def index(call: Call, class_id: str) -> str:
    room, quiz_id = need_class(call.db, call.actor, class_id), _quiz_id()
    quizzes = syllabus_of(call.db, room.course_id).quizzes
    cells = service.cells_of(call.db, call.actor, class_id, quiz_id)
    shown: dict[str, Any] = {"room": room, "quizzes": quizzes, "quiz": None}
    if quiz_id and cells:
        page = paged(cells, STUDENTS_A_PAGE, attrgetter("key"))
        shown |= {"quiz": quizzes[quiz_id], "page": page}
        shown["states"] = service.states_of(call.db, page.items)
        shown["labels"] = student_labels(call.db, class_id)
    else:
        shown["counts"] = Counter((cell.quiz_id, cell.status) for cell in cells)
    return render_template("console/teacher/lms_grades.html", **shown)


@area.page("POST /classes/<class_id>/lms-grades", STAFF, form=index)
def resend(call: Call, class_id: str) -> Response:
    service.resend(call.db, call.actor, class_id, _quiz_id(), **ticked("include_sent"))
    back = url_for(".index", class_id=class_id, quiz_id=_quiz_id())
    return go(back, gettext("The grades are on their way."))


def _quiz_id() -> str | None:
    return asked_for(LmsGradeQuery).get("quiz_id")
