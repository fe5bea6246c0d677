"""A class's scores, and the late work that waits to be accepted."""

from collections.abc import Callable
from functools import cache

from flask import Response, render_template, request, url_for
from flask_babel import format_decimal, gettext
from markupsafe import Markup, escape

from app.base.identity.actor import STAFF
from app.base.web.api import Call
from app.console.inputs import asked_for
from app.console.pages import Area, go
from app.console.teacher.lists import register
from app.courses.classes.access import need_class
from app.courses.classes.register import student_labels, students_in
from app.courses.syllabus import syllabus_of
from app.features.lms_grades.service import has_activities
from app.features.marking.gradebook import Column, GradebookCell, GradebookLine, gradebook
from app.features.marking.service import accept_late, work_to_accept

area = Area("classes_gradebook")

STUDENTS_A_PAGE = 50
# In a course with very many quizzes, a page holds fewer students.
CELLS_A_PAGE = 5000


@area.page("GET /classes/<class_id>/gradebook", STAFF)
def show(call: Call, class_id: str) -> str:
    room = need_class(call.db, call.actor, class_id)
    fitting = CELLS_A_PAGE // max(len(syllabus_of(call.db, room.course_id).quizzes), 1)
    page = register(students_in(call.db, class_id), min(max(fitting, 10), STUDENTS_A_PAGE))
    book = gradebook(call.db, call.actor, class_id, [student.id for student in page.items])
    lines = {line.student_id: line for line in book.students}
    taken = set().union(*(line.cells for line in book.students))
    quizzes = [quiz for quiz in book.quizzes if quiz.id in taken]
    return render_template(
        "console/teacher/gradebook.html",
        room=room,
        quizzes=quizzes,
        page=page,
        lines=[lines[student.id] for student in page.items if student.id in lines],
        labels=student_labels(call.db, class_id),
        cells=_cells_under(quizzes),
        goes_to_lms=has_activities(call.db, class_id),
    )


@area.page("GET /classes/<class_id>/late", STAFF)
def late(call: Call, class_id: str) -> str:
    room = need_class(call.db, call.actor, class_id)
    return render_template(
        "console/teacher/late.html",
        room=room,
        page=work_to_accept(call.db, call.actor, class_id, asked_for()),
        names=student_labels(call.db, class_id),
        quizzes=syllabus_of(call.db, room.course_id).quizzes,
    )


@area.page("POST /classes/<class_id>/late", STAFF, form=late)
def accept_all(call: Call, class_id: str) -> Response:
    need_class(call.db, call.actor, class_id)
    for submission_id in sorted(request.form.getlist("submission_id")):
        accept_late(call.db, call.actor, submission_id)
    return go(url_for(".late", class_id=class_id), gettext("The work now counts."))


def _cells_under(quizzes: list[Column]) -> Callable[[GradebookLine], Markup]:
    """Make a function that renders a row. A template loop is too slow for thousands of cells."""
    number = cache(format_decimal)
    address = url_for("console.marking.submission", submission_id="")
    late, pending, seen = (
        f" <small>{escape(word)}</small>"
        for word in (gettext("late"), gettext("to mark"), gettext("saw the key"))
    )

    def written(cell: GradebookCell | None, quiz: Column) -> str:
        if cell is None:
            return "<td></td>"
        score = "–" if cell.score is None else number(cell.score)
        if cell.max_score != quiz.max_score:
            score += f"/{number(cell.max_score)}"
        notes = late * cell.late + pending * cell.pending + seen * cell.after_keys_shown
        return f'<td><a href="{address}{cell.submission_id}">{score}{notes}</a></td>'

    return lambda line: Markup("".join(written(line.cells.get(q.id), q) for q in quizzes))
