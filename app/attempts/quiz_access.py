"""Reading quizzes: a teacher gets the keys, and a student only what is theirs to answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from math import inf
from operator import attrgetter
from typing import Any

from sqlalchemy import select

from app.attempts.progress import attempts_of
from app.attempts.views import open_attempt, open_attempt_ids
from app.base.identity.actor import Actor, Role
from app.core.clock import now
from app.core.errors import Conflict, NotFound
from app.core.paging import Page, matching, paginate, paginate_list
from app.core.runtime import Db
from app.courses.classes.access import Enrolment, course_ids_of, enrolments, need_course, need_part
from app.courses.quizzes.drawing import draw_paper
from app.courses.quizzes.forms import LISTED_FORMS
from app.courses.quizzes.models import Quiz, QuizSlot
from app.courses.quizzes.papers import Paper, load_paper
from app.courses.quizzes.policy import Mode, QuizPolicy
from app.courses.quizzes.slots import Draw
from app.courses.syllabus import Syllabus, load_syllabus, syllabus_of
from engines.messages import Message
from engines.seeds import random_number


@dataclass(frozen=True)
class QuizView:
    id: str
    course_id: str
    title: str
    mode: Mode
    max_attempts: int | None
    opens_at: datetime | None
    closes_at: datetime | None
    time_limit_seconds: int | None
    shuffle_questions: bool
    attempt_required: bool
    question_count: int
    max_score: float
    free_for_practice: bool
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
    open_attempt_id: str | None = None
    view: str = "without_keys"
    questions: list[dict[str, Any]] | None = None

    def showing(self, paper: Paper, seed: int | None) -> "QuizView":
        """With the questions and totals of a student's own paper."""
        return replace(
            self,
            paper_id=paper.id,
            question_count=len(paper.questions),
            max_score=paper.max_score,
            questions=paper.for_student(seed),
        )


def get_quiz(db: Db, actor: Actor, quiz_id: str) -> QuizView:
    if actor.role is not Role.STUDENT:
        syllabus = syllabus_of(db, need_part(db, actor, Quiz, quiz_id, "quiz").course_id)
        questions = _with_keys(db, syllabus, quiz_id)
        return replace(_view(syllabus, quiz_id), view="with_keys", questions=questions)
    classes = enrolments(db, [actor.id])[actor.id]
    enrolment, policy = need_enrolment(db, actor.id, classes, quiz_id, now())
    used = attempts_of(db, actor.id, [quiz_id])[quiz_id].used
    attempt = open_attempt(db, actor.id, quiz_id) if policy.has_attempts else None
    view = student_view(db, actor.id, enrolment, policy, used, attempt.id if attempt else None)
    if view.attempt_required:
        return view
    if attempt:
        return view.showing(load_paper(db, attempt.paper_id), attempt.seed)
    # With no attempt to hold a seed, a shuffled quiz gets its order from the student's id.
    seed = random_number(used, actor.id) if policy.shuffle_questions else None
    return view.showing(paper_for(db, enrolment, policy, 0, now()), seed)


def list_quizzes(db: Db, actor: Actor, query: Mapping[str, Any]) -> Page[QuizView]:
    """Without questions, so a student may also see here what opens later."""
    if query.get("course_id"):
        need_course(db, actor, query["course_id"])
    if actor.role is Role.STUDENT:
        return _list_for_student(db, actor.id, query)
    rows = select(Quiz).where(Quiz.course_id.in_(course_ids_of(actor)))
    page = paginate(db, rows.where(*matching(Quiz, query, "course_id")), Quiz.id, query)
    syllabuses = {id: syllabus_of(db, id) for id in {quiz.course_id for quiz in page.items}}
    return page.map(lambda quiz: _view(syllabuses[quiz.course_id], quiz.id))


def paper_for(db: Db, enrolment: Enrolment, quiz: QuizPolicy, seed: int, at: datetime) -> Paper:
    """The paper for a student who starts now. It lacks the questions that other quizzes hold."""
    syllabus = _syllabus(db, enrolment)
    return draw_paper(db, syllabus.bank, quiz, seed, syllabus.sharing.left_out_of(quiz, at))


def need_enrolment(
    db: Db,
    student_id: str,
    classes: Sequence[Enrolment],
    quiz_id: str,
    at: datetime,
    class_id: str | None = None,
) -> tuple[Enrolment, QuizPolicy]:
    """The class through which a student may read and hand in a quiz at this time."""
    if class_id and not (classes := [one for one in classes if one.class_id == class_id]):
        raise NotFound("class", class_id)
    if not (found := _find_enrolment(db, student_id, classes, quiz_id, at)):
        raise NotFound("quiz", quiz_id)
    enrolment, policy = found
    if not policy.may_read(enrolment.class_id, at):
        opens_at = policy.window(enrolment.class_id).opens_at
        problem = Message("not_open", "The quiz opens at {opens_at}.", opens_at=opens_at)
        raise Conflict(problem, code="not_open")
    return found


