"""A course's bank: finding questions, tagging many at once, and adding them to a quiz."""

from typing import Any
from urllib.parse import urlencode

from flask import Response, render_template, request, url_for
from flask_babel import gettext, ngettext

from app.base.identity.actor import STAFF
from app.base.web.api import Call
from app.console.inputs import asked_for, typed
from app.console.pages import Area, go
from app.console.teacher.lists import paged
from app.core.clock import now
from app.core.errors import Invalid
from app.core.fields import load
from app.courses.classes.access import need_course
from app.courses.curriculum.parts import require
from app.courses.quizzes.question_schemas import SCHEMAS
from app.courses.quizzes.schemas import QuestionQuery
from app.courses.syllabus import syllabus_of
from app.features.authoring.building import add_to_quiz
from app.features.authoring.draw_table import tags_in
from app.features.authoring.questions import questions_by_id
from app.features.authoring.search import find_questions
from app.features.authoring.warnings import warnings_of
from app.features.marking.regrade import retag
from app.features.marking.schemas import RetagSchema
from engines.grading import build_question
from engines.messages import Message

area = Area("courses_bank")

BANK = "/courses/<course_id>/bank"
NONE_TICKED = Message("no_question_ticked", "Tick the questions first.")
NO_TAG = Message("no_tag_typed", "Type a tag.")
NO_CHOICE = Message("nothing_chosen", "Choose one from the list.")
# The value of "No skill" in the form. No id holds a slash.
NO_SKILL = "/"


@area.app_template_filter()
def as_choices(texts: list[str]) -> list[tuple[str, str]]:
    return [(text, text) for text in texts]


@area.page(f"GET {BANK}", STAFF)
def index(call: Call, course_id: str) -> str:
    """With `for_quiz` in the query, the page serves to pick questions for that quiz."""
    course = need_course(call.db, call.actor, course_id)
    syllabus, page = syllabus_of(call.db, course_id), paged(_found(call, course_id), 50, str)
    forms = questions_by_id(call.db, page.items)
    return render_template(
        "console/teacher/bank.html",
        course=course,
        syllabus=syllabus,
        page=page.map(lambda id: (forms[id], build_question(forms[id]))),
        warnings=warnings_of((forms[id] for id in page.items), course.locale),
        tags=sorted(tags_in(syllabus.bank).values()),
        types=SCHEMAS,
        secret=syllabus.sharing.secret_questions(now()),
        for_quiz=syllabus.quizzes.get(request.args.get("for_quiz", "")),
        NO_SKILL=NO_SKILL,
    )


@area.page(f"POST {BANK}", STAFF, form=index)
def change(call: Call, course_id: str) -> Response:
    need_course(call.db, call.actor, course_id)
    ids = _found(call, course_id) if "all" in request.form else request.form.getlist("question_ids")
    if not ids:
        raise Invalid(NONE_TICKED)
    if request.form.get("change") == "add_to_quiz":
        return _add_to_quiz(call, course_id, ids)
    given = load(RetagSchema(), {"question_ids": ids, **_typed_change()})
    done = retag(call.db, call.actor, course_id, given)
    count = done.changed
    said = ngettext("%(num)s question was changed.", "%(num)s questions were changed.", count)
    if done.workflow_ids:
        said += " " + gettext("Past answers are being regraded, so they count for the new skill.")
    # The first page, since the list may no longer hold the question that the cursor names.
    filters = urlencode([pair for pair in request.args.items() if pair[0] != "cursor"])
    return go(f"{url_for('.index', course_id=course_id)}?{filters}", said)


def _found(call: Call, course_id: str) -> list[str]:
    return find_questions(call.db, call.actor, asked_for(QuestionQuery, course_id=course_id))


def _typed_change() -> dict[str, Any]:
    if (change := request.form.get("change")) in ("add_tags", "remove_tags"):
        return {change: [_required("new_tag", NO_TAG)]}
    if change in ("retire", "bring_back"):
        return {"retired": change == "retire"}
    skill_id = _required("new_skill", NO_CHOICE)
    return {"skill_id": None if skill_id == NO_SKILL else skill_id}


def _add_to_quiz(call: Call, course_id: str, question_ids: list[str]) -> Response:
    quiz_id = _required("to_quiz", NO_CHOICE)
    require(quiz_id, syllabus_of(call.db, course_id).quizzes, "quiz", "to_quiz")
    count = add_to_quiz(call.db, call.actor, quiz_id, question_ids)
    said = ngettext("%(num)s question was added.", "%(num)s questions were added.", count)
    return go(url_for("console.courses_builder.show", quiz_id=quiz_id), said)


def _required(name: str, problem: Message) -> str:
    if text := typed(name).get(name):
        return text
    raise Invalid.field(name, problem)
