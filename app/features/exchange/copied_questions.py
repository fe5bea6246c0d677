"""Finds the edits that a copied course has inherited, so that an old file does not undo them.

A copy has no record of its original's imports. The originals' versions show what the file said.
"""

from collections.abc import Sequence

from sqlalchemy import select

from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.curriculum.copy_ids import copy_id, first_id
from app.courses.curriculum.models import Course
from app.courses.quizzes.models import QuestionVersion
from app.features.exchange.banks.entries import Form

# These differ between a question and its copy.
IDS = ("id", "skill_id", "indicator_id")


def edited_before_copy(db: Db, course_id: str, pairs: Sequence[tuple[Form, Form]]) -> set[str]:
    """The ids of the questions that the file has as an earlier course once had them.

    Each pair is a stored question and the file's form of it.
    """
    in_file = {new["id"]: _content(new) for old, new in pairs if _content(old) != _content(new)}
    if not (in_file and (earlier_courses := _originals(db, course_id))):
        return set()
    copies = {
        original: id
        for id in in_file
        for first in [first_id(id, course_id)]
        for original in (first, *(copy_id(first, course) for course in earlier_courses))
        if original != id
    }
    versions = select(QuestionVersion.question_id, QuestionVersion.form)
    rows = db.execute(versions.where(in_list(QuestionVersion.question_id, copies)))
    return {copies[id] for id, form in rows if _content(form) == in_file[copies[id]]}


def _originals(db: Db, course_id: str) -> set[str]:
    """The course that this one is a copy of, the one that that is a copy of, and so on."""
    found: set[str] = set()
    while (original := db.need(Course, course_id, "course").copy_of) and original not in found:
        found.add(course_id := original)
    return found


def _content(form: Form) -> Form:
    return {name: value for name, value in form.items() if name not in IDS}
