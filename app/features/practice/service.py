"""What a student does in practice: start a session, open a hint, and finish a step."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select

from app.base.identity.actor import Actor
from app.base.web.allowance import write_allowance
from app.core.clock import new_id
from app.core.errors import Conflict, Invalid, NotFound, no_such
from app.core.runtime import Db
from app.courses.classes.access import need_visible
from app.features.practice.answering import answer, question_of
from app.features.practice.choosing import add_step
from app.features.practice.models import Kind, PracticeSession, PracticeStep
from app.features.practice.practising import Practising
from app.features.practice.views import Result, StepView, result_of, step_view
from app.learners.following import finish_activities, start_practice
from app.learners.store import load_learner
from engines.evidence import Evidence
from engines.library import NEVER
from engines.messages import Message
from engines.practice import StepType

ENDINGS = (StepType.DONE, StepType.ASK_TEACHER)
HAS_ENDED = Message("practice_has_ended", "This session has ended. Start a new one.")
NOT_A_QUESTION = Message("practice_not_a_question", "This step is a lesson, and takes no answer.")
NO_HINT_LEFT = Message("practice_no_hint_left", "There are no more hints for this step.")


@dataclass(slots=True)
class SessionView:
    id: str
    course_id: str
    kind: str
    skill_id: str | None
    step: StepView
    # The hints that have been opened in this step.
    hints: list[str]


@dataclass(slots=True)
class Finished:
    result: Result
    step: StepView


def start(db: Db, student: Actor, course_id: str, kind: str, goal: str | None) -> SessionView:
    who = Practising.of(db, student.id, course_id, lock=True)
    if goal and goal not in who.syllabus.skill_names:
        raise Invalid.field("skill_id", no_such("skill", goal))
    _limit_idle_starts(who, student)
    session = PracticeSession(
        id=new_id("practice", who.at),
        student_id=student.id,
        course_id=course_id,
        kind=kind,
        goal=goal,
        locale=who.classes[0].locale,
        started_at=who.at,
    )
    db.add(session)
    if goal and session.teaches:
        start_practice(db, who.key, goal)
    return view_of(who, session, add_step(who, session, None))


def finish_step(
    db: Db, student: Actor, session_id: str, step_id: str, given: Mapping[str, Any]
) -> Finished:
    """A step is finished once. Whatever is sent for it later gets the first reply."""
    who, session, step = need_step(db, student, session_id, step_id, lock=True)
    if step.type in ENDINGS:
        raise Conflict(HAS_ENDED, code="session_ended")
    if step.finished_at:
        following = step_after(db, step)
    else:
        if step.type == StepType.ACTIVITY:
            _finish_lesson(who, step, given)
        elif not who.is_withdrawn(step):
            answer(who, session, step, given)
        step.finished_at = who.at
        following = add_step(who, session, step)
    return Finished(result_of(db, session, step), step_view(db, session, following))


def open_hint(db: Db, student: Actor, session_id: str, step_id: str) -> SessionView:
    who, session, step = need_step(db, student, session_id, step_id, lock=True)
    if step.finished_at or step.hints_opened >= view_of(who, session, step).step.hint_count:
        raise Conflict(NO_HINT_LEFT, code="no_hint_left")
    step.hints_opened += 1
    return view_of(who, session, step)


def get_session(db: Db, student: Actor, session_id: str) -> SessionView:
    """A session at its last step."""
    session = _need_session(db, student, session_id)
    steps = select(PracticeStep).filter_by(session_id=session.id)
    last = db.scalars(steps.order_by(PracticeStep.number.desc()).limit(1)).one()
    return view_of(Practising.of(db, student.id, session.course_id, lock=False), session, last)


def unfinished(db: Db, student: Actor, course_id: str, kind: str) -> SessionView | None:
    """The student's latest session of this kind, unless it has ended."""
    own = select(PracticeSession.id).filter_by(student_id=student.id, course_id=course_id)
    latest = db.scalar(own.filter_by(kind=kind).order_by(PracticeSession.id.desc()).limit(1))
    view = get_session(db, student, latest) if latest else None
    return view if view and view.step.type not in ENDINGS else None


def has_been_placed(db: Db, student: Actor, course_id: str) -> bool:
    tests = select(PracticeSession.id).filter_by(student_id=student.id, course_id=course_id)
    ended = tests.filter_by(kind=Kind.PLACEMENT.value).join(PracticeStep)
    return db.scalar(ended.where(PracticeStep.type == StepType.DONE.value).limit(1)) is not None


def need_step(
    db: Db, student: Actor, session_id: str, step_id: str, *, lock: bool
) -> tuple[Practising, PracticeSession, PracticeStep]:
    """The step is read after the lock, so that a second tab finds what the first has done."""
    session = _need_session(db, student, session_id)
    who = Practising.of(db, student.id, session.course_id, lock=lock)
    step = db.need(PracticeStep, step_id, "step")
    if step.session_id != session.id:
        raise NotFound("step", step_id)
    return who, session, step


def step_after(db: Db, finished: PracticeStep) -> PracticeStep:
    steps = select(PracticeStep).filter_by(session_id=finished.session_id)
    return db.scalars(steps.filter_by(number=finished.number + 1)).one()


def answers_in(db: Db, session: PracticeSession) -> list[Evidence]:
    steps = select(PracticeStep.answered).filter_by(session_id=session.id)
    return [one.evidence for one in db.scalars(steps.order_by(PracticeStep.number)) if one]


def view_of(who: Practising, session: PracticeSession, step: PracticeStep) -> SessionView:
    """A question that was withdrawn before it was answered is not shown again."""
    shown, hints = step_view(who.db, session, step), []
    if not step.answered and (step.finished_at or who.is_withdrawn(step)):
        shown.question, shown.hint_count = None, 0
    elif step.hints_opened:
        hints = list(question_of(who.db, step).hints[: step.hints_opened])
    return SessionView(session.id, session.course_id, session.kind, session.goal, shown, hints)


def _need_session(db: Db, student: Actor, session_id: str) -> PracticeSession:
    own = PracticeSession.student_id == student.id
    return need_visible(db, PracticeSession, session_id, "practice session", own)


def _limit_idle_starts(who: Practising, student: Actor) -> None:
    """Work in a session is free of the limit on writes. Starting session after session is not."""
    own = select(PracticeStep.number).filter_by(student_id=student.id, course_id=who.key[1])
    if who.db.scalar(own.order_by(PracticeStep.id.desc()).limit(1)) == 1:
        write_allowance(who.db.runtime).spend(student)


def _finish_lesson(who: Practising, step: PracticeStep, given: Mapping[str, Any]) -> None:
    """A client may have reported it as telemetry already, and it must not count as read twice."""
    if field := next((name for name in given if name != "time_spent_seconds"), None):
        raise Invalid.field(field, NOT_A_QUESTION)
    assert step.activity_id
    if who.is_withdrawn(step):
        return
    lessons = load_learner(who.db, who.key).lessons
    if lessons.finished.get(step.activity_id, NEVER) <= step.created_at.timestamp():
        finish_activities(who.db, [(*who.key, step.activity_id, who.at)])
