"""A class's gradebook and mastery grid, as CSV or XLSX."""

from collections.abc import Iterator

from app.base.files.basics import File
from app.base.files.tables.writing import Value, write_table
from app.base.identity.actor import Actor
from app.core.catalogue import translate
from app.core.runtime import Db
from app.courses.classes.access import need_class
from app.features.marking.gradebook import Column, GradebookCell, GradebookLine, gradebook
from app.features.reports.service import GridRow, mastery_grid
from engines.messages import Message


def gradebook_sheet(db: Db, actor: Actor, class_id: str, format: str, locale: str = "en") -> File:
    """Export the scores. Notes have their own column, so that score cells can be summed."""
    book = gradebook(db, actor, class_id)
    quizzes = [f"{quiz.heading} / {quiz.max_score:.10g}" for quiz in book.quizzes]
    header = ["id", "name", *quizzes, "total", "notes"]
    rows = (_row(line, book.quizzes, locale) for line in book.students)
    table = write_table(format, "Gradebook", header, rows)
    return File.named(f"{book.class_name} gradebook", format, table)


def _row(line: GradebookLine, quizzes: list[Column], locale: str) -> list[Value]:
    cells = [(quiz, line.cells.get(quiz.id)) for quiz in quizzes]
    notes = [
        f"{quiz.heading}: {translate(note, locale)}"
        for quiz, cell in cells
        if cell
        for note in _notes(quiz, cell)
    ]
    scores = [cell.score if cell else None for _, cell in cells]
    return [line.student_id, line.name, *scores, line.total, ". ".join(notes) or None]


def _notes(quiz: Column, cell: GradebookCell) -> Iterator[Message]:
    if cell.pending:
        yield Message("note_not_fully_marked", "not fully marked")
    if cell.late:
        yield Message("note_late", "late work not accepted")
    elif cell.needs_acceptance:
        yield Message("note_not_accepted", "work not accepted yet")
    if cell.after_keys_shown:
        yield Message("note_after_keys", "handed in after the keys were shown")
    if cell.score is not None and cell.max_score != quiz.max_score:
        yield Message("note_out_of", "out of {most:.10g}", most=cell.max_score)


def mastery_sheet(db: Db, actor: Actor, class_id: str, format: str) -> File:
    """A skill without enough evidence has an empty cell, which is not a mastery of 0."""
    grid = mastery_grid(db, actor, class_id)
    names = {skill.skill_id: skill.name for skill in grid.skills}
    rows: list[list[Value]] = [
        [
            row.student_id,
            row.name,
            *(_mastery(row, id) for id in names),
            ", ".join(names[id] for id in row.root_gaps) or None,
        ]
        for row in grid.items
    ]
    table = write_table(format, "Mastery", ["id", "name", *names.values(), "root gaps"], rows)
    return File.named(f"{need_class(db, actor, class_id).name} mastery", format, table)


def _mastery(row: GridRow, skill_id: str) -> float | None:
    cell = row.skills.get(skill_id)
    return round(cell.mastery, 4) if cell and cell.is_known else None
