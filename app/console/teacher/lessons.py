"""A course's readings and videos, and the page on which a teacher writes one."""

from typing import Any

from flask import Response, render_template, request, url_for
from flask_babel import gettext

from app.base.identity.actor import STAFF
from app.base.web.api import MEGABYTE, Call
from app.console.inputs import typed
from app.console.pages import Area, go
from app.console.teacher.lists import paged
from app.core.clock import new_id
from app.core.errors import NotFound
from app.core.fields import load
from app.core.searching import has_words
from app.courses.classes.access import need_course
from app.courses.curriculum.models import Activity
from app.courses.curriculum.skills import skill_names
from app.courses.materials.activities import lessons_of, need_activity
from app.courses.schemas import LONGEST_BODY, ActivitySchema
from app.courses.syllabus import syllabus_of
from app.features.course_files.service import save_course
from app.features.evolution.reports import list_trials

area = Area("courses_lessons")

NEW = "/courses/<course_id>/lessons/new"
WRITTEN = ("type", "title", "skill_id", "body", "url")
# A form spends up to nine bytes on one Vietnamese letter.
MAX_BYTES = 4 * MEGABYTE


@area.page("GET /courses/<course_id>/lessons", STAFF)
def index(call: Call, course_id: str) -> str:
    course, names = need_course(call.db, call.actor, course_id), skill_names(call.db, course_id)
    matches, lessons = has_words(request.args.get("q", "")), lessons_of(call.db, course_id)
    page = paged((one for one in lessons if matches(f"{one.title} {names[one.skill_id]}")), 100)
    running = list_trials(call.db, call.actor, {"course_id": course_id, "status": "running"}).items
    return render_template(
        "console/teacher/lessons.html", course=course, page=page, names=names, running=running
    )


@area.page(f"GET {NEW}", STAFF)
def new(call: Call, course_id: str) -> str:
    """The query may have a `skill_id`, or a lesson to `copy`."""
    start = {"skill_id": request.args.get("skill_id")}
    if copied_id := request.args.get("copy"):
        start = _written(_need_lesson(call, copied_id))
    return _form(call, course_id, start)


@area.page(f"POST {NEW}", STAFF, form=new, max_bytes=MAX_BYTES)
def create(call: Call, course_id: str) -> Response:
    need_course(call.db, call.actor, course_id)
    return _save(call, course_id, new_id("act"))


@area.page("GET /lessons/<activity_id>", STAFF)
def show(call: Call, activity_id: str) -> str:
    lesson = _need_lesson(call, activity_id)
    stored = {"id": lesson.id, "status": lesson.status}
    return _form(call, lesson.course_id, _written(lesson) | stored)


@area.page("POST /lessons/<activity_id>", STAFF, form=show, max_bytes=MAX_BYTES)
def change(call: Call, activity_id: str) -> Response:
    return _save(call, _need_lesson(call, activity_id).course_id, activity_id)


@area.page("POST /courses/<course_id>/lessons/preview", STAFF, max_bytes=MAX_BYTES)
def preview(call: Call, course_id: str) -> str:
    """What the editor's script shows beside the form."""
    need_course(call.db, call.actor, course_id)
    call.db.rollback()  # Nothing is stored, so no writer need wait while the text is rendered.
    body = request.form.get("body", "")[:LONGEST_BODY]
    return render_template("console/teacher/lesson_preview.html", course_id=course_id, body=body)


def _need_lesson(call: Call, activity_id: str) -> Activity:
    if (found := need_activity(call.db, call.actor, activity_id)).type == "quiz":
        raise NotFound("activity", activity_id)
    return found


def _written(lesson: Activity) -> dict[str, Any]:
    return {name: getattr(lesson, name) for name in WRITTEN}


def _form(call: Call, course_id: str, lesson: dict[str, Any]) -> str:
    course = need_course(call.db, call.actor, course_id)
    syllabus = syllabus_of(call.db, course_id)
    in_use = syllabus.skill_names
    split = next(
        (one for one in syllabus.halves.splits if one.activity_id == lesson.get("id")), None
    )
    names = skill_names(call.db, course_id).items()
    skills = [(id, name) for id, name in names if id in in_use or id == lesson["skill_id"]]
    return render_template(
        "console/teacher/lesson.html", course=course, lesson=lesson, skills=skills, split=split
    )


def _save(call: Call, course_id: str, activity_id: str) -> Response:
    given = {"id": activity_id, "body": None, "url": None} | typed(*WRITTEN, "status")
    save_course(call.db, call.actor, course_id, {"activities": [load(ActivitySchema(), given)]})
    return go(url_for(".show", activity_id=activity_id), gettext("Saved."))
