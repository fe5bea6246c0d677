"""A paper is a quiz's questions as they stood at one time. It never changes, so it is cached."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select

from app.core.cache import immutable
from app.core.session import Db
from app.core.sql import among
from app.quizzes.models import QuestionVersion, QuizPaper
from engines.grading import Question, build_question, total


@dataclass(frozen=True)
class Paper:
    id: str
    # By id, in the order they are asked.
    questions: dict[str, Question]
    points: dict[str, float]
    max_score: float


@immutable(20_000, size=lambda paper: len(paper.questions) + 1)
def load_paper(db: Db, paper_id: str) -> Paper:
    ids = db.need(QuizPaper, paper_id, "paper").version_ids
    rows = select(QuestionVersion.id, QuestionVersion.form).where(among(QuestionVersion.id, ids))
    forms = dict(db.execute(rows).all())
    questions = {forms[id]["id"]: build_question(forms[id]) for id in ids}
    points = {id: float(question.points) for id, question in questions.items()}
    return Paper(paper_id, questions, points, total(points.values()))


def store_papers(db: Db, papers: Sequence[Sequence[str]]) -> list[str]:
    """Takes each paper's version ids and returns its id. An unchanged paper keeps its id."""
    ids = [hashlib.sha256(" ".join(paper).encode()).hexdigest()[:20] for paper in papers]
    rows = [{"id": id, "version_ids": paper} for id, paper in zip(ids, papers, strict=True)]
    db.insert_missing(QuizPaper, rows)
    return ids
