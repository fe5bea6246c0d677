"""Which of their courses a student is looking at, and where they stand in it."""

from collections.abc import Callable
from functools import partial, wraps

from flask import g, render_template, request, session, url_for

from app.attempts.views import open_attempt_ids
from app.base.web.api import Call
from app.console.charts.levels import Level, scale_of
from app.console.charts.skill_map import MappedSkill
from app.courses.classes.past import past_courses
from app.courses.curriculum.models import Course
from app.courses.quizzes.models import Quiz
from app.courses.syllabus import syllabus_of
from app.features.course_files.listing import list_courses
from app.learners.knowledge import knowledge
from app.learners.service import mastery


def in_chosen_course(
    view: Callable[[Call, Course], str], *, or_past: bool = False
) -> Callable[[Call], str]:
    """Pass the view the course that the student chose last, and set `g.courses` for the tabs."""

    @wraps(view)
    def page(call: Call) -> str:
        g.courses = list_courses(call.db, call.actor, {}).items
        past = past_courses(call.db, call.actor) if or_past or not g.courses else []
        if or_past:
            g.courses += past
        if not g.courses:
            return _without_a_class(call, has_results=bool(past))
        wanted = request.args.get("course") or session.get("course")
        g.course = next((one for one in g.courses if one.id == wanted), g.courses[0])
        if "course" in request.args:
            session["course"] = g.course.id
        return view(call, g.course)

    return page


def _without_a_class(call: Call, *, has_results: bool) -> str:
    """A student who leaves their class during an attempt can still finish it."""
    open_ids = open_attempt_ids(call.db, call.actor.id)
    begun = [call.db.need(Quiz, quiz_id, "quiz") for quiz_id in open_ids]
    return render_template("console/student/no_class.html", has_results=has_results, begun=begun)


in_present_or_past_course = partial(in_chosen_course, or_past=True)


def own_skills(call: Call, course_id: str) -> dict[str, MappedSkill]:
    syllabus, scale = syllabus_of(call.db, course_id), scale_of(call.db.settings)
    asked = call.db, call.actor, call.actor.id, {"course_id": course_id}
    known = {one.skill_id: one for one in mastery(*asked).items}
    levels: dict[str, Level] = {
        id: "review" if one.to_review else scale.level_of(one) for id, one in known.items()
    }
    levels |= {one.skill_id: "inferred" for one in knowledge(*asked).items if one.is_inferred}
    return {
        id: MappedSkill(
            id=id,
            name=name,
            prerequisites=syllabus.graph.prerequisites[id],
            level=levels.get(id, "unseen"),
            mastery=known[id].mastery if id in known else None,
            url=url_for("console.progress.skill", skill_id=id),
        )
        for id, name in syllabus.skill_names.items()
    }
