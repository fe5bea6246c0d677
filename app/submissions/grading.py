"""Grades submissions against their papers."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import select

from app.core.clock import now
from app.core.session import Db
from app.core.sql import among
from app.quizzes.papers import Paper, load_paper
from app.submissions.models import Answer, Submission
from engines.grading import Grade, Response, total

BLANK = Response()
SCRIPTS = select(Submission.id, Submission.paper_id, Submission.locale, Submission.responses).where(
    among(Submission.id, "ids")
)


@dataclass(slots=True)
class Graded:
    submission_id: str
    paper: Paper
    # By question id, for every question of the paper.
    grades: dict[str, Grade]
    score: float
    status: str

    @classmethod
    def of(cls, submission_id: str, paper: Paper, grades: dict[str, Grade]) -> "Graded":
        """An unmarked essay is pending, not zero: the score is that of the rest."""
        scores = [grade.score for grade in grades.values() if grade.score is not None]
        status = "graded" if len(scores) == len(grades) else "awaiting_marking"
        return cls(submission_id, paper, grades, total(scores), status)


def grade(db: Db, submission_ids: Iterable[str]) -> list[Graded]:
    graded = []
    for id, paper_id, locale, responses in db.execute(SCRIPTS, {"ids": list(submission_ids)}):
        paper = load_paper(db, paper_id)
        grades = {
            question_id: question.grade(responses.get(question_id, BLANK), locale)
            for question_id, question in paper.questions.items()
        }
        graded.append(Graded.of(id, paper, grades))
    return graded


def store(db: Db, graded: list[Graded]) -> None:
    answers = [
        {
            "submission_id": one.submission_id,
            "question_id": question_id,
            "score": None if grade.score is None else float(grade.score),
            "feedback": grade.feedback,
        }
        for one in graded
        for question_id, grade in one.grades.items()
    ]
    db.insert_many(Answer, answers)
    totals = [{"id": one.submission_id, "score": one.score, "status": one.status} for one in graded]
    db.update_many(Submission, totals, graded_at=now())
