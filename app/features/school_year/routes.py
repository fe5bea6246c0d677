from typing import Any

from app.base.identity.actor import STAFF
from app.base.web.api import MEGABYTE, Api, Call
from app.core.paging import Page, page_of
from app.courses.classes.schemas import ClassSchema
from app.courses.curriculum.models import Course
from app.features.course_files.listing import CourseSummarySchema
from app.features.enrolment.service import ClassDetail
from app.features.school_year import classes, courses, schemas, skills

api = Api("school_year")


@api.operation(
    "POST /courses/<course_id>/copy",
    STAFF,
    body=schemas.CopySchema,
    reply=CourseSummarySchema,
    status=201,
)
def copy_course(call: Call, course_id: str) -> Course:
    """Copy a course without its dates and classes. Homework and exams become drafts.

    The copy of `quiz1` in the course `maths-2027` is `quiz1@maths-2027`. That ending is replaced in
    a copy of a copy. An id that would pass 128 characters is shortened, and ends in a hash.
    """
    return courses.copy_course(call.db, call.actor, course_id, call.body)


@api.operation(
    "POST /classes/<class_id>/move-on",
    STAFF,
    body=schemas.MoveSchema,
    reply=ClassSchema,
    max_bytes=8 * MEGABYTE,
)
def move_class_on(call: Call, class_id: str) -> ClassDetail:
    """Move `student_ids`, or all, on to a class. The old class keeps its list and its marks.

    A new class gets the old one's teachers. To split a class, move each group in turn: an archived
    class can still move students on.
    """
    return classes.move_on(call.db, call.actor, class_id, call.body)


@api.operation(
    "GET /courses/<course_id>/earlier-skills",
    STAFF,
    query=schemas.EarlierSkillQuery,
    reply=page_of(schemas.EarlierSkillSchema),
)
def list_earlier_skills(call: Call, course_id: str) -> Page[Any]:
    """List skills to build on: those of your other courses, and of your students' courses."""
    return skills.earlier_skills(call.db, call.actor, course_id, call.query)
