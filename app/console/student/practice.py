"""A student's quizzes: the list, and sitting one."""

import hashlib
from contextlib import suppress
from dataclasses import replace

import msgspec
from flask import Response, g, render_template, request, url_for

from app.attempts.quiz_access import QuizView, get_quiz, get_withdrawn_quiz, list_quizzes
from app.attempts.submission_request import SubmissionRequest
from app.base.identity.actor import STUDENTS, Actor
from app.base.web.api import MEGABYTE, Call, runtime
from app.console.answers import read_answers, require_clear_answers
from app.console.forms.hidden import signed_value
from app.console.inputs import asked_for
from app.console.pages import Area, go
from app.console.student.activities import report
from app.console.student.number_reading import grading_locale
from app.console.student.own_courses import in_chosen_course
from app.core.clock import now
from app.core.errors import Conflict, NotFound, Unavailable
from app.core.fields import load
from app.core.runtime import Db
from app.courses.curriculum.models import Course
from app.courses.materials.activities import need_activity
from app.courses.quizzes.policy import Mode
from app.courses.syllabus import syllabus_of
from app.pipeline.results import list_submissions
from app.pipeline.routes import hand_in
from app.pipeline.schemas import HandInSchema
from engines.messages import Message

area = Area("practice")

QUIZ_CHANGED = Message(
    "quiz_changed", "Your teacher changed this quiz. Check it, then hand in again."
)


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
        assigned=sorted(filter(_is_set, quizzes), key=_urgency),
        practice=[quiz for quiz in quizzes if not _is_set(quiz)],
        now=now(),
    )


@area.page("GET /study/quizzes/<quiz_id>", STUDENTS)
def sit(call: Call, quiz_id: str) -> str:
    quiz, _ = _quiz_being_answered(call.db, call.actor, quiz_id)
    attempt = (quiz.attempts_used or 0) + 1
    if isinstance(g.get("refusal"), Unavailable):  # It may have been stored all the same.
        attempt = request.form.get("attempt", attempt, type=int)
    latest = {"student_id": call.actor.id, "quiz_id": quiz_id, "limit": 1}
    handed_in = next(iter(list_submissions(call.db, call.actor, latest).items), None)
    return render_template(
        "console/student/quiz.html",
        quiz=quiz,
        handed_in=handed_in,
        handed_in_kept_as=handed_in and kept_as(call.actor, quiz_id, handed_in.attempt_number),
        attempt=attempt,
        activity=_activity_of(call, quiz_id),
        edition=_edition(quiz),
        kept_as=kept_as(call.actor, quiz_id, attempt),
        now=now(),
    )


@area.page("POST /study/quizzes/<quiz_id>", STUDENTS, form=sit, max_bytes=4 * MEGABYTE)
def submit(call: Call, quiz_id: str) -> Response:
    with runtime().reading(call.actor.organization_id) as db:
        quiz, is_withdrawn = _quiz_being_answered(db, call.actor, quiz_id)
        locale = grading_locale(db, call.actor, quiz.course_id)
    if request.form.get("edition") != _edition(quiz):
        raise Conflict(QUIZ_CHANGED)
    questions = quiz.questions or []
    require_clear_answers(questions, request.form, locale)
    answers = read_answers(questions, request.form)
    body = load(HandInSchema(), {"quiz_id": quiz_id, "answers": answers})
    # One key for one attempt: neither a double click nor a stale tab uses up another.
    key = f"console/{request.form.get('attempt', '')[:9]}/{quiz_id}"
    handin = SubmissionRequest.of(call.actor, body, key)
    receipt = hand_in(replace(handin, withdrawn_paper_id=quiz.paper_id) if is_withdrawn else handin)
    if activity_id := _activity_of(call, quiz_id):
        report(call, activity_id, "complete")
    return go(url_for("console.practice_results.show", submission_id=receipt.submission_id))


def kept_as(student: Actor, quiz_id: str, attempt: int) -> str:
    """The name under which the browser keeps an attempt's answers."""
    return f"{student.organization_id}/{student.id}/{quiz_id}/{attempt}"


def _quiz_being_answered(db: Db, student: Actor, quiz_id: str) -> tuple[QuizView, bool]:
    """The quiz, and whether it was withdrawn since the student opened it. It is still graded."""
    try:
        return get_quiz(db, student, quiz_id), False
    except (NotFound, Conflict):
        if not (paper_id := signed_value("paper")):
            raise
        return get_withdrawn_quiz(db, student, quiz_id, paper_id), True


def _activity_of(call: Call, quiz_id: str) -> str | None:
    """The activity that led to this quiz, if one did and it is still there."""
    if wanted := request.args.get("activity"):
        with suppress(NotFound):
            return wanted if need_activity(call.db, call.actor, wanted).quiz_id == quiz_id else None
    return None


def _is_set(quiz: QuizView) -> bool:
    return quiz.mode is not Mode.PRACTICE


def _urgency(quiz: QuizView) -> tuple[bool, float]:
    """What is still to do comes first, the nearest close first."""
    return bool(quiz.attempts_used), quiz.closes_at.timestamp() if quiz.closes_at else float("inf")


def _edition(quiz: QuizView) -> str:
    """Changes with what a student sees, but not with a mended key."""
    return hashlib.blake2b(msgspec.json.encode(quiz.questions), digest_size=8).hexdigest()
