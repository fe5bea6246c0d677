"""A student's own skills."""

from collections import Counter

from flask import render_template, request, url_for

from app.classes.access import need_part
from app.console.charts.levels import scale_of
from app.console.charts.skill_map import MappedSkill, skill_map
from app.console.charts.sparkline import sparkline
from app.console.own_courses import own_courses
from app.console.pages import Area
from app.core.errors import NotFound
from app.curriculum.models import Skill
from app.curriculum.syllabus import syllabus_of
from app.identity.actor import STUDENTS
from app.learners.history import history
from app.learners.service import mastery
from app.web.api import Call

area = Area("progress")


@area.page("GET /study/skills", STUDENTS)
def index(call: Call) -> str:
    course, courses = own_courses(call)
    if not course:
        return render_template("console/student/no_class.html")
    skills = list(_own_skills(call, course.id).values())
    return render_template(
        "console/student/skills.html",
        course=course,
        courses=courses,
        skills=skills,
        counts=Counter(skill.level for skill in skills),
        strands=skill_map(skills) if request.args.get("as") == "map" else None,
        scale=scale_of(call.db.settings),
    )


@area.page("GET /study/skills/<skill_id>", STUDENTS)
def skill(call: Call, skill_id: str) -> str:
    db, actor, scale = call.db, call.actor, scale_of(call.db.settings)
    found = need_part(db, actor, Skill, skill_id, "skill")
    if found.retired:
        raise NotFound("skill", skill_id)
    skills = _own_skills(call, found.course_id)
    query = {"course_id": found.course_id, "skill_id": skill_id, "limit": 1000}
    updates = [
        update
        for moment in history(db, actor, actor.id, query).items
        for update in moment.mastery_updates
    ]
    trail = [update.before for update in updates[:1]] + [update.after for update in updates]
    return render_template(
        "console/student/skill.html",
        found=found,
        skill=skills[skill_id],
        needs=[skills[need] for need in skills[skill_id].prerequisites],
        activities=syllabus_of(db, found.course_id).library.by_skill.get(skill_id),
        trend=sparkline(trail, scale.mastered_at),
        scale=scale,
    )


def _own_skills(call: Call, course_id: str) -> dict[str, MappedSkill]:
    syllabus, scale = syllabus_of(call.db, course_id), scale_of(call.db.settings)
    known = mastery(call.db, call.actor, call.actor.id, {"course_id": course_id}).items
    standing = {one.skill_id: (one.mastery, one.evidence_count) for one in known}
    return {
        id: MappedSkill(
            *(id, name, syllabus.graph.prerequisites[id]),
            level=scale.level(*standing.get(id, (None, 0))),
            mastery=standing[id][0] if id in standing else None,
            url=url_for(".skill", skill_id=id),
        )
        for id, name in syllabus.skill_names.items()
    }
