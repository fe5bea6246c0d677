"""Item analysis of a quiz, over the submissions that the actor may see."""

from collections.abc import Mapping
from math import isclose
from typing import Any

from sqlalchemy import select

from app.attempts.access import sees_submission
from app.attempts.grading import BLANK
from app.attempts.models import Submission
from app.base.identity.actor import Actor
from app.core.paging import matching
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.access import need_class, need_part
from app.courses.quizzes.models import Quiz
from app.courses.quizzes.papers import Paper, load_paper
from app.learners.evidence import SCORES
from engines.item_analysis import Analysis, AnalysisSettings, Scored, analyse

RESPONSES = Prepared(
    select(Submission.id, Submission.paper_id, Submission.responses, Submission.locale)
    .where(in_list(Submission.id, "ids"))
    .order_by(Submission.id)
)


def analyse_quiz(db: Db, actor: Actor, quiz_id: str, query: Mapping[str, Any]) -> Analysis:
    """Analyse first attempts by default, since students have often seen the keys after one."""
    quiz = need_part(db, actor, Quiz, quiz_id, "quiz")
    assert quiz.paper_id
    paper = load_paper(db, quiz.paper_id)
    if query.get("class_id"):
        need_class(db, actor, query["class_id"])
    chosen = _chosen(db, actor, quiz_id, query)
    scores: dict[str, dict[str, float]] = {id: {} for id in chosen}
    for id, question_id, score in db.run(SCORES, ids=chosen):
        if question_id in paper.questions:
            scores[id][question_id] = score
    rows = db.run(RESPONSES, ids=chosen)
    taken = {id: load_paper(db, id) for id in {row.paper_id for row in rows}}
    papers = [_scored(scores[row.id], taken[row.paper_id], paper, row) for row in rows]
    return analyse(list(paper.questions.values()), papers, db.settings.of(AnalysisSettings))


def _chosen(db: Db, actor: Actor, quiz_id: str, query: Mapping[str, Any]) -> list[str]:
    graded = select(Submission.student_id, Submission.id).filter_by(quiz_id=quiz_id)
    graded = graded.where(Submission.score.is_not(None), sees_submission(actor))
    rows = db.execute(graded.where(*matching(Submission, query, "class_id"))).all()
    attempts = query.get("attempts", "first")
    if attempts == "all":
        return [row.id for row in rows]
    # Ids sort by time, and the dictionary keeps each student's last id in this order.
    ordered = sorted([(student, id) for student, id in rows], reverse=attempts == "first")
    return list(dict(ordered).values())


def _scored(scores: Mapping[str, float], old: Paper, now: Paper, row: Any) -> dict[str, Scored]:
    """The scores in current points. A question that was voided only at the time is left out."""
    return {
        id: Scored(
            row.responses.get(id, BLANK),
            score if old.points[id] == now.points[id] else score / old.points[id] * now.points[id],
            row.locale,
            None if old.versions[id].id == now.versions[id].id else _score_now(id, old, now, row),
        )
        for id, score in scores.items()
        if now.questions[id].voided or not old.questions[id].voided
    }


def _score_now(question_id: str, taken: Paper, now: Paper, row: Any) -> float | None:
    """The score by the current key. None if the old key gave the same share of the points."""
    before, question = taken.questions[question_id], now.questions[question_id]
    response = row.responses.get(question_id, BLANK)
    old = before.grade(response, row.locale).score
    new = question.grade(question.convert_response(response, before), row.locale).score
    if old is None or new is None:
        return None
    return None if isclose(old / before.points, new / question.points, abs_tol=1e-6) else float(new)