def is_set_for_student(db: Db, student_id: str, quiz_id: str) -> bool:
    """Also true if it opens later, or if it was withdrawn while they have an attempt open."""
    classes = enrolments(db, [student_id])[student_id]
    found = _find_enrolment(db, student_id, classes, quiz_id, now())
    return bool(found) or quiz_id in open_attempt_ids(db, student_id)


def student_view(
    db: Db,
    student_id: str,
    enrolment: Enrolment,
    policy: QuizPolicy,
    used: int,
    open_id: str | None,
) -> QuizView:
    """The quiz with this student's times and attempts, and without its questions."""
    return replace(
        _view(_syllabus(db, enrolment), policy.id),
        **policy.window(enrolment.class_id, student_id)._asdict(),
        time_limit_seconds=policy.time_allowed(student_id),
        class_id=enrolment.class_id,
        attempts_used=used,
        attempts_left=policy.attempts_left(student_id, used),
        open_attempt_id=open_id,
    )


def _find_enrolment(
    db: Db, student_id: str, classes: Sequence[Enrolment], quiz_id: str, at: datetime
) -> tuple[Enrolment, QuizPolicy] | None:
    """Of several classes that the quiz is set for, the one that gives the student most time."""
    found = [
        (enrolment, policy)
        for enrolment in classes
        if (policy := (syllabus := _syllabus(db, enrolment)).quizzes.get(quiz_id))
        and policy.is_set_for(enrolment.class_id)
        and not syllabus.halves.hides_quiz(quiz_id, student_id)
    ]

    def open_first(one: tuple[Enrolment, QuizPolicy]) -> tuple[bool, bool, float]:
        window = one[1].window(one[0].class_id, student_id)
        closes_at = window.closes_at.timestamp() if window.closes_at else inf
        return window.has_closed(at), not window.has_opened(at), -closes_at

    return found[0] if len(found) == 1 else min(found, key=open_first, default=None)


def _syllabus(db: Db, enrolment: Enrolment) -> Syllabus:
    return load_syllabus(db, enrolment.course_id, enrolment.course_revision)


def _list_for_student(db: Db, student_id: str, query: Mapping[str, Any]) -> Page[QuizView]:
    classes = enrolments(db, [student_id])[student_id]
    classes = [one for one in classes if query.get("course_id") in (None, one.course_id)]
    known = {id: (one, quiz) for one in classes for id, quiz in _syllabus(db, one).quizzes.items()}
    attempts, open_ids = attempts_of(db, student_id, list(known)), open_attempt_ids(db, student_id)
    views, at = [], now()
    for id in sorted(known):
        # A quiz that was withdrawn stays in the list while the student has an attempt open.
        if (found := _find_enrolment(db, student_id, classes, id, at)) or id in open_ids:
            enrolment, quiz = found or known[id]
            used, open_id = attempts[id].used, open_ids.get(id)
            views.append(student_view(db, student_id, enrolment, quiz, used, open_id))
    return paginate_list(views, attrgetter("id"), query)


def _with_keys(db: Db, syllabus: Syllabus, quiz_id: str) -> list[dict[str, Any]]:
    rows = db.execute(LISTED_FORMS.where(QuizSlot.quiz_id == quiz_id))
    forms = {row.id: row.form for row in rows}
    return [
        slot.as_given() if isinstance(slot, Draw) else forms[slot]
        for slot in syllabus.bank.slots[quiz_id]
        if isinstance(slot, Draw) or slot in forms
    ]


def _view(syllabus: Syllabus, quiz_id: str) -> QuizView:
    policy = syllabus.quizzes[quiz_id]
    return QuizView(
        id=policy.id,
        course_id=policy.course_id,
        title=policy.title,
        mode=policy.mode,
        max_attempts=policy.attempt_limit,
        opens_at=policy.opens_at,
        closes_at=policy.closes_at,
        time_limit_seconds=policy.time_limit_seconds,
        shuffle_questions=policy.shuffle_questions,
        attempt_required=syllabus.requires_attempt(policy),
        question_count=syllabus.bank.question_count(quiz_id),
        max_score=syllabus.bank.max_score(quiz_id),
        free_for_practice=policy.free_for_practice,
        show_answers=policy.show_answers,
        hold_total=policy.hold_total,
        counts=policy.counts,
        recommendable=policy.recommendable,
        retired=policy.retired,
        released=policy.is_released(now()),
        paper_id=policy.paper_id,
    )
