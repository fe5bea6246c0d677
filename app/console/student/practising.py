"""Practice and placement: one step on each page. None of it needs a script."""

from typing import Any

from flask import Response, render_template, request, url_for

from app.base.identity.actor import STUDENTS
from app.base.web.api import Call
from app.console.answers import read_answers, require_clear_answers
from app.console.charts.levels import scale_of
from app.console.inputs import typed
from app.console.pages import Area, go
from app.console.student.activities import report
from app.console.student.own_courses import in_chosen_course, own_skills
from app.core.errors import Invalid
from app.core.fields import load
from app.courses.curriculum.models import Activity, Course
from app.features.content.hints import hints_for
from app.features.practice import service, views
from app.features.practice.models import Kind, PracticeSession, PracticeStep
from app.features.practice.schemas import PracticeAnswerSchema, PracticeStartSchema
from engines.messages import Message
from engines.practice import PracticeRules, StepType

area = Area("study_practice")

STEP = "/study/practice/<session_id>/<step_id>"
KNOWN_LEVELS = ("mastered", "review", "inferred")
NO_ANSWER = Message("practice_no_answer", "Give an answer, or choose “I do not know”.")
NOT_CHECKED = Message("practice_not_checked", "Not checked yet. Look at your answer again.")


@area.page("POST /study/practice", STUDENTS, is_limited=False)
def start(call: Call) -> Response:
    """A placement test that was left halfway goes on where it stopped."""
    asked = load(PracticeStartSchema(), typed("course_id", "kind", "skill_id"))
    course_id, kind = asked["course_id"], asked["kind"]
    left = kind == Kind.PLACEMENT and service.unfinished(call.db, call.actor, course_id, kind)
    session = left or service.start(call.db, call.actor, course_id, kind, asked["skill_id"])
    return _to_step(session.id, session.step.id)


@area.page(f"GET {STEP}", STUDENTS)
def show(call: Call, session_id: str, step_id: str) -> str:
    db = call.db
    who, session, step = service.need_step(db, call.actor, session_id, step_id, lock=False)
    view = service.view_of(who, session, step)
    if step.type in service.ENDINGS:
        return _ending(call, session, view)
    following = service.step_after(db, step) if step.finished_at else None
    if step.activity_id and who.is_withdrawn(step):
        return _page("withdrawn_lesson", session, view)
    if step.activity_id:
        lesson = db.need(Activity, step.activity_id, "activity")
        hints = hints_for(db, lesson.id)
        return _page("lesson", session, view, lesson=lesson, hints=hints, following=following)
    if not following:
        return _page("question", session, view, number=len(service.answers_in(db, session)) + 1)
    result, offers_break = views.result_of(db, session, step), _is_time_for_break(call, following)
    return _page(
        "result", session, view, result=result, following=following, offers_break=offers_break
    )


@area.page(f"POST {STEP}", STUDENTS, form=show, is_limited=False)
def finish(call: Call, session_id: str, step_id: str) -> Response:
    """Practice stays on the question, to show how it went. Placement goes on at once."""
    who, session, step = service.need_step(call.db, call.actor, session_id, step_id, lock=True)
    question, was_open = service.view_of(who, session, step).step.question, not step.finished_at
    given = _answer_to(question, session.locale) if question and was_open else {}
    try:
        finished = service.finish_step(call.db, call.actor, session_id, step_id, given)
    except Invalid as error:
        problems = [problem for _, problem in error.problems()]
        raise Invalid(NOT_CHECKED, {step.question_id: problems}) from None
    if step.activity_id and was_open and not who.is_withdrawn(step):
        # With the step's own time, so that the lesson does not count as read twice.
        report(call, step.activity_id, "complete", step.finished_at)
    stays = question is not None and session.teaches
    return _to_step(session_id, step_id if stays else finished.step.id)


@area.page(f"POST {STEP}/hints", STUDENTS, is_limited=False)
def hint(call: Call, session_id: str, step_id: str) -> Response:
    service.open_hint(call.db, call.actor, session_id, step_id)
    return _to_step(session_id, step_id, _anchor="hint")


@area.page("GET /study/placement", STUDENTS)
@in_chosen_course
def placement(call: Call, course: Course) -> str:
    """What the student's answers say that they know, and where they should start."""
    skills = own_skills(call, course.id)
    known = {id: one for id, one in skills.items() if one.level in KNOWN_LEVELS}
    others = (one for id, one in skills.items() if id not in known)
    return render_template(
        "console/practice/placement.html",
        known=list(known.values()),
        starts=[one for one in others if known.keys() >= set(one.prerequisites)],
        skill_count=len(skills),
        scale=scale_of(call.db.settings),
    )


def _answer_to(question: dict[str, Any], locale: str) -> dict[str, Any]:
    if "unknown" in request.form:
        return {}
    try:
        require_clear_answers([question], request.form, locale)
    except Invalid as error:
        raise Invalid(NOT_CHECKED, error.details) from None
    if not (answers := read_answers([question], request.form)):
        raise Invalid(NOT_CHECKED, {question["id"]: [NO_ANSWER]})
    return load(PracticeAnswerSchema(), answers[0])


def _is_time_for_break(call: Call, following: PracticeStep) -> bool:
    """A session with a goal goes on until that is mastered, however long it takes."""
    stretch = call.db.settings.of(PracticeRules).practice_questions
    return following.type == StepType.QUESTION and following.number % stretch == 1


def _ending(call: Call, session: PracticeSession, view: service.SessionView) -> str:
    answers, skills = service.answers_in(call.db, session), own_skills(call, session.course_id)
    practised = dict.fromkeys(id for answer in answers for id in answer.skill_ids)
    return _page(
        "ending",
        session,
        view,
        answered=len(answers),
        right=sum(answer.outcome == 1 for answer in answers),
        skills=[skills[id] for id in practised if id in skills],
        scale=scale_of(call.db.settings),
    )


def _page(name: str, session: PracticeSession, view: service.SessionView, **more: Any) -> str:
    shown = {"practice": session, "step": view.step, "opened": view.hints}
    return render_template(f"console/practice/{name}.html", **shown, **more)


def _to_step(session_id: str, step_id: str, **more: Any) -> Response:
    return go(url_for(".show", session_id=session_id, step_id=step_id, **more))
