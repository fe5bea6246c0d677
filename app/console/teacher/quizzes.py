"""A quiz: how its questions did, and its settings."""

from flask import Response, render_template, url_for
from flask_babel import gettext

from app.attempts.deadlines import count_open_attempts
from app.attempts.progress import count_students_shown_keys
from app.attempts.release import release_quiz
from app.base.identity.actor import STAFF
from app.base.web.api import Call
from app.console.inputs import asked_for, ticked, typed
from app.console.pages import Area, go
from app.console.teacher.lists import paged
from app.console.teacher.quiz_pages import quiz_context, typed_time_limit
from app.console.teacher.times import typed_times
from app.core.clock import now
from app.core.fields import load
from app.courses.classes.access import need_course, need_part
from app.courses.quizzes.drawing import current_questions
from app.courses.quizzes.models import Quiz
from app.courses.quizzes.policy import Mode
from app.courses.quizzes.policy_store import load_policy
from app.courses.quizzes.schemas import QuizChangeSchema
from app.courses.syllabus import syllabus_of
from app.features.authoring.overlap import overlap_of
from app.features.authoring.questions import list_questions, questions_by_id
from app.features.authoring.scheduling import change_quiz, class_names
from app.features.authoring.warnings import warnings_of
from app.features.enrolment.service import list_classes
from app.features.marking.analysis import analyse_quiz
from app.features.marking.schemas import AnalysisQuery
from app.pipeline.monitoring import lookup
from engines.item_analysis import as_written

area = Area("courses_quizzes")


@area.page("GET /quizzes/<quiz_id>", STAFF)
def show(call: Call, quiz_id: str) -> str:
    quiz = need_part(call.db, call.actor, Quiz, quiz_id, "quiz")
    query = asked_for(AnalysisQuery)
    analysis = analyse_quiz(call.db, call.actor, quiz_id, query)
    flagged_first = sorted(
        enumerate(analysis.items, 1), key=lambda item: "suspect_key" not in item[1].flags
    )
    syllabus = syllabus_of(call.db, quiz.course_id)
    left_out = {"quiz_id": quiz_id, "retired": True, "limit": 1000}
    regrades = {"type": "regrade", "trigger_id": quiz_id, "limit": 5}
    course = need_course(call.db, call.actor, quiz.course_id)
    page = paged(flagged_first, 50, lambda item: item[1].question_id)
    forms = questions_by_id(call.db, [item.question_id for _, item in page.items])
    return render_template(
        "console/teacher/analysis.html",
        course=course,
        quiz=quiz,
        analysis=analysis,
        left_out=list_questions(call.db, call.actor, left_out).items,
        page=page,
        warnings=warnings_of(forms.values(), course.locale),
        questions=current_questions(
            call.db, syllabus.bank, (one.question_id for one in analysis.items)
        ),
        syllabus=syllabus,
        as_written=as_written,
        classes=list_classes(call.db, call.actor, {"course_id": quiz.course_id, "limit": 1000}),
        regrades=lookup.list_workflows(call.db, call.actor, regrades).items,
    )


@area.page("GET /quizzes/<quiz_id>/settings", STAFF)
def settings(call: Call, quiz_id: str) -> str:
    context = quiz_context(call, quiz_id)
    of_course = {"course_id": context["course"].id, "limit": 1000}
    return render_template(
        "console/teacher/quiz_settings.html",
        **context,
        classes=list_classes(call.db, call.actor, of_course).items,
        class_names=class_names(call.db, context["quiz"]),
        open_attempts=count_open_attempts(call.db, quiz_id),
        overlap=overlap_of(call.db, call.actor, quiz_id),
        students_shown_keys=count_students_shown_keys(call.db, quiz_id),
        now=now(),
    )


@area.page("POST /quizzes/<quiz_id>/settings", STAFF, form=settings)
def change(call: Call, quiz_id: str) -> Response:
    need_part(call.db, call.actor, Quiz, quiz_id, "quiz")
    given = {
        "max_attempts": None,
        **typed("mode", "title", "max_attempts", "show_answers", "counts"),
        **typed_times("opens_at", "closes_at"),
        **typed_time_limit(),
        **ticked(
            "shuffle_questions", "hold_total", "free_for_practice", "recommendable", "retired"
        ),
    }
    changes, message = load(QuizChangeSchema(), given), gettext("Saved.")
    before = load_policy(call.db, quiz_id)
    # The form shows the present mode as chosen. Leaving it so is not a choice of practice.
    if changes.get("mode") == Mode.PRACTICE and before.is_practice and not before.named_mode:
        del changes["mode"]
    change_quiz(call.db, call.actor, quiz_id, changes)
    if given.get("mode") == Mode.PRACTICE and not load_policy(call.db, quiz_id).is_practice:
        message = gettext("Saved. With these rules it is an exam. You can choose another mode.")
    return go(url_for(".settings", quiz_id=quiz_id), message)


@area.page("POST /quizzes/<quiz_id>/release", STAFF, form=settings)
def release(call: Call, quiz_id: str) -> Response:
    release_quiz(call.db, call.actor, quiz_id)
    return go(url_for(".settings", quiz_id=quiz_id), gettext("It is released."))
