"""The list of courses, and a course's quizzes and settings."""

from flask import Response, render_template, request, url_for
from flask_babel import gettext

from app.base.files.transfer import uploaded
from app.base.identity.actor import STAFF
from app.base.web.api import Call
from app.console.inputs import asked_for, ticked, typed
from app.console.pages import Area, go
from app.console.teacher.lists import paged
from app.console.teacher.uploads import largest_upload
from app.core.clock import new_id
from app.core.fields import load
from app.courses.classes.access import need_course
from app.courses.quizzes.times import zone_names
from app.courses.schemas import CourseSchema
from app.courses.syllabus import syllabus_of
from app.features.course_files import listing, service
from app.features.exchange.course_file import read_course_file

area = Area("courses")


@area.app_template_global()
def time_zone_choices() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in zone_names()]


@area.page("GET /courses", STAFF)
def index(call: Call) -> str:
    page = listing.list_courses(call.db, call.actor, asked_for())
    return render_template("console/teacher/courses.html", page=page)


@area.page("POST /courses", STAFF, form=index, max_bytes=largest_upload)
def create(call: Call) -> Response:
    if request.files:
        given = read_course_file(call.db, *uploaded())
    else:
        given = load(CourseSchema(), typed("title", "locale", "time_zone"))
    course = service.save_course(call.db, call.actor, new_id("co"), given)
    return go(url_for(".quizzes", course_id=course.id), gettext("The course is ready."))


@area.page("GET /courses/<course_id>", STAFF)
def quizzes(call: Call, course_id: str) -> str:
    course = need_course(call.db, call.actor, course_id)
    syllabus = syllabus_of(call.db, course_id)
    page, bank = paged(syllabus.quizzes.values(), 100), syllabus.bank
    return render_template("console/teacher/quizzes.html", course=course, page=page, bank=bank)


@area.page("GET /courses/<course_id>/settings", STAFF)
def settings(call: Call, course_id: str) -> str:
    course = need_course(call.db, call.actor, course_id)
    return render_template("console/teacher/course_settings.html", course=course)


@area.page("POST /courses/<course_id>/settings", STAFF, form=settings)
def change(call: Call, course_id: str) -> Response:
    need_course(call.db, call.actor, course_id)
    given = typed("title", "locale", "time_zone") | ticked("retired")
    service.save_course(call.db, call.actor, course_id, load(CourseSchema(), given))
    return go(url_for(".settings", course_id=course_id), gettext("Saved."))
