"""Saving quizzes and questions. A question is never changed: it gets a new version."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import select

from app.core.clock import new_id
from app.core.errors import Conflict, Invalid
from app.core.session import Db
from app.core.sql import among
from app.curriculum.models import Indicator, Skill
from app.curriculum.parts import Fields, ids_in, require, save_parts, without_nulls
from app.identity.actor import Actor
from app.quizzes.models import Question, QuestionVersion, Quiz
from app.quizzes.papers import store_papers
from app.quizzes.terms import QUIZ_FIELDS

MAX_QUESTIONS = 10_000
CURRENT_FORMS = (
    select(Question.id, Question.quiz_id, Question.version, QuestionVersion.form)
    .join_from(Question, QuestionVersion, QuestionVersion.id == Question.version_id)
    .order_by(Question.position)
)


def save_quizzes(db: Db, actor: Actor, course_id: str, quizzes: Sequence[Fields]) -> None:
    """Call it inside `editing`. A quiz that exists needs only its `id` and what changes."""
    save_parts(db, Quiz, "quiz", course_id, quizzes)
    by_path = {
        f"quizzes.{place}.questions.{number}.": form
        for place, quiz in enumerate(quizzes)
        for number, form in enumerate(quiz.get("questions", ()))
    }
    require_skills(db, course_id, by_path)
    asked = [(quiz["id"], form) for quiz in quizzes for form in quiz.get("questions", ())]
    _save_questions(db, actor, course_id, asked)
    set_papers(db, [quiz["id"] for quiz in quizzes])


def set_papers(db: Db, quiz_ids: Iterable[str]) -> None:
    """Point each quiz at its questions as they now stand."""
    papers: dict[str, list[str]] = {quiz_id: [] for quiz_id in quiz_ids}
    asked = select(Question.quiz_id, Question.version_id).where(among(Question.quiz_id, papers))
    for quiz_id, version_id in db.execute(
        asked.where(~Question.retired).order_by(Question.position)
    ):
        papers[quiz_id].append(version_id)
    for quiz_id, paper in papers.items():
        if len(paper) > MAX_QUESTIONS:
            raise Invalid(f"The quiz {quiz_id!r} would have over {MAX_QUESTIONS:,} questions.")
    ids = store_papers(db, list(papers.values()))
    db.update_many(Quiz, [{"id": q, "paper_id": id} for q, id in zip(papers, ids, strict=True)])


def read_quizzes(db: Db, course_id: str) -> list[dict[str, Any]]:
    forms: dict[str, list[Fields]] = {}
    for row in db.execute(CURRENT_FORMS.where(Question.course_id == course_id, ~Question.retired)):
        forms.setdefault(row.quiz_id, []).append(row.form)
    return [
        {**without_nulls(quiz, *QUIZ_FIELDS), "questions": forms.get(quiz.id, [])}
        for quiz in db.scalars(select(Quiz).filter_by(course_id=course_id).order_by(Quiz.position))
    ]


def require_skills(db: Db, course_id: str, by_path: Mapping[str, Fields]) -> None:
    """Each question's skill and indicator must be the course's. A path begins a field's name."""
    skills, indicators = ids_in(db, Skill, course_id), ids_in(db, Indicator, course_id)
    for path, form in by_path.items():
        require(form.get("skill_id"), skills, "skill", f"{path}skill_id")
        require(form.get("indicator_id"), indicators, "indicator", f"{path}indicator_id")


def _save_questions(db: Db, actor: Actor, course_id: str, asked: list[tuple[str, Fields]]) -> None:
    given = among(Question.id, (form["id"] for _, form in asked))
    stored = db.execute(CURRENT_FORMS.where(given, Question.course_id == course_id))
    current = {row.id: row for row in stored}
    rows, versions = [], []
    for quiz_id, form in asked:
        id = form["id"]
        row = {"id": id, "quiz_id": quiz_id, "retired": False}
        row |= {name: form.get(name) for name in ("skill_id", "indicator_id")}
        before = current.get(id)
        if before and before.quiz_id != quiz_id:
            raise Conflict(f"The question id {id!r} belongs to the quiz {before.quiz_id!r}.")
        form = _with_voiding(form, before.form if before else {})
        if before is None or before.form != form:
            version_id, number = new_id("qv"), before.version + 1 if before else 1
            row |= {"version_id": version_id, "version": number}
            versions.append({"id": version_id, "question_id": id, "version": number, "form": form})
        rows.append(row)
    save_parts(db, Question, "question", course_id, rows, within="quiz_id")
    db.insert_many(QuestionVersion, versions, created_by=actor.id)


def _with_voiding(form: Fields, before: Fields) -> Fields:
    """A question that was thrown out stays so, until a form says `voided: false`."""
    rest = {name: value for name, value in form.items() if name != "voided"}
    return rest | {"voided": True} if form.get("voided", before.get("voided")) else rest
