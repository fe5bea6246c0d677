"""Tells a student how a number that they are typing will be read. `static/number.js` asks."""

from flask import request

from app.base.identity.actor import STUDENTS, Actor
from app.base.web.api import Call
from app.console import numbers
from app.console.language import translated
from app.console.pages import Area
from app.core.errors import NotFound
from app.core.runtime import Db
from app.courses.classes.access import enrolments

area = Area("number_reading")
area.add_app_template_filter(numbers.local_numeral)
area.add_app_template_filter(numbers.reading_graded)


@area.page("GET /study/number-reading", STUDENTS)
def show(call: Call) -> dict[str, str]:
    locale = grading_locale(call.db, call.actor, request.args.get("course_id", ""))
    return {"reading": translated(numbers.reading_to_check(request.args.get("typed", ""), locale))}


def grading_locale(db: Db, student: Actor, course_id: str) -> str:
    """The locale that the student's next submission in this course will be stored with."""
    for enrolment in enrolments(db, [student.id])[student.id]:
        if enrolment.course_id == course_id:
            return enrolment.locale
    raise NotFound("course", course_id)
