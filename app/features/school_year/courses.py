"""Copies a course for another year: its content, and nothing of its classes."""

from typing import Any

from app.base.identity.actor import Actor
from app.core.clock import new_id
from app.core.errors import Conflict
from app.core.runtime import Db
from app.courses.classes.access import need_course
from app.courses.curriculum.copy_ids import copy_id, first_id
from app.courses.curriculum.editing import editing
from app.courses.curriculum.models import Course
from app.courses.curriculum.parts import Fields, ids_in
from app.courses.materials.packages import DRAFT, NOT_CONTENT, save_packages
from app.courses.quizzes.models import Question, Quiz
from app.courses.quizzes.policy import Mode
from app.features.authoring.layout import update_quizzes
from app.features.content.hints import shown_packages
from app.features.course_files.copies import for_copy, unscheduled
from app.features.course_files.service import read_course, save_course
from engines.messages import Message

PACKAGES = "knowledge_packages"
ID_TAKEN = Message("course_id_taken", "There is already a course with the id {id!r}.")


def copy_course(db: Db, actor: Actor, course_id: str, given: Fields) -> Course:
    """Homework and exams become drafts, since one with no dates or classes is open to everyone.

    `given` may hold the copy's `id` and `title`. Stored questions are not validated again.
    """
    need_course(db, actor, course_id)
    if db.find(Course, new := given.get("id") or new_id("co")):
        raise Conflict(ID_TAKEN.format(id=new), {"id": new})
    db.find(Course, course_id, lock=True)  # So that no edit lands between two of the reads.
    content = read_course(db, actor, course_id)
    drafts = [quiz["id"] for quiz in content["quizzes"] if _is_set(quiz) and not quiz["retired"]]
    content |= {"title": given.get("title", content["title"]), "retired": False}
    content |= {"copy_of": course_id, "quizzes": list(map(_undated, content["quizzes"]))}
    copy = save_course(db, actor, new, content | _as_students_read_it(db, course_id, content))
    with editing(db, new):
        current = for_copy(db, copy, course_id, {PACKAGES: content[PACKAGES]})
        save_packages(db, actor, new, current[PACKAGES], DRAFT)
        restored = [{"id": copy_id(first_id(id, course_id), new)} for id in drafts]
        db.update_many(Quiz, restored, retired=False)
        update_quizzes(db, new, set(), ids_in(db, Question, new))
    return copy


def _as_students_read_it(db: Db, course_id: str, content: Fields) -> dict[str, Any]:
    """A package's first version is shown at once, so it must hold nothing that is unapproved."""
    shown = shown_packages(db, course_id, [one["id"] for one in content["activities"]])
    return {
        PACKAGES: [
            {name: one[name] for name in NOT_CONTENT} | shown.get(one["id"], one)
            for one in content[PACKAGES]
        ]
    }


def _is_set(quiz: Fields) -> bool:
    return bool(quiz.get("mode", Mode.PRACTICE) != Mode.PRACTICE)


def _undated(quiz: dict[str, Any]) -> Fields:
    """A draft is first saved as retired, since the bank may no longer fill its draws."""
    if _is_set(quiz):
        return unscheduled(quiz) | {"mode": Mode.DRAFT.value, "retired": True}
    return {name: value for name, value in quiz.items() if name not in ("opens_at", "closes_at")}
