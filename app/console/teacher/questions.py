"""The page on which a teacher edits one question and regrades its quiz."""

from flask import Response, render_template, request, url_for
from flask_babel import gettext

from app.base.identity.actor import STAFF
from app.base.web.api import Call
from app.console.inputs import asked_for, ticked
from app.console.pages import Area, go
from app.console.question_editor import editor_for, path_in_form, typed_changes
from app.core.errors import Conflict, InvalidFields
from app.courses.quizzes.question_schemas import Form
from app.courses.syllabus import syllabus_of
from app.features.authoring import questions
from app.features.marking.analysis import analyse_quiz
from app.features.marking.regrade import start_regrade
from app.features.marking.schemas import AnalysisQuery
from engines.grading import build_question
from engines.item_analysis import Item
from engines.messages import Message

area = Area("courses_questions")


@area.page("GET /questions/<question_id>", STAFF)
def edit(call: Call, question_id: str) -> str:
    form = questions.get_question(call.db, call.actor, question_id)
    syllabus = syllabus_of(call.db, form["course_id"])
    return render_template(
        "console/teacher/question.html",
        form=form,
        question=build_question(form),
        editor=editor_for(form),
        item=_suspect_item(call, form) if "suspect" in request.args else None,
        quiz=syllabus.quizzes[form["quiz_id"]],
        skill_id=_skill_of(call, form),
        skill_names=syllabus.skill_names,
        versions=questions.list_versions(call.db, call.actor, question_id, {"limit": 20}).items,
    )


@area.page("POST /questions/<question_id>", STAFF, form=edit)
def save(call: Call, question_id: str) -> Response:
    form = questions.get_question(call.db, call.actor, question_id)
    if request.form.get("version", type=int) != form["version"]:
        raise Conflict(Message("question_changed", "Someone changed this question meanwhile."))
    changes = typed_changes(form) | ticked("voided", "retired")
    if (skill_id := request.form.get("skill_id", "")) != _skill_of(call, form):
        changes["skill_id"] = skill_id or None
    try:
        questions.change_question(call.db, call.actor, question_id, changes)
    except InvalidFields as error:
        by_field = {path_in_form(form, path): found for path, found in error.details.items()}
        raise InvalidFields(by_field) from None
    if "regrade" in request.form:
        workflow_id = start_regrade(call.db, call.actor, form["quiz_id"])
        return go(url_for("console.courses_regrades.show", workflow_id=workflow_id))
    said = gettext("Saved. Work already handed in keeps its scores until you regrade.")
    return go(url_for("console.courses_quizzes.show", quiz_id=form["quiz_id"]), said)


@area.page("POST /questions/<question_id>/bring-back", STAFF)
def bring_back(call: Call, question_id: str) -> Response:
    form = questions.change_question(call.db, call.actor, question_id, {"retired": False})
    said = gettext("The question is back in the quiz.")
    return go(url_for("console.courses_quizzes.show", quiz_id=form["quiz_id"]), said)


def _suspect_item(call: Call, form: Form) -> Item | None:
    """The question's analysis, if its key looks wrong. It is slow, so only one link asks for it."""
    items = analyse_quiz(call.db, call.actor, form["quiz_id"], asked_for(AnalysisQuery)).items
    return next((one for one in items if one.question_id == form["id"] and one.suspected_key), None)


def _skill_of(call: Call, form: Form) -> str:
    """The skill that the form shows: an indicator's skill, and none for a retired skill."""
    syllabus = syllabus_of(call.db, form["course_id"])
    skill_id = syllabus.skill_of(form.get("indicator_id"), form.get("skill_id")) or ""
    return skill_id if skill_id in syllabus.skill_names else ""
