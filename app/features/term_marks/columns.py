"""Which columns a class has, and the term and the category of each."""

from dataclasses import dataclass
from datetime import date
from zoneinfo import ZoneInfo

from sqlalchemy import select

from app.core.clock import now
from app.core.runtime import Db
from app.courses.classes.models import SchoolClass
from app.courses.curriculum.models import Course
from app.features.term_marks.class_quizzes import ClassQuiz, class_quizzes
from app.features.term_marks.models import StoredColumn, Term
from app.features.term_marks.terms import term_named, term_on
from engines.term_marks import Scale


@dataclass(frozen=True, slots=True)
class MarkColumn:
    id: str
    title: str
    term_id: str
    category_id: str
    # What a typed score is out of. A quiz's own score is out of the paper that was answered.
    out_of: float
    counts: bool
    # None for marks from paper.
    quiz: ClassQuiz | None

    @property
    def kind(self) -> str:
        return str(self.quiz.policy.marked_as) if self.quiz else "paper"


def columns_of(db: Db, room: SchoolClass, terms: list[Term]) -> dict[str, MarkColumn]:
    """The columns of all terms, by id: homework and exams in course order, then those for paper."""
    rows = select(StoredColumn).filter_by(class_id=room.id).order_by(StoredColumn.id)
    stored = {row.id: row for row in db.scalars(rows.execution_options(populate_existing=True))}
    zone, columns = _time_zone(db, room), {}
    for quiz in class_quizzes(db, room):
        id = quiz.policy.id
        if quiz.is_for_all or quiz.has_work or id in stored:
            row = stored.get(id) or StoredColumn(id=id, counts=True)
            day = (quiz.dated or quiz.at).astimezone(zone).date()
            term_id = row.term_id or term_on(terms, day).id
            columns[id] = _column(row, term_named(terms, term_id), quiz)
    for row in stored.values():
        if row.title and row.term_id:
            columns[row.id] = _column(row, term_named(terms, row.term_id), None)
    return columns


def today(db: Db, room: SchoolClass) -> date:
    return now().astimezone(_time_zone(db, room)).date()


def _time_zone(db: Db, room: SchoolClass) -> ZoneInfo:
    return ZoneInfo(db.need(Course, room.course_id, "course").time_zone)


def _column(row: StoredColumn, term: Term, quiz: ClassQuiz | None) -> MarkColumn:
    is_placed = any(category.id == row.category_id for category in term.categories)
    return MarkColumn(
        id=row.id,
        title=quiz.policy.title if quiz else str(row.title),
        term_id=term.id,
        category_id=str(row.category_id) if is_placed else _usual_category(term, quiz),
        out_of=row.out_of or Scale(term.scale).top,
        counts=row.counts,
        quiz=quiz,
    )


def _usual_category(term: Term, quiz: ClassQuiz | None) -> str:
    """The first category, or in per cent the second for an exam.

    On ten points a term has one mid-term and one final test, which only the teacher can name.
    """
    is_test = quiz is not None and quiz.is_exam and term.scale == Scale.PERCENT
    return term.categories[:2][-1].id if is_test else term.categories[0].id
