"""Building a quiz: making it, arranging its questions and draws, and previewing it."""

from collections.abc import Sequence

from flask import Response, render_template, request, url_for
from flask_babel import gettext
from marshmallow import Schema
from msgspec.structs import replace

from app.base.identity.actor import STAFF
from app.base.web.api import Call
from app.console.forms.fields import digest
from app.console.forms.sending import CHANGED_MEANWHILE
from app.console.inputs import asked_for, typed
from app.console.pages import Area, go
from app.console.teacher.lists import paged
from app.console.teacher.quiz_pages import quiz_context, typed_counts, typed_time_limit
from app.console.teacher.times import typed_times
from app.core.errors import Conflict
from app.core.fields import load
from app.courses.classes.access import need_course
from app.courses.quizzes.drawing import current_questions
from app.courses.quizzes.question_fields import Amount
from app.courses.quizzes.question_schemas import MOST_POINTS
from app.courses.quizzes.schemas import DrawSchema, NewQuizSchema, PreviewQuery
from app.courses.quizzes.slots import Draw, Slot
from app.features.authoring import building
from app.features.authoring.draw_table import tags_in
from app.features.authoring.overlap import overlap_of
from app.features.authoring.questions import questions_by_id
from app.features.authoring.warnings import warnings_of
from app.features.enrolment.service import list_classes

area = Area("courses_builder")

QUESTIONS = "/quizzes/<quiz_id>/questions"


@area.page("GET /courses/<course_id>/new-quiz", STAFF)
def new(call: Call, course_id: str) -> str:
    course = need_course(call.db, call.actor, course_id)
    return render_template("console/teacher/new_quiz.html", course=course)


@area.page("POST /courses/<course_id>/new-quiz", STAFF, form=new)
def create(call: Call, course_id: str) -> Response:
    need_course(call.db, call.actor, course_id)
    given = typed("mode", "title") | typed_times("opens_at", "closes_at") | typed_time_limit()
    quiz_id = building.create_quiz(call.db, call.actor, course_id, load(NewQuizSchema(), given))
    return _back(quiz_id, gettext("The quiz is made. Now give it questions."))


@area.page(f"GET {QUESTIONS}", STAFF)
def show(call: Call, quiz_id: str) -> str:
    context = quiz_context(call, quiz_id)
    bank = context["syllabus"].bank
    page = paged(enumerate(bank.slots[quiz_id], 1), 100, lambda row: str(row[0]))
    listed = [slot for _, slot in page.items if isinstance(slot, str)]
    of_course = {"course_id": context["course"].id, "limit": 1000}
    return render_template(
        "console/teacher/builder.html",
        **context,
        page=page,
        questions=current_questions(call.db, bank, listed),
        warnings=warnings_of(questions_by_id(call.db, listed).values(), context["course"].locale),
        layout_id=_layout_id(bank.slots[quiz_id]),
        tags=sorted(tags_in(bank).values()),
        classes=list_classes(call.db, call.actor, of_course).items,
        overlap=overlap_of(call.db, call.actor, quiz_id),
    )


@area.page(f"POST {QUESTIONS}", STAFF, form=show)
def arrange(call: Call, quiz_id: str) -> Response:
    """A row's fields are named after its place in the list that the page showed."""
    with building.changing_slots(call.db, call.actor, quiz_id) as slots:
        if request.form.get("layout_id") != _layout_id(slots):
            raise Conflict(CHANGED_MEANWHILE)
        counts, places = typed_counts("count/"), typed_counts("place/")
        removed = set(request.form.getlist("remove"))
        rows = {str(place): slot for place, slot in enumerate(slots, 1)}
        for row, count in counts.items():
            if isinstance(draw := rows.get(row), Draw):
                rows[row] = replace(draw, count=count, points=_typed_points(f"points/{row}"))
                removed |= set() if count else {row}
        slots[:] = [rows[row] for row in _reordered(list(rows), places) if row not in removed]
    return _back(quiz_id, gettext("Saved."))


@area.page("POST /quizzes/<quiz_id>/draws", STAFF, form=show)
def add_draw(call: Call, quiz_id: str) -> Response:
    with building.changing_slots(call.db, call.actor, quiz_id) as slots:
        given = typed("draw", "skill_id", "points") | {"tags": list(typed("tag").values())}
        slots.append(Draw.of(load(DrawSchema(), given)))
    return _back(quiz_id, gettext("The draw was added."))


@area.page("GET /quizzes/<quiz_id>/preview", STAFF)
def preview(call: Call, quiz_id: str) -> str:
    seed = asked_for(PreviewQuery)["seed"]
    return render_template(
        "console/teacher/quiz_preview.html",
        **quiz_context(call, quiz_id),
        paper=building.preview(call.db, call.actor, quiz_id, seed),
        seed=seed,
    )


def _typed_points(name: str) -> float | None:
    schema = Schema.from_dict({name: Amount(0.001, MOST_POINTS)})
    return load(schema(), typed(name)).get(name)


def _reordered(rows: list[str], places: dict[str, int]) -> list[str]:
    """Put each row whose place was changed at that place. The others keep their order."""
    moved = {row: places[row] for row in rows if places.get(row, int(row)) != int(row)}
    result = [row for row in rows if row not in moved]
    for row in sorted(moved, key=moved.__getitem__):
        result.insert(max(0, moved[row] - 1), row)
    return result


def _layout_id(slots: Sequence[Slot]) -> str:
    return digest([repr(slots)])


def _back(quiz_id: str, message: str) -> Response:
    return go(url_for(".show", quiz_id=quiz_id), message)
