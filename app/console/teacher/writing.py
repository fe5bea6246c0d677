"""The page on which a teacher writes a new question, and the live preview of any question."""

from flask import Response, render_template, request, url_for
from flask_babel import gettext
from marshmallow import ValidationError

from app.base.identity.actor import STAFF
from app.base.web.api import Call
from app.console.pages import Area, go
from app.console.question_editor import editor_for, errors_by_input, typed_changes
from app.console.question_editor.samples import samples_of
from app.console.teacher.questions import skill_of, typed_skill
from app.core.clock import new_id
from app.core.errors import Invalid, NotFound
from app.courses.classes.access import need_course
from app.courses.quizzes.question_schemas import COMMON_FIELDS, SCHEMAS, Form, load_edited_question
from app.courses.syllabus import syllabus_of
from app.features.authoring import questions
from app.features.authoring.warnings import warnings_of

area = Area("courses_writing")

NEW = "/courses/<course_id>/questions/new"
NOT_COPIED = {"id", "title", "voided"}


@area.page(f"GET {NEW}", STAFF)
def new(call: Call, course_id: str) -> str:
    """The query may have a `type`, a `skill_id`, a `quiz_id`, and a question to `copy`."""
    course = need_course(call.db, call.actor, course_id)
    form, syllabus = _starting_form(call, course_id), syllabus_of(call.db, course_id)
    return render_template(
        "console/teacher/new_question.html",
        course=course,
        form=form,
        editor=editor_for(form, whole=True),
        types=SCHEMAS,
        quiz=syllabus.quizzes.get(request.args.get("quiz_id", "")),
        skill_id=request.args.get("skill_id") or skill_of(form, syllabus),
        skill_names=syllabus.skill_names,
    )


@area.page(f"POST {NEW}", STAFF, form=new)
def create(call: Call, course_id: str) -> Response:
    need_course(call.db, call.actor, course_id)
    start, quiz_id = _starting_form(call, course_id), request.args.get("quiz_id")
    with errors_by_input(start):
        skill = typed_skill(start, syllabus_of(call.db, course_id))
        form = _typed_question(start | skill)
        questions.add_questions(call.db, call.actor, course_id, [form], quiz_id)
    if "another" in request.form:
        alike = {"type": form["type"], "skill_id": request.form.get("skill_id") or None}
        page = url_for(".new", course_id=course_id, quiz_id=quiz_id, **alike)
    elif quiz_id:
        page = url_for("console.courses_quizzes.show", quiz_id=quiz_id)
    else:
        page = url_for("console.courses_questions.edit", question_id=form["id"])
    return go(page, gettext("The question was added."))


@area.page("POST /courses/<course_id>/questions/preview", STAFF)
def preview(call: Call, course_id: str) -> str:
    """What the editor's script shows beside the form. It takes the query of `new`."""
    course, start = need_course(call.db, call.actor, course_id), _starting_form(call, course_id)
    call.db.rollback()  # Nothing is stored, so no writer need wait while variants are checked.
    page = "console/teacher/question_preview.html"
    try:
        with errors_by_input(start):
            form = _typed_question(start)
            samples = samples_of(form, course.locale)
    except Invalid as error:
        draft = start | typed_changes(start, whole=True)
        return render_template(page, course_id=course_id, draft=draft, error=error)
    warnings = warnings_of([form], course.locale)[form["id"]]
    return render_template(page, course_id=course_id, samples=samples, warnings=warnings)


def _starting_form(call: Call, course_id: str) -> Form:
    """An empty question, or a copy. A copy that is given another type keeps what all types have."""
    copied: Form = {}
    if question_id := request.args.get("copy"):
        copied = questions.get_question(call.db, call.actor, question_id)
        if copied["course_id"] != course_id:
            raise NotFound("question", question_id)
    if (kind := request.args.get("type", "")) not in SCHEMAS:
        kind = copied.get("type", "single_choice")
    kept = (
        SCHEMAS[kind].fields.keys() if kind == copied.get("type") else COMMON_FIELDS
    ) - NOT_COPIED
    form = {name: value for name, value in copied.items() if name in kept} | {"type": kind}
    if kind == "true_false":
        true, false = (
            {"id": "true", "text": gettext("True")},
            {"id": "false", "text": gettext("False")},
        )
        form.setdefault("options", [true, false])
    return form


def _typed_question(start: Form) -> Form:
    data = start | typed_changes(start, whole=True) | {"id": new_id("q")}
    try:
        return load_edited_question(data, before=start)
    except ValidationError as error:
        raise Invalid.fields(error.messages) from None
