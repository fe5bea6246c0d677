"""Finds the edits that a copied course has inherited, so that an old file does not undo them.

A copy has no record of its original's imports. The originals' versions show what the file said.
"""

from collections.abc import Collection, Hashable

from sqlalchemy import select

from app.core.collections import grouped
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.curriculum.copy_ids import copy_id, first_id
from app.courses.curriculum.models import Course
from app.courses.quizzes.models import QuestionVersion
from app.features.exchange.banks.entries import Form
from app.features.exchange.recognition import with_key

# These differ between a question and its copy.
IDS = ("id", "skill_id", "indicator_id")


class EarlierForms:
    """The forms that some of a copy's questions had in the courses that it comes from."""

    def __init__(self, db: Db, course_id: str, question_ids: Collection[str]) -> None:
        forms = _earlier_forms(db, course_id, question_ids)
        self._forms = grouped(forms, lambda form: form["id"])
        self._ids: dict[Hashable, str] = {with_key(form): form["id"] for form in forms}

    def id_of(self, read: Form) -> str | None:
        """The question that once asked the same as this one from a file, with the same key."""
        return self._ids.get(with_key(read)) if self._ids else None

    def is_edited_since(self, stored: Form, new: Form) -> bool:
        """Whether the file has the question as it once was, and not as it is now."""
        earlier = self._forms.get(stored["id"], ())
        return any(
            same(form) == same(new) != same(stored)
            for form in earlier
            for same in (with_key, _content)
        )


def _earlier_forms(db: Db, course_id: str, question_ids: Collection[str]) -> list[Form]:
    """Each has the id of its question's copy."""
    if not (question_ids and (earlier_courses := _originals(db, course_id))):
        return []
    copies = {
        original: id
        for id in question_ids
        for first in [first_id(id, course_id)]
        for original in (first, *(copy_id(first, course) for course in earlier_courses))
        if original != id
    }
    versions = select(QuestionVersion.question_id, QuestionVersion.form)
    rows = db.execute(versions.where(in_list(QuestionVersion.question_id, copies)))
    return [form | {"id": copies[id]} for id, form in rows]


def _originals(db: Db, course_id: str) -> set[str]:
    """The course that this one is a copy of, the one that that is a copy of, and so on."""
    found: set[str] = set()
    while (original := db.need(Course, course_id, "course").copy_of) and original not in found:
        found.add(course_id := original)
    return found


def _content(form: Form) -> Form:
    return {name: value for name, value in form.items() if name not in IDS}
