"""Which of their courses a student is looking at."""

from flask import request, session

from app.curriculum.models import Course
from app.curriculum.service import list_courses
from app.web.api import Call


def own_courses(call: Call) -> tuple[Course | None, list[Course]]:
    """The one that they chose last, and all of them."""
    courses = list_courses(call.db, call.actor, {}).items
    wanted = request.args.get("course") or session.get("course")
    chosen = next((one for one in courses if one.id == wanted), courses[0] if courses else None)
    if chosen and "course" in request.args:
        session["course"] = chosen.id
    return chosen, courses
