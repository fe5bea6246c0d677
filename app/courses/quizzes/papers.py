"""A paper is a quiz's questions as they stood at one time. It never changes, so it is cached."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from sqlalchemy import bindparam, select

from app.core.cache import immutable
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.quizzes.models import QuestionVersion, QuizPaper
from engines.grading import Question, build_question, total

VERSION_IDS = Prepared(select(QuizPaper.version_ids).where(QuizPaper.id == bindparam("id")))
FORMS = Prepared(
    select(QuestionVersion.id, QuestionVersion.version, QuestionVersion.form).where(
        in_list(QuestionVersion.id, "ids")
    )
)


class PaperEntry(NamedTuple):
    number: int
    id: str
    question: Question


@dataclass(frozen=True)
class Paper:
    id: str
    # All by question id, in the order they are asked.
    versions: dict[str, PaperEntry]
    questions: dict[str, Question]
    points: dict[str, float]
    max_score: float

    @classmethod
    def of(cls, versions: Sequence[PaperEntry]) -> "Paper":
        questions = {version.question.id: version.question for version in versions}
        points = {id: float(question.points) for id, question in questions.items()}
        by_question = dict(zip(questions, versions, strict=True))
        id = _digest([version.id for version in versions])
        return cls(id, by_question, questions, points, total(points.values()))

    @property
    def version_ids(self) -> list[str]:
        return [version.id for version in self.versions.values()]


_cached = immutable(20_000, size=lambda paper: len(paper.questions) + 1)


@_cached
def load_paper(db: Db, paper_id: str) -> Paper:
    [(ids,)] = db.run(VERSION_IDS, id=paper_id)
    versions = {
        id: PaperEntry(number, id, build_question(form))
        for id, number, form in db.run(FORMS, ids=ids)
    }
    return Paper.of([versions[id] for id in ids])


@_cached
def renewed_paper(db: Db, paper_id: str, newer_id: str) -> Paper:
    """The same questions, each at the later of its versions on the two papers. It is not stored.

    No question ever returns to an older version, so regrades may overlap and end in any order.
    """
    own, newer = load_paper(db, paper_id).versions, load_paper(db, newer_id).versions
    return Paper.of(
        [
            max(version, newer.get(id, version), key=attrgetter("number"))
            for id, version in own.items()
        ]
    )


def max_scores(db: Db, paper_ids: Iterable[str]) -> dict[str, float]:
    """Each paper's total points, in two statements and without building its questions."""
    stored = select(QuizPaper.id, QuizPaper.version_ids).where(in_list(QuizPaper.id, paper_ids))
    papers = dict(db.execute(stored).all())
    asked = in_list(QuestionVersion.id, (id for ids in papers.values() for id in ids))
    forms = db.execute(select(QuestionVersion.id, QuestionVersion.form).where(asked))
    points = {id: form.get("points", 1) for id, form in forms}
    return {paper_id: total(points[id] for id in ids) for paper_id, ids in papers.items()}


def store_papers(db: Db, papers: Sequence[Sequence[str]]) -> list[str]:
    """Store papers, given as lists of version ids, and return their ids, which are digests."""
    ids = [_digest(paper) for paper in papers]
    rows = [{"id": id, "version_ids": paper} for id, paper in zip(ids, papers, strict=True)]
    db.insert_missing(QuizPaper, rows)
    return ids


def _digest(version_ids: Sequence[str]) -> str:
    return hashlib.sha256(" ".join(version_ids).encode()).hexdigest()[:20]
