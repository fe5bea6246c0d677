"""The gradebook: a row for each student, a column for each quiz, and the score that counts."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import ColumnElement, bindparam, or_

from app.attempts.models import IS_QUIZ_WORK, Submission
from app.attempts.scores.counting import WORK, Counting, awaits_acceptance
from app.base.identity.actor import Actor
from app.core.clock import now
from app.core.collections import chunked, grouped
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.access import need_class
from app.courses.classes.models import SchoolClass
from app.courses.classes.register import student_names
from app.courses.quizzes.archives import last_work_elsewhere, quizzes_of_class
from app.courses.quizzes.bank import QuestionBank
from app.courses.quizzes.policy import QuizPolicy
from app.courses.syllabus import syllabus_of
from engines.grading import total

STUDENTS_AT_ONCE = 25


def counts_for(class_id: Any, until: Any) -> ColumnElement[bool]:
    """Which of its students' work counts in a class. `until` is from `last_work_elsewhere`."""
    return or_(Submission.class_id == class_id, Submission.submitted_at <= until)


# A cell follows from the columns after the first three, but for its submission's id.
ATTEMPTS = Prepared(
    WORK.with_only_columns(Submission.student_id, Submission.quiz_id, Submission.id)
    .add_columns(Submission.status, Submission.score, Submission.max_score, Submission.late)
    .add_columns(Submission.late_accepted, Submission.after_keys_shown)
    .add_columns(Submission.needs_acceptance, Submission.released)
    .where(in_list(Submission.student_id, "students"), IS_QUIZ_WORK)
    .where(Submission.course_id == bindparam("course"))
    .where(counts_for(bindparam("class"), bindparam("until")))
)


@dataclass(frozen=True, slots=True)
class Column:
    id: str
    title: str
    heading: str
    max_score: float
    counts: str
    mode: str


class GradebookCell(Struct, gc=False):
    # Null while no graded attempt counts.
    score: float | None
    # The points of the paper that was answered. The quiz may have other questions now.
    max_score: float
    attempts: int
    # The attempt that counts; for a mean, or if none does, the latest.
    submission_id: str
    # Grading or marking is still to come, so the score may change.
    pending: bool
    # There is work that counts only once it is accepted, and some of that work is late.
    needs_acceptance: bool
    late: bool
    # An attempt that counts, or that waits to be accepted, came after the keys were shown.
    after_keys_shown: bool
    # Every attempt has been released to the student.
    released: bool


@dataclass(frozen=True, slots=True)
class GradebookLine:
    student_id: str
    name: str
    # By quiz id. A quiz that was not attempted has no cell.
    cells: dict[str, GradebookCell]
    # Of homework and exams. Practice stays out.
    total: float


@dataclass(frozen=True, slots=True)
class Gradebook:
    class_id: str
    class_name: str
    quizzes: list[Column]
    students: list[GradebookLine]


def gradebook(db: Db, actor: Actor, class_id: str, only: Sequence[str] | None = None) -> Gradebook:
    """The gradebook of all students, or `only` these, with their work from earlier classes."""
    school_class = need_class(db, actor, class_id)
    names = student_names(db, class_id, only)
    syllabus = syllabus_of(db, school_class.course_id)
    as_set = quizzes_of_class(school_class, syllabus.quizzes.values(), now())
    quizzes = {quiz.id: quiz for quiz, _ in as_set}
    cells_of = _read_cells(db, school_class, quizzes, list(names))
    columns = _columns(syllabus.bank, quizzes.values(), set().union(*cells_of.values()))
    counted = {quiz.id for quiz in quizzes.values() if quiz.marked_as}
    lines = []
    for id, name in names.items():
        own = cells_of.pop(id, {})
        cells = {column.id: own[column.id] for column in columns if column.id in own}
        scores = (cell.score or 0 for quiz_id, cell in cells.items() if quiz_id in counted)
        lines.append(GradebookLine(id, name, cells, total(scores)))
    return Gradebook(class_id, school_class.name, columns, lines)


def _read_cells(
    db: Db, room: SchoolClass, quizzes: Mapping[str, QuizPolicy], student_ids: list[str]
) -> dict[str, dict[str, GradebookCell]]:
    """The cells by student id and quiz id. The rows behind them take several times the memory."""
    cells, cell_of = {}, _cell_maker()
    where = {"course": room.course_id, "class": room.id, "until": last_work_elsewhere(room)}
    for some in chunked(student_ids, STUDENTS_AT_ONCE):
        rows = db.run(ATTEMPTS, students=some, **where)
        for student_id, own in grouped(rows, itemgetter(0)).items():
            cells[student_id] = {
                quizzes[id].id: cell_of(attempts, quizzes[id].counts)
                for id, attempts in grouped(own, itemgetter(1)).items()
                if id in quizzes
            }
    return cells


def _columns(
    bank: QuestionBank, all_quizzes: Iterable[QuizPolicy], taken: set[str]
) -> list[Column]:
    """A retired quiz or a draft has a column only if it holds someone's work."""
    quizzes = [quiz for quiz in all_quizzes if quiz.id in taken or not quiz.is_withdrawn]
    return [
        Column(quiz.id, quiz.title, heading, bank.max_score(quiz.id), quiz.counts, quiz.mode)
        for quiz, heading in zip(quizzes, _headings([quiz.title for quiz in quizzes]), strict=True)
    ]


def _headings(titles: list[str]) -> Iterator[str]:
    """Make the titles unique, by adding a number to a title that was used before."""
    used, numbers = set(titles), dict[str, int]()
    for title in titles:
        heading, is_repeat = title, title in numbers
        numbers.setdefault(title, 1)
        while is_repeat and heading in used:
            numbers[title] += 1
            heading = f"{title} ({numbers[title]})"
        used.add(heading)
        yield heading


def _cell_maker() -> Callable[[Sequence[Any], str], GradebookCell]:
    """Like `_cell`, but quicker: most cells have one attempt, and another cell has one like it."""
    made: dict[tuple[Any, ...], GradebookCell] = {}

    def cell_of(attempts: Sequence[Any], counts: str) -> GradebookCell:
        if len(attempts) > 1:
            return _cell(attempts, counts)
        [only] = attempts
        if alike := made.get(facts := only[3:]):
            return replace(alike, submission_id=only.id)
        return made.setdefault(facts, _cell(attempts, counts))

    return cell_of


def _cell(attempts: Sequence[Any], counts: str) -> GradebookCell:
    waiting = [one for one in attempts if awaits_acceptance(one)]
    eligible, counted = counting = Counting.of(attempts, counts)
    shown = (counted or attempts)[-1]
    return GradebookCell(
        score=counting.score,
        max_score=shown.max_score,
        attempts=len(attempts),
        submission_id=shown.id,
        pending=any(one.status != "graded" for one in eligible),
        needs_acceptance=bool(waiting),
        late=any(one.late for one in waiting),
        after_keys_shown=any(one.after_keys_shown for one in counted)
        or any(not one.late for one in waiting),
        released=all(one.released for one in attempts),
    )
