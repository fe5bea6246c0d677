"""A course's skills, and what each builds on."""

from collections.abc import Mapping

from flask import Response, render_template, request, url_for
from flask_babel import gettext

from app.base.identity.actor import STAFF
from app.base.web.api import Call
from app.console.inputs import typed
from app.console.pages import Area, go
from app.core.clock import new_id
from app.core.collections import grouped
from app.core.fields import load
from app.core.ordering import natural_key
from app.courses.classes.access import need_course, need_part
from app.courses.curriculum.models import Skill
from app.courses.curriculum.skills import prerequisites, refuse_taken_name
from app.courses.schemas import SkillSchema
from app.courses.syllabus import syllabus_of
from app.features.course_files import service

area = Area("courses_skills")


@area.page("GET /courses/<course_id>/skills", STAFF)
def index(call: Call, course_id: str) -> str:
    course = need_course(call.db, call.actor, course_id)
    syllabus = syllabus_of(call.db, course_id)
    return render_template(
        "console/teacher/skills.html",
        course=course,
        syllabus=syllabus,
        labels=_numbered_if_equal(syllabus.skill_names),
        needs=prerequisites(call.db, course_id),
    )


@area.page("GET /courses/<course_id>/new-skill", STAFF)
def new(call: Call, course_id: str) -> str:
    return _form(call, course_id, None)


@area.page("POST /courses/<course_id>/new-skill", STAFF, form=new)
def create(call: Call, course_id: str) -> Response:
    need_course(call.db, call.actor, course_id)
    return _save(call, course_id, new_id("sk"))


@area.page("GET /skills/<skill_id>", STAFF)
def show(call: Call, skill_id: str) -> str:
    found = need_part(call.db, call.actor, Skill, skill_id, "skill")
    return _form(call, found.course_id, found)


@area.page("POST /skills/<skill_id>", STAFF, form=show)
def change(call: Call, skill_id: str) -> Response:
    found = need_part(call.db, call.actor, Skill, skill_id, "skill")
    return _save(call, found.course_id, skill_id)


def _form(call: Call, course_id: str, skill: Skill | None) -> str:
    return render_template(
        "console/teacher/skill.html",
        course=need_course(call.db, call.actor, course_id),
        skill=skill,
        names=_numbered_if_equal(syllabus_of(call.db, course_id).skill_names),
        needs=prerequisites(call.db, course_id).get(skill.id, ()) if skill else (),
    )


def _save(call: Call, course_id: str, skill_id: str) -> Response:
    given = typed("name") | {"id": skill_id, "prerequisites": request.form.getlist("prerequisites")}
    skill = load(SkillSchema(), given)
    refuse_taken_name(call.db, course_id, skill_id, skill["name"])
    service.save_course(call.db, call.actor, course_id, {"skills": [skill]})
    return go(url_for(".index", course_id=course_id), gettext("Saved."))


def _numbered_if_equal(names: Mapping[str, str]) -> dict[str, str]:
    """A label for each id. The ids are often generated, so they would tell a teacher nothing."""
    labels = dict(names)
    for ids in grouped(names, lambda id: natural_key(names[id])).values():
        if len(ids) > 1:
            labels |= {id: f"{names[id]} ({number})" for number, id in enumerate(ids, 1)}
    return labels
