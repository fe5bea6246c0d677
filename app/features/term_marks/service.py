"""A term's marks. The console, the API, the spreadsheets and the report cards all show these."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.base.identity.actor import Actor
from app.core.runtime import Db
from app.courses.classes.access import need_class
from app.features.marking.gradebook import GradebookLine, gradebook
from app.features.term_marks.cells import (
    SETTLED,
    MarkCell,
    empty_cell,
    entered_cell,
    handed_in_cell,
)
from app.features.term_marks.columns import MarkColumn, columns_of
from app.features.term_marks.entries import entries_of
from app.features.term_marks.models import Term
from app.features.term_marks.terms import term_named, terms_of
from engines.term_marks import CategoryMarks, Scale, mean_mark, term_mark


@dataclass(frozen=True, slots=True)
class MarkLine:
    student_id: str
    name: str
    # By column id.
    cells: dict[str, MarkCell]
    # The mean of each category, by its id.
    means: dict[str, float | None]
    mark: float | None
    # Some column that counts has a mark still to come.
    provisional: bool


@dataclass(frozen=True, slots=True)
class TermMarks:
    term: Term
    # In the order of their categories.
    columns: list[MarkColumn]
    students: list[MarkLine]


def term_marks(
    db: Db,
    actor: Actor,
    class_id: str,
    term_id: str,
    only: Sequence[str] | None = None,
    *,
    for_family: bool = False,
) -> TermMarks:
    """The marks of all students, or `only` these.

    With `for_family`, an exam has no cell and no part in any figure until it is released.
    """
    room = need_class(db, actor, class_id)
    terms = terms_of(db, room)
    term, all_columns = term_named(terms, term_id), columns_of(db, room, terms).values()
    columns = [
        column
        for category in term.categories
        for column in all_columns
        if (column.term_id, column.category_id) == (term.id, category.id)
    ]
    students = gradebook(db, actor, class_id, only).students
    entries = entries_of(db, class_id, [student.student_id for student in students])
    lines = []
    for student in students:
        cells = {
            column.id: _cell(column, term, student, entry)
            for column in columns
            for entry in [entries.get((column.id, student.student_id))]
            if not (for_family and _is_withheld(column, student, entry))
        }
        lines.append(_line(student, cells, columns, term))
    return TermMarks(term, columns, lines)


def _cell(column: MarkColumn, term: Term, student: GradebookLine, entry: str | None) -> MarkCell:
    if entry:
        return entered_cell(entry, column, term)
    if work := student.cells.get(column.id):
        return handed_in_cell(work, term)
    return empty_cell(column, term, student.student_id)


def _is_withheld(column: MarkColumn, student: GradebookLine, entry: str | None) -> bool:
    """Whether families may not see this mark yet. Online work has a release of its own."""
    if not column.quiz:
        return False
    if not entry and (work := student.cells.get(column.id)):
        return column.quiz.is_exam and not work.released
    return column.quiz.is_withheld


def _line(
    student: GradebookLine, cells: dict[str, MarkCell], columns: list[MarkColumn], term: Term
) -> MarkLine:
    marks: dict[str, list[float]] = {category.id: [] for category in term.categories}
    provisional = False
    for column in columns:
        if column.counts:
            cell = cells.get(column.id)
            provisional |= cell is None or cell.state not in SETTLED
            if cell and cell.mark is not None:
                marks[column.category_id].append(cell.mark)
    means = {id: mean_mark(own) for id, own in marks.items()}
    weighted = (CategoryMarks(category.weight, marks[category.id]) for category in term.categories)
    mark = term_mark(weighted, Scale(term.scale))
    return MarkLine(student.student_id, student.name, cells, means, mark, provisional)
