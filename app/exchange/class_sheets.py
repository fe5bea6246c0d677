"""A class's gradebook and mastery grid, as CSV or XLSX."""

from collections.abc import Iterator

from app.classes.access import need_class
from app.core.session import Db
from app.exchange.files import File
from app.exchange.tables.writing import Value, write_table
from app.identity.actor import Actor
from app.marking.gradebook import Cell, Column, Line, gradebook
from app.reports.service import mastery_grid


def gradebook_sheet(db: Db, actor: Actor, class_id: str, format: str) -> File:
    """A score's cell holds a number or nothing, so it can be summed. Caveats have a column."""
    book = gradebook(db, actor, class_id)
    quizzes = [f"{quiz.title} / {quiz.max_score:.10g}" for quiz in book.quizzes]
    header = ["id", "name", *quizzes, "total", "notes"]
    table = write_table(format, "Gradebook", header, (_row(s, book.quizzes) for s in book.students))
    return File.named(f"{book.class_name} gradebook", format, table)


def _row(line: Line, quizzes: list[Column]) -> list[Value]:
    cells = [(quiz, line.cells.get(quiz.id)) for quiz in quizzes]
    notes = [f"{quiz.title}: {note}" for quiz, cell in cells if cell for note in _notes(quiz, cell)]
    scores = [cell.score if cell else None for _, cell in cells]
    return [line.student_id, line.name, *scores, line.total, ". ".join(notes) or None]


def _notes(quiz: Column, cell: Cell) -> Iterator[str]:
    if cell.pending:
        yield "not fully marked"
    if cell.late:
        yield "late work not accepted"
    if cell.after_keys_shown:
        yield "handed in after the keys were shown"
    if cell.score is not None and cell.max_score != quiz.max_score:
        yield f"out of {cell.max_score:.10g}"


def mastery_sheet(db: Db, actor: Actor, class_id: str, format: str) -> File:
    """A skill without evidence has an empty cell, which is not the same as a mastery of 0."""
    grid = mastery_grid(db, actor, class_id)
    names = {skill.skill_id: skill.name for skill in grid.skills}
    rows: list[list[Value]] = [
        [
            row.student_id,
            row.name,
            *(round(row.skills[id].mastery, 4) if id in row.skills else None for id in names),
            ", ".join(names[id] for id in row.root_gaps) or None,
        ]
        for row in grid.items
    ]
    table = write_table(format, "Mastery", ["id", "name", *names.values(), "root gaps"], rows)
    return File.named(f"{need_class(db, actor, class_id).name} mastery", format, table)
