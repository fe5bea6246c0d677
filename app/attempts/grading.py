"""Grades submissions against their papers."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from operator import or_

from sqlalchemy import func, select

from app.attempts.models import Grades, StoredGrade, Submission
from app.attempts.scores.changes import is_anyone_listening, watch
from app.core.catalogue import translate
from app.core.clock import now
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.quizzes.models import Question, Quiz
from app.courses.quizzes.papers import Paper, load_papers, store_papers
from app.courses.quizzes.renewal import renewed, versions_on
from engines.grading import Grade, Response, total
from engines.messages import Message

BLANK = Response()
# Not joins, because PostgreSQL may then read all submissions of each quiz.
_REGRADED_PAPER = func.coalesce(
    select(Quiz.regraded_paper_id).where(Quiz.id == Submission.quiz_id).scalar_subquery(),
    select(Question.regraded_paper_id)
    .where(Question.id == Submission.practice_question_id)
    .scalar_subquery(),
)

Responses = dict[str, Response]


@dataclass(slots=True)
class Graded:
    submission_id: str
    # With the student's values for its variables.
    paper: Paper
    # By question id, for every question of the paper.
    grades: dict[str, Grade]
    score: float
    status: str
    # If the paper is newer than the one stored with the submission: its responses, carried over.
    carried: Responses | None

    @classmethod
    def of(
        cls, submission_id: str, paper: Paper, grades: dict[str, Grade], carried: Responses | None
    ) -> "Graded":
        """An unmarked essay is pending, not zero: the score is that of the rest."""
        scores = [grade.score for grade in grades.values() if grade.score is not None]
        status = "graded" if len(scores) == len(grades) else "awaiting_marking"
        return cls(submission_id, paper, grades, total(scores), status, carried)

    def with_grade(self, question_id: str, grade: Grade) -> "Graded":
        grades = self.grades | {question_id: grade}
        return self.of(self.submission_id, self.paper, grades, self.carried)


def grade(db: Db, submission_ids: Iterable[str], newer_paper_id: str | None = None) -> list[Graded]:
    """Grade each on its own paper, updated to `newer_paper_id` or to its quiz's last regrade.

    So a submission that arrived just before a key was fixed is also graded with the new key.
    A change to a score that counts is announced if the caller goes on to store these.
    """
    graded = []
    rows = db.run(_responses(), ids=list(submission_ids))
    watch(db, {(row.student_id, row.quiz_id) for row in rows if row.is_heard and row.quiz_id})
    papers = load_papers(db, (row.paper_id for row in rows))
    for id, paper_id, locale, responses, seed, regraded_paper_id, *_ in rows:
        newer, own, carried = newer_paper_id or regraded_paper_id, papers[paper_id], None
        paper = (renewed(db, own, versions_on(db, newer), seed) if newer else own).with_values(seed)
        if paper.id != paper_id:
            responses = carried = _carried(responses, own.with_values(seed), paper)
        grades = {
            question_id: _translated(
                question.grade(responses.get(question_id, BLANK), locale), locale
            )
            for question_id, question in paper.questions.items()
        }
        graded.append(Graded.of(id, paper, grades, carried))
    return graded


def store(db: Db, graded: list[Graded]) -> None:
    results = [
        {"id": one.submission_id, "score": one.score, "status": one.status}
        | {"grades": _stored(one.grades)}
        for one in graded
    ]
    moved = [one for one in graded if one.carried is not None]
    store_papers(db, {one.paper.id: one.paper.row for one in moved}.values())
    papers = [
        {"id": one.submission_id, "responses": one.carried}
        | {"paper_id": one.paper.id, "max_score": one.paper.max_score}
        for one in moved
    ]
    # In a regrade all have a new paper, and then one write of each row is enough.
    if len(papers) == len(results):
        results, papers = list(map(or_, results, papers)), []
    db.update_many(Submission, results, graded_at=now())
    db.update_many(Submission, papers)


def stored_grades(db: Db, submission_id: str) -> Grades:
    return db.execute(select(Submission.grades).filter_by(id=submission_id)).scalar_one()


def _stored(grades: dict[str, Grade]) -> Grades:
    return {
        id: StoredGrade(None if grade.score is None else float(grade.score), grade.feedback)
        for id, grade in grades.items()
    }


@cache
def _responses() -> Prepared:
    """Made on first use, because the listeners are found in packages that import this one."""
    return Prepared(
        select(Submission.id, Submission.paper_id, Submission.locale, Submission.responses)
        .add_columns(Submission.seed, _REGRADED_PAPER, Submission.student_id, Submission.quiz_id)
        .add_columns(is_anyone_listening().label("is_heard"))
        .where(in_list(Submission.id, "ids"))
        # Rows are written in this order, as in `update_standings`, so the two cannot deadlock.
        .order_by(Submission.id)
    )


def _translated(grade: Grade, locale: str) -> Grade:
    """Feedback is stored as text, so grading's own remarks are translated first."""
    if isinstance(grade.feedback, Message):
        return Grade(grade.score, translate(grade.feedback, locale))
    return grade


def _carried(responses: Responses, earlier: Paper, paper: Paper) -> Responses:
    return {
        id: paper.questions[id].convert_response(response, earlier.questions[id])
        for id, response in responses.items()
    }
