"""A student's quizzes: the list, and the page on which they sit one."""

from contextlib import suppress

from flask import Response, g, render_template, request, url_for
from flask_babel import gettext

from app.attempts.quiz_access import QuizView, list_quizzes
from app.attempts.sittings import get_sitting
from app.base.identity.actor import STUDENTS
from app.base.web.api import MEGABYTE, Call, runtime
from app.console.forms import receipts
from app.console.forms.rendering import with_stored_values
from app.console.inputs import asked_for
from app.console.pages import Area, go
from app.console.saved_fields import fields_of
from app.console.student.activities import report
from app.console.student.own_courses import in_chosen_course
from app.console.student.quiz_form import read_form, save_changes
from app.console.student.sittings import attempt_of_form, edition_of, state_of, storage_key
from app.core.clock import now
from app.core.errors import NotFound
from app.courses.curriculum.models import Course
from app.courses.materials.activities import need_activity
from app.courses.quizzes.policy import Mode
from app.courses.syllabus import syllabus_of
from app.pipeline.finishing import finish_batcher
from app.pipeline.results import list_submissions

area = Area("quizzes")
area.add_app_template_global(with_stored_values)

MAX_BYTES = 4 * MEGABYTE


@area.page("GET /study/quizzes", STUDENTS)
@in_chosen_course
def index(call: Call, course: Course) -> str:
    query = asked_for(limit=1000) | {"course_id": course.id}
    page = list_quizzes(call.db, call.actor, query)
    by_id = {quiz.id: quiz for quiz in page.items}
    quizzes = [by_id[id] for id in syllabus_of(call.db, course.id).quizzes if id in by_id]
    return render_template(
        "console/student/quizzes.html",
        page=page,
        assigned=sorted(filter(_is_assigned, quizzes), key=urgency),
        practice=[quiz for quiz in quizzes if not _is_assigned(quiz)],
        now=now(),
    )


@area.page("GET /study/quizzes/<quiz_id>", STUDENTS)
def take(call: Call, quiz_id: str) -> str:
    """The questions, or the rules if the questions show only in an attempt. It starts nothing."""
    sitting = get_sitting(call.db, call.actor.id, quiz_id)
    latest = {"student_id": call.actor.id, "quiz_id": quiz_id, "limit": 1}
    earlier = list_submissions(call.db, call.actor, latest).items if sitting.number > 1 else []
    answers = sitting.attempt.answers if sitting.attempt else {}
    return render_template(
        "console/student/quiz.html",
        sitting=sitting,
        quiz=sitting.quiz,
        answers=answers,
        saved_fields=fields_of(answers),
        edition=edition_of(sitting),
        storage_key=storage_key(call.actor, quiz_id, sitting.number),
        last_submission=next(iter(earlier), None),
        activity=_activity_of(call, quiz_id),
        state=state_of(sitting.attempt),
        now=now(),
    )


@area.page("POST /study/quizzes/<quiz_id>/start", STUDENTS, form=take, is_limited=False)
def start(call: Call, quiz_id: str) -> Response:
    receipts.skip()
    attempt_of_form(call.actor, quiz_id)
    return go(g.page_address)


@area.page(
    "POST /study/quizzes/<quiz_id>/save",
    STUDENTS,
    form=take,
    max_bytes=MAX_BYTES,
    is_limited=False,
)
def save(call: Call, quiz_id: str) -> Response:
    """For a browser without JavaScript."""
    _, changes = read_form(call.actor, quiz_id)
    save_changes(changes)
    return go(g.page_address, gettext("Your answers are saved."))


@area.page(
    "POST /study/quizzes/<quiz_id>", STUDENTS, form=take, max_bytes=MAX_BYTES, is_limited=False
)
def hand_in(call: Call, quiz_id: str) -> Response:
    attempt, changes = read_form(call.actor, quiz_id)
    receipt = finish_batcher(runtime())(changes)
    # In the form's own transaction, this write would have the form compared with the next attempt.
    with Call(call.actor) as apart:
        if not attempt.submission_id and (activity_id := _activity_of(apart, quiz_id)):
            report(apart, activity_id, "complete")
    return go(url_for("console.quizzes_results.show", submission_id=receipt.submission_id))


def urgency(quiz: QuizView) -> tuple[bool, bool, float]:
    """Sort open attempts first, then the quizzes that are still to do, and each by closing time."""
    closes = quiz.closes_at.timestamp() if quiz.closes_at else float("inf")
    return not quiz.open_attempt_id, bool(quiz.attempts_used), closes


def _activity_of(call: Call, quiz_id: str) -> str | None:
    """The id of the activity that led to this quiz, if there is one and it is still active."""
    if wanted := request.args.get("activity"):
        with suppress(NotFound):
            return wanted if need_activity(call.db, call.actor, wanted).quiz_id == quiz_id else None
    return None


def _is_assigned(quiz: QuizView) -> bool:
    return quiz.mode is not Mode.PRACTICE
