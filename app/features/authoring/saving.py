"""Saving quizzes and questions. A question is never changed: it gets a new version."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import select

from app.attempts.release import PolicyChange, changing_policies
from app.base.identity.actor import Actor
from app.core.clock import new_id
from app.core.collections import grouped
from app.core.errors import Conflict, Invalid
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.curriculum.models import Course, Indicator, Skill
from app.courses.curriculum.parts import Fields, ids_in, require, save_parts, without_nulls
from app.courses.quizzes.forms import CURRENT_FORMS, MAX_QUESTIONS
from app.courses.quizzes.models import Question, QuestionVersion, Quiz
from app.courses.quizzes.papers import store_papers
from app.courses.quizzes.policy import QuizPolicy
from app.courses.quizzes.policy_store import load_policies
from app.courses.quizzes.times import in_zone
from engines.messages import Message

IN_A_COURSE = (
    *("id", "title", "max_attempts", "opens_at", "closes_at", "show_answers", "hold_total"),
    *("counts", "recommendable", "retired"),
)


def save_quizzes(db: Db, actor: Actor, course_id: str, quizzes: Sequence[Fields]) -> None:
    """Call it inside `editing`. A quiz that exists needs only its `id` and what changes."""
    _save_settings(db, course_id, quizzes)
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
    """Point each quiz at a paper of its current questions."""
    papers: dict[str, list[str]] = {quiz_id: [] for quiz_id in quiz_ids}
    asked = select(Question.quiz_id, Question.version_id).where(in_list(Question.quiz_id, papers))
    for quiz_id, version_id in db.execute(
        asked.where(~Question.retired).order_by(Question.position)
    ):
        papers[quiz_id].append(version_id)
    for quiz_id, paper in papers.items():
        if len(paper) > MAX_QUESTIONS:
            problem = Message(
                "quiz_too_long", "The quiz {id!r} would have over {most:,} questions."
            )
            raise Invalid(problem.format(id=quiz_id, most=MAX_QUESTIONS))
    ids = store_papers(db, list(papers.values()))
    db.update_many(Quiz, [{"id": q, "paper_id": id} for q, id in zip(papers, ids, strict=True)])


def read_quizzes(db: Db, course_id: str) -> list[dict[str, Any]]:
    rows = db.execute(CURRENT_FORMS.where(Question.course_id == course_id, ~Question.retired))
    by_quiz = grouped(rows, lambda row: row.quiz_id)
    return [
        {**_settings(quiz), "questions": [row.form for row in by_quiz.get(quiz.id, ())]}
        for quiz in load_policies(db, Quiz.course_id == course_id).values()
    ]


def require_times_in_order(changes: Iterable[PolicyChange]) -> None:
    """No class may be left with a close that comes before its opening."""
    for before, after in changes:
        for class_id in ("", *after.by_class):
            opens_at, closes_at = window = after.window(class_id)
            if not (opens_at and closes_at and closes_at < opens_at):
                continue
            if not before or window != before.window(class_id):
                problem = Message(
                    "closes_before_opening",
                    "A quiz cannot close before it opens. “{title}” would open at {opens_at}, "
                    "and close at {closes_at}.",
                    title=after.title,
                    **window._asdict(),
                )
                raise Invalid.field("closes_at", problem)


def require_skills(db: Db, course_id: str, by_path: Mapping[str, Fields]) -> None:
    """Raise if a skill or indicator is not in the course. The path prefixes the error's field."""
    skills, indicators = ids_in(db, Skill, course_id), ids_in(db, Indicator, course_id)
    for path, form in by_path.items():
        require(form.get("skill_id"), skills, "skill", f"{path}skill_id")
        require(form.get("indicator_id"), indicators, "indicator", f"{path}indicator_id")


def _save_settings(db: Db, course_id: str, quizzes: Sequence[Fields]) -> None:
    """Save all but the questions. An import gives `default_mode` to make a quiz a draft."""
    time_zone = db.need(Course, course_id, "course").time_zone
    rows = [
        in_zone(quiz, time_zone) | ({"named_mode": quiz["mode"]} if "mode" in quiz else {})
        for quiz in quizzes
    ]
    with changing_policies(db, [quiz["id"] for quiz in quizzes]) as changes:
        save_parts(db, Quiz, "quiz", course_id, rows)
    require_times_in_order(changes)


def _settings(quiz: QuizPolicy) -> dict[str, Any]:
    """The settings for a course file. Default practice names no mode, so times make it an exam."""
    mode = {"mode": quiz.mode.value} if quiz.named_mode or not quiz.is_practice else {}
    return without_nulls(quiz, *IN_A_COURSE) | mode


def _save_questions(db: Db, actor: Actor, course_id: str, asked: list[tuple[str, Fields]]) -> None:
    given = in_list(Question.id, (form["id"] for _, form in asked))
    own = CURRENT_FORMS.add_columns(Question.version_id).where(Question.course_id == course_id)
    current = {row.id: row for row in db.execute(own.where(given))}
    rows, versions = [], []
    for quiz_id, form in asked:
        id = form["id"]
        row = {"id": id, "quiz_id": quiz_id, "retired": False}
        row |= {name: form.get(name) for name in ("skill_id", "indicator_id")}
        before = current.get(id)
        if before and before.quiz_id != quiz_id:
            problem = Message(
                "question_of_other_quiz", "The question id {id!r} belongs to the quiz {quiz_id!r}."
            )
            raise Conflict(problem.format(id=id, quiz_id=before.quiz_id))
        form = _with_voiding(form, before.form if before else {})
        if before is None or before.form != form:
            version_id = new_id("qv", after=before.version_id if before else None)
            number = before.version + 1 if before else 1
            row |= {"version_id": version_id, "version": number}
            versions.append({"id": version_id, "question_id": id, "version": number, "form": form})
        rows.append(row)
    save_parts(db, Question, "question", course_id, rows, within="quiz_id")
    db.insert_many(QuestionVersion, versions, created_by=actor.id)


def _with_voiding(form: Fields, before: Fields) -> Fields:
    """A voided question stays voided until a form says `voided: false`."""
    rest = {name: value for name, value in form.items() if name != "voided"}
    return rest | {"voided": True} if form.get("voided", before.get("voided")) else rest
