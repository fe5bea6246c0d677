"""Reading quizzes: a teacher gets the keys, and a student only what is theirs to answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from operator import attrgetter
from typing import Any

from sqlalchemy import select

from app.attempts.progress import attempts_of
from app.base.identity.actor import Actor, Role
from app.core.clock import now
from app.core.errors import Conflict, NotFound
from app.core.paging import Page, matching, paginate, paginate_list
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.access import Enrolment, course_ids_of, enrolments, need_course, need_part
from app.courses.quizzes.forms import CURRENT_FORMS
from app.courses.quizzes.models import Question, Quiz
from app.courses.quizzes.papers import load_paper
from app.courses.quizzes.policy import Mode, QuizPolicy
from app.courses.quizzes.policy_store import load_policies, load_policy
from app.courses.syllabus import load_syllabus
from engines.messages import Message


@dataclass(frozen=True)
class QuizView:
    id: str
    course_id: str
    title: str
    mode: Mode
    max_attempts: int | None
    opens_at: datetime | None
    closes_at: datetime | None
    show_answers: str
    hold_total: bool
    counts: str
    recommendable: bool
    retired: bool
    released: bool
    paper_id: str
    class_id: str | None = None
    attempts_used: int | None = None
    attempts_left: int | None = None
    questions: list[dict[str, Any]] | None = None


def get_quiz(db: Db, actor: Actor, quiz_id: str) -> QuizView:
    if actor.role is not Role.STUDENT:
        need_part(db, actor, Quiz, quiz_id, "quiz")
        forms = db.execute(CURRENT_FORMS.where(Question.quiz_id == quiz_id, ~Question.retired))
        return replace(_view(load_policy(db, quiz_id)), questions=[row.form for row in forms])
    classes = enrolments(db, [actor.id])[actor.id]
    enrolment, policy = need_enrolment(db, actor.id, classes, quiz_id, now())
    return _with_questions(db, actor.id, enrolment, policy, policy.paper_id)


def get_withdrawn_quiz(db: Db, student: Actor, quiz_id: str, paper_id: str) -> QuizView:
    """A quiz that this student opened and can no longer open, with the paper that they got."""
    classes = enrolments(db, [student.id])[student.id]
    return _with_questions(db, student.id, *need_course_enrolment(db, classes, quiz_id), paper_id)


def list_quizzes(db: Db, actor: Actor, query: Mapping[str, Any]) -> Page[QuizView]:
    """Without questions, so a student may also see here what opens later."""
    if query.get("course_id"):
        need_course(db, actor, query["course_id"])
    if actor.role is Role.STUDENT:
        return _list_for_student(db, actor.id, query)
    rows = select(Quiz).where(Quiz.course_id.in_(course_ids_of(actor)))
    page = paginate(db, rows.where(*matching(Quiz, query, "course_id")), Quiz.id, query)
    policies = load_policies(db, in_list(Quiz.id, (quiz.id for quiz in page.items)))
    return page.map(lambda quiz: _view(policies[quiz.id]))


def need_enrolment(
    db: Db, student_id: str, classes: Sequence[Enrolment], quiz_id: str, at: datetime
) -> tuple[Enrolment, QuizPolicy]:
    """The class through which a student may read and hand in a quiz at this time."""
    if not (found := _find_enrolment(db, student_id, classes, quiz_id, at)):
        raise NotFound("quiz", quiz_id)
    enrolment, policy = found
    if not policy.may_read(enrolment.class_id, at):
        opens_at = policy.window(enrolment.class_id).opens_at
        problem = Message("not_open", "The quiz opens at {opens_at}.", opens_at=opens_at)
        raise Conflict(problem, code="not_open")
    return found


def need_course_enrolment(
    db: Db, classes: Sequence[Enrolment], quiz_id: str
) -> tuple[Enrolment, QuizPolicy]:
    """A class of the quiz's course, whether or not the quiz is still set for it."""
    for enrolment in classes:
        if policy := _policies(db, enrolment).get(quiz_id):
            return enrolment, policy
    raise NotFound("quiz", quiz_id)


def _find_enrolment(
    db: Db, student_id: str, classes: Sequence[Enrolment], quiz_id: str, at: datetime
) -> tuple[Enrolment, QuizPolicy] | None:
    """Of several classes that the quiz is set for, one in which it is open."""
    found = [
        (enrolment, policy)
        for enrolment in classes
        if (policy := _policies(db, enrolment).get(quiz_id))
        and policy.is_set_for(enrolment.class_id)
    ]

    def open_first(one: tuple[Enrolment, QuizPolicy]) -> tuple[bool, bool]:
        window = one[1].window(one[0].class_id, student_id)
        return not window.has_opened(at), window.has_closed(at)

    return found[0] if len(found) == 1 else min(found, key=open_first, default=None)


def _policies(db: Db, enrolment: Enrolment) -> dict[str, QuizPolicy]:
    return load_syllabus(db, enrolment.course_id, enrolment.course_revision).quizzes


def _list_for_student(db: Db, student_id: str, query: Mapping[str, Any]) -> Page[QuizView]:
    classes = enrolments(db, [student_id])[student_id]
    classes = [one for one in classes if query.get("course_id") in (None, one.course_id)]
    ids, at = {id for one in classes for id in _policies(db, one)}, now()
    attempts = attempts_of(db, student_id, list(ids))
    views = [
        _student_view(student_id, *found, attempts[id].used)
        for id in sorted(ids)
        if (found := _find_enrolment(db, student_id, classes, id, at))
    ]
    return paginate_list(views, attrgetter("id"), query)


def _with_questions(
    db: Db, student_id: str, enrolment: Enrolment, policy: QuizPolicy, paper_id: str
) -> QuizView:
    used = attempts_of(db, student_id, [policy.id])[policy.id].used
    questions = [one.for_student() for one in load_paper(db, paper_id).questions.values()]
    view = _student_view(student_id, enrolment, policy, used)
    return replace(view, paper_id=paper_id, questions=questions)


def _student_view(student_id: str, enrolment: Enrolment, policy: QuizPolicy, used: int) -> QuizView:
    return replace(
        _view(policy),
        **policy.window(enrolment.class_id, student_id)._asdict(),
        class_id=enrolment.class_id,
        attempts_used=used,
        attempts_left=policy.attempts_left(student_id, used),
    )


def _view(policy: QuizPolicy) -> QuizView:
    return QuizView(
        id=policy.id,
        course_id=policy.course_id,
        title=policy.title,
        mode=policy.mode,
        max_attempts=policy.attempt_limit,
        opens_at=policy.opens_at,
        closes_at=policy.closes_at,
        show_answers=policy.show_answers,
        hold_total=policy.hold_total,
        counts=policy.counts,
        recommendable=policy.recommendable,
        retired=policy.retired,
        released=policy.is_released(now()),
        paper_id=policy.paper_id,
    )
