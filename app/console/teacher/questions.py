"""The page on which a teacher edits one question and regrades the answers to it."""

from flask import Response, render_template, request, url_for
from flask_babel import gettext

from app.base.identity.actor import STAFF
from app.base.web.api import Call
from app.console.inputs import asked_for, ticked
from app.console.pages import Area, go
from app.console.question_editor import editor_for, errors_by_input, typed_changes
from app.console.question_editor.samples import samples_of
from app.core.errors import Conflict
from app.courses.classes.access import need_course
from app.courses.quizzes.question_schemas import Form
from app.courses.syllabus import Syllabus, syllabus_of
from app.features.authoring import questions
from app.features.authoring.passages import others_sharing
from app.features.authoring.warnings import warnings_of
from app.features.marking.analysis import analyse_quiz
from app.features.marking.regrade import regrade_questions
from app.features.marking.schemas import AnalysisQuery
from engines.grading import build_question
from engines.item_analysis import Item
from engines.messages import Message

area = Area("courses_questions")


@area.page("GET /questions/<question_id>", STAFF)
def edit(call: Call, question_id: str) -> str:
    form = questions.get_question(call.db, call.actor, question_id)
    course = need_course(call.db, call.actor, form["course_id"])
    syllabus = syllabus_of(call.db, course.id)
    quiz = syllabus.quizzes.get(_quiz_id(form) or "")
    return render_template(
        "console/teacher/question.html",
        course=course,
        form=form,
        question=build_question(form),
        samples=samples_of(form, course.locale),
        warnings=warnings_of([form], course.locale)[question_id],
        editor=editor_for(form, whole=True),
        sharing=len(others_sharing(call.db, course.id, form)),
        item=_suspect_item(call, quiz.id, question_id)
        if quiz and "suspect" in request.args
        else None,
        quiz=quiz,
        skill_id=skill_of(form, syllabus),
        skill_names=syllabus.skill_names,
        versions=questions.list_versions(call.db, call.actor, question_id, {"limit": 20}).items,
    )


@area.page("POST /questions/<question_id>", STAFF, form=edit)
def save(call: Call, question_id: str) -> Response:
    form = questions.get_question(call.db, call.actor, question_id)
    if request.form.get("version", type=int) != form["version"]:
        raise Conflict(Message("question_changed", "Someone changed this question meanwhile."))
    changes = typed_changes(form, whole=True) | ticked("voided", "retired")
    changes |= typed_skill(form, syllabus_of(call.db, form["course_id"]))
    with errors_by_input(form):
        questions.change_question(call.db, call.actor, question_id, changes)
    if "regrade" not in request.form:
        return _back(
            form, gettext("Saved. Work already handed in keeps its scores until you regrade.")
        )
    if workflow_id := regrade_questions(call.db, call.actor, form["course_id"], [question_id]):
        return go(url_for("console.courses_regrades.show", workflow_id=workflow_id))
    return _back(form, gettext("Saved."))


@area.page("POST /questions/<question_id>/bring-back", STAFF)
def bring_back(call: Call, question_id: str) -> Response:
    form = questions.change_question(call.db, call.actor, question_id, {"retired": False})
    return _back(form, gettext("The question is back in the quiz."))


def skill_of(form: Form, syllabus: Syllabus) -> str:
    """The skill that the form shows: an indicator's skill, and none for a retired skill."""
    skill_id = syllabus.skill_of(form.get("indicator_id"), form.get("skill_id")) or ""
    return skill_id if skill_id in syllabus.skill_names else ""


def typed_skill(form: Form, syllabus: Syllabus) -> Form:
    """The changes for the skill that was chosen. The same skill keeps its indicator."""
    chosen = request.form.get("skill_id", "")
    if chosen == skill_of(form, syllabus):
        return {}
    return {"skill_id": chosen or None, "indicator_id": None}


def _quiz_id(form: Form) -> str | None:
    """The quiz that the teacher came from, or else the first that lists the question."""
    return request.args.get("quiz_id") or form["quiz_id"]


def _back(form: Form, said: str) -> Response:
    if quiz_id := _quiz_id(form):
        return go(url_for("console.courses_quizzes.show", quiz_id=quiz_id), said)
    return go(url_for(".edit", question_id=form["id"]), said)


def _suspect_item(call: Call, quiz_id: str, question_id: str) -> Item | None:
    """The question's analysis, if its key looks wrong. It is slow, so only one link asks for it."""
    items = analyse_quiz(call.db, call.actor, quiz_id, asked_for(AnalysisQuery)).items
    return next(
        (one for one in items if one.question_id == question_id and one.suspected_key), None
    )
