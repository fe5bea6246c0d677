"""Writing a knowledge package, and having lessons drafted from it."""

from typing import Any

from flask import Response, render_template, request, url_for
from flask_babel import gettext

from app.base.identity.actor import STAFF
from app.base.web.api import MEGABYTE, Call
from app.console.inputs import asked_for, ticked, typed
from app.console.package_form import typed_list, typed_package
from app.console.pages import Area, go
from app.core.clock import new_id
from app.core.fields import load
from app.courses.classes.access import need_course
from app.courses.materials import packages
from app.courses.syllabus import syllabus_of
from app.features.content import additions
from app.features.content.production import has_generator, produce
from app.features.content.reviews import list_reviews
from app.features.content.schemas import OnePackageSchema, ProduceSchema
from app.features.evolution.reports import list_shortages

area = Area("courses_packages")

MAX_BYTES = 8 * MEGABYTE


@area.page("GET /courses/<course_id>/packages", STAFF)
def index(call: Call, course_id: str) -> str:
    return render_template(
        "console/teacher/packages.html",
        course=need_course(call.db, call.actor, course_id),
        page=packages.list_packages(call.db, call.actor, asked_for() | {"course_id": course_id}),
        skill_names=syllabus_of(call.db, course_id).skill_names,
        short_skills=list_shortages(call.db, call.actor, {"course_id": course_id}).items,
    )


@area.page("GET /courses/<course_id>/new-package", STAFF)
def new(call: Call, course_id: str) -> str:
    return _form(call, {"course_id": course_id, "skill_id": request.args.get("skill_id")})


@area.page("POST /courses/<course_id>/new-package", STAFF, form=new, max_bytes=MAX_BYTES)
def create(call: Call, course_id: str) -> Response:
    return _save(call, {"id": new_id("kp")})


@area.page("GET /packages/<package_id>", STAFF)
def show(call: Call, package_id: str) -> str:
    package = packages.get_package(call.db, call.actor, package_id)
    runs = {"knowledge_package_id": package_id, "stage": "all", "limit": 10}
    can_add = has_generator(call.db) and not package["retired"]
    return _form(call, package, runs=list_reviews(call.db, call.actor, runs).items, can_add=can_add)


@area.page("POST /packages/<package_id>", STAFF, form=show, max_bytes=MAX_BYTES)
def change(call: Call, package_id: str) -> Response:
    return _save(call, packages.get_package(call.db, call.actor, package_id))


@area.page("POST /packages/<package_id>/additions", STAFF)
def add(call: Call, package_id: str) -> Response:
    types = load(ProduceSchema(), {"add": request.form.getlist("add")})["add"]
    workflow_id = additions.produce(call.db, call.actor, package_id, types)
    return go(url_for("console.reviews.show", workflow_id=workflow_id))


def _form(call: Call, package: dict[str, Any], **more: Any) -> str:
    return render_template(
        "console/teacher/package.html",
        course=need_course(call.db, call.actor, package["course_id"]),
        skill_names=syllabus_of(call.db, package["course_id"]).skill_names,
        package=package,
        **more,
    )


def _save(call: Call, before: dict[str, Any]) -> Response:
    concepts = [(old or {}) | {"title": title} for old, title in typed_list("concepts", before)]
    given = {
        **typed("skill_id", "current_version"),
        **typed_package(before, concepts=concepts),
        **ticked("retired"),
    }
    packages.save_package(call.db, call.actor, before["id"], load(OnePackageSchema(), given))
    if "produce" in request.form:
        workflow_id = produce(call.db, call.actor, before["id"])
        return go(url_for("console.reviews.show", workflow_id=workflow_id))
    return go(url_for(".show", package_id=before["id"]), gettext("Saved."))
