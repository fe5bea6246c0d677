"""The lock and the new revision that every change to a course needs."""

from collections.abc import Iterator
from contextlib import contextmanager

from app.core.clock import new_id
from app.core.runtime import Db
from app.courses.curriculum.models import Course


@contextmanager
def editing(db: Db, course_id: str) -> Iterator[Course]:
    """Wrap every change to a course's parts in this: it locks the course and renews its revision.

    The revision also changes first, so a syllabus read mid-edit is cached under an unused key.
    """
    course = db.need(Course, course_id, "course", lock=True)
    course.revision = new_id("rev")
    yield course
    course.revision = new_id("rev")
    db.flush()
