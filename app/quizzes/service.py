"""Reading quizzes: a teacher gets the keys, and a student only what is theirs to answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import func, select

from app.classes.access import Enrolment, course_ids_of, enrolments, need_course, need_part
from app.core.clock import now
from app.core.errors import Conflict, NotFound
from app.core.paging import Page, matching, paginate
from app.core.session import Db
from app.curriculum.syllabus import load_syllabus
from app.identity.actor import Actor, Role
from app.quizzes.authoring import CURRENT_FORMS
from app.quizzes.models import Question, Quiz
from app.quizzes.papers import load_paper
from app.quizzes.terms import QUIZ_FIELDS, QuizHeading, Terms
from app.submissions.models import Submission


@dataclass(frozen=True)
class QuizView(QuizHeading):
    course_id: str
    class_id: str | None = None
    attempts_used: int | None = None
    attempts_left: int | None = None
    questions: list[dict[str, Any]] | None = None


def get_quiz(db: Db, actor: Actor, quiz_id: str) -> QuizView:
    quiz = need_part(db, actor, Quiz, quiz_id, "quiz")
    if actor.role is not Role.STUDENT:
        forms = db.execute(CURRENT_FORMS.where(Question.quiz_id == quiz_id, ~Question.retired))
        return replace(_view(quiz), questions=[row.form for row in forms])
    classes = enrolments(db, [actor.id])[actor.id]
    enrolment, terms = way_in(db, actor.id, classes, quiz_id)
    require_opened(terms, enrolment.class_id, actor.id, now())
    questions = load_paper(db, terms.paper_id).questions.values()
    [view] = _as_set_for(db, actor.id, classes, [quiz])
    return replace(view, questions=[question.for_student() for question in questions])


def list_quizzes(db: Db, actor: Actor, query: Mapping[str, Any]) -> Page[QuizView]:
    """Without questions, so a student may also see here what opens later."""
    if query.get("course_id"):
        need_course(db, actor, query["course_id"])
    rows = select(Quiz).where(Quiz.course_id.in_(course_ids_of(actor)))
    rows = rows.where(*matching(Quiz, query, "course_id"))
    if actor.role is not Role.STUDENT:
        return paginate(db, rows, Quiz.id, query).map(_view)
    page = paginate(db, rows.where(~Quiz.retired), Quiz.id, query)
    views = _as_set_for(db, actor.id, enrolments(db, [actor.id])[actor.id], page.items)
    return Page(views, page.total, page.next)


def way_in(
    db: Db, student_id: str, classes: Sequence[Enrolment], quiz_id: str
) -> tuple[Enrolment, Terms]:
    """The class through which a student takes a quiz. Of several, one where it is open."""
    ways = [
        (enrolment, terms)
        for enrolment in classes
        if (terms := _quizzes(db, enrolment).get(quiz_id)) and not terms.retired
    ]
    if not ways:
        raise NotFound("quiz", quiz_id)
    if len(ways) == 1:
        return ways[0]

    def hindrance(way: tuple[Enrolment, Terms]) -> tuple[bool, bool]:
        window = way[1].window(way[0].class_id, student_id)
        return not window.has_opened(now()), window.has_closed(now())

    return min(ways, key=hindrance)


def require_opened(terms: Terms, class_id: str, student_id: str, at: datetime) -> None:
    window = terms.window(class_id, student_id)
    if not window.has_opened(at):
        raise Conflict(f"The quiz opens at {window.opens_at:%Y-%m-%d %H:%M} UTC.", code="not_open")


def _quizzes(db: Db, enrolment: Enrolment) -> dict[str, Terms]:
    return load_syllabus(db, enrolment.course_id, enrolment.course_revision).quizzes


def _view(quiz: Quiz) -> QuizView:
    return QuizView(course_id=quiz.course_id, **{name: getattr(quiz, name) for name in QUIZ_FIELDS})


def _as_set_for(
    db: Db, student_id: str, classes: Sequence[Enrolment], quizzes: Sequence[Quiz]
) -> list[QuizView]:
    attempts = select(Submission.quiz_id, func.count()).where(Submission.student_id == student_id)
    used = dict(db.execute(attempts.group_by(Submission.quiz_id)).all())
    views = []
    for quiz in quizzes:
        enrolment, terms = way_in(db, student_id, classes, quiz.id)
        views.append(
            replace(
                _view(quiz),
                **terms.window(enrolment.class_id, student_id)._asdict(),
                class_id=enrolment.class_id,
                attempts_used=used.get(quiz.id, 0),
                attempts_left=terms.attempts_left(student_id, used.get(quiz.id, 0)),
            )
        )
    return views
