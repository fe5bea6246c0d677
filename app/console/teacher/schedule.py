"""Setting a quiz for a class, and giving one student more time or more attempts."""

from flask import Response, render_template, request, url_for
from flask_babel import gettext

from app.attempts.deadlines import count_open_attempts
from app.attempts.progress import count_students_shown_keys
from app.attempts.release import release_quiz
from app.base.identity.actor import STAFF
from app.base.web.api import Call
from app.console.inputs import typed
from app.console.pages import Area, go
from app.console.teacher.lists import paged
from app.console.teacher.times import for_field, typed_times
from app.core.clock import now
from app.core.errors import Invalid
from app.core.fields import load
from app.courses.classes.access import need_active_class, need_class
from app.courses.classes.register import student_labels, students_in
from app.courses.quizzes.schemas import ExtensionSchema, QuizChangeSchema
from app.courses.syllabus import syllabus_of
from app.features.authoring import scheduling
from app.features.authoring.overlap import overlap_of
from app.features.invigilation.overview import need_quiz_of_class

area = Area("classes_schedule")
area.add_app_template_filter(for_field, "for_time_field")

QUIZ = "/classes/<class_id>/quizzes/<quiz_id>"


@area.page("GET /classes/<class_id>/quizzes", STAFF)
def index(call: Call, class_id: str) -> str:
    room = need_class(call.db, call.actor, class_id)
    quizzes = syllabus_of(call.db, room.course_id).quizzes.values()
    set_first = sorted(quizzes, key=lambda quiz: class_id not in quiz.by_class)
    page = paged((quiz for quiz in set_first if not quiz.retired), 100)
    return render_template("console/teacher/schedule.html", room=room, page=page, now=now())


@area.page(f"GET {QUIZ}", STAFF)
def show(call: Call, class_id: str, quiz_id: str) -> str:
    room = need_class(call.db, call.actor, class_id)
    quiz = need_quiz_of_class(call.db, call.actor, class_id, quiz_id)
    labels = student_labels(call.db, class_id)
    return render_template(
        "console/teacher/set_quiz.html",
        room=room,
        quiz=quiz,
        students=[(one.id, labels[one.id]) for one in students_in(call.db, class_id)],
        class_names=scheduling.class_names(call.db, quiz),
        students_shown_keys=count_students_shown_keys(call.db, quiz_id),
        open_attempts=count_open_attempts(call.db, quiz_id),
        overlap=overlap_of(call.db, call.actor, quiz_id),
        syllabus=syllabus_of(call.db, room.course_id),
        now=now(),
    )


@area.page(f"POST {QUIZ}", STAFF, form=show)
def assign(call: Call, class_id: str, quiz_id: str) -> Response:
    given = load(QuizChangeSchema(), typed("mode") | typed_times("opens_at", "closes_at"))
    scheduling.assign(call.db, call.actor, quiz_id, class_id, given, given.get("mode"))
    return _back(class_id, quiz_id, gettext("The quiz is set for this class."))


@area.page(f"POST {QUIZ}/take-back", STAFF, form=show)
def unassign(call: Call, class_id: str, quiz_id: str) -> Response:
    scheduling.take_back(call.db, call.actor, quiz_id, class_id)
    return _back(class_id, quiz_id, gettext("The quiz is no longer set for this class."))


@area.page(f"POST {QUIZ}/release", STAFF, form=show)
def release(call: Call, class_id: str, quiz_id: str) -> Response:
    need_class(call.db, call.actor, class_id)
    release_quiz(call.db, call.actor, quiz_id)
    return _back(class_id, quiz_id, gettext("It is released."))


@area.page(f"POST {QUIZ}/extensions", STAFF, form=show)
def extend(call: Call, class_id: str, quiz_id: str) -> Response:
    """A field that is left blank keeps what the student was given before."""
    need_active_class(call.db, call.actor, class_id)
    given = typed("extra_attempts", "extra_minutes")
    if until := typed_times("until")["until"]:
        given["closes_at"] = until
    try:
        allowance = load(ExtensionSchema(), given)
        scheduling.extend(call.db, call.actor, quiz_id, request.form["student_id"], allowance)
    except Invalid as error:
        if "closes_at" not in error.details:
            raise
        # On this page, `closes_at` is the class's.
        raise Invalid.fields({"until": error.details["closes_at"]}) from None
    return _back(class_id, quiz_id, gettext("The extension is given."))


@area.page(f"POST {QUIZ}/extensions/withdraw", STAFF, form=show)
def withdraw(call: Call, class_id: str, quiz_id: str) -> Response:
    scheduling.withdraw_extension(call.db, call.actor, quiz_id, request.form["student_id"])
    return _back(class_id, quiz_id, gettext("The extension is withdrawn."))


def _back(class_id: str, quiz_id: str, message: str) -> Response:
    return go(url_for(".show", class_id=class_id, quiz_id=quiz_id), message)
