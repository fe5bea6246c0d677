"""Saves and reads a whole course. `CourseSchema` can load what `read_course` returns."""

from typing import Any

from app.base.identity.actor import Actor, Role
from app.core.clock import new_id
from app.core.errors import Invalid, no_such
from app.core.fields import check_new_id
from app.core.runtime import Db
from app.courses.classes.access import need_course
from app.courses.curriculum.editing import editing
from app.courses.curriculum.models import Course
from app.courses.curriculum.parts import Fields, without_nulls
from app.courses.curriculum.skills import read_skills, save_skills
from app.courses.materials import activities
from app.courses.materials.images import read_images, save_images
from app.courses.materials.packages import read_packages, save_packages
from app.courses.syllabus import syllabus_of
from app.features.authoring.layout import following_indicators
from app.features.authoring.saving import read_quizzes, save_quizzes
from app.features.content.trials import follow_edits
from app.features.course_files.copies import for_copy
from app.features.course_files.originals import original_of
from engines.messages import Message

OWN_FIELDS = ("title", "locale", "time_zone", "retired")


def save_course(db: Db, actor: Actor, course_id: str, given: Fields) -> Course:
    """Creates or updates, and removes nothing that `given` leaves out."""
    if db.find(Course, course_id) is None:
        check_new_id(course_id)
        if "title" not in given:
            raise Invalid.field("title", Message("course_untitled", "A new course needs a title."))
        owner_id = actor.id if actor.role is Role.TEACHER else None
        row = {"id": course_id, "title": given["title"], "revision": new_id("rev")}
        db.insert_missing(Course, [row], owner_id=owner_id)
    need_course(db, actor, course_id)
    with editing(db, course_id) as course:
        for name in given.keys() & OWN_FIELDS:
            setattr(course, name, given[name])
        if original_id := _note_original(db, course, given):
            given = for_copy(db, course, original_id, given)
        with following_indicators(db, course_id):
            save_skills(db, course_id, given.get("skills", ()))
            save_quizzes(db, actor, course_id, given.get("quizzes", ()), given.get("questions", ()))
        save_packages(db, actor, course_id, given.get("knowledge_packages", ()))
        activities.save_activities(db, course_id, given.get("activities", ()))
        save_images(db, course_id, given.get("images", ()))
    follow_edits(db, course_id)
    return course


def retire_activity(db: Db, actor: Actor, activity_id: str) -> None:
    follow_edits(db, activities.retire_activity(db, actor, activity_id).course_id)


def _note_original(db: Db, course: Course, given: Fields) -> str | None:
    """A file with `copy_of` may also be loaded into the original, which is no copy of itself."""
    named = given.get("copy_of")
    if named and named != course.id:
        if not db.find(Course, named):
            raise Invalid.field("copy_of", no_such("course", named))
        course.copy_of = named
    course.copy_of = course.copy_of or original_of(db, course, given)
    return course.copy_of


def read_course(db: Db, actor: Actor, course_id: str) -> dict[str, Any]:
    """A revision that is on trial is left out. It joins the course only if it is kept."""
    course = need_course(db, actor, course_id)
    halves = syllabus_of(db, course_id).halves
    questions, quizzes = read_quizzes(db, course_id, leave_out=halves.new_quiz_ids)
    offered = activities.read_activities(db, course_id)
    return {
        **without_nulls(course, *OWN_FIELDS),
        "skills": read_skills(db, course_id),
        "questions": questions,
        "quizzes": quizzes,
        "knowledge_packages": read_packages(db, course_id),
        "activities": [one for one in offered if one["id"] not in halves.new_activity_ids],
        "images": read_images(db, course_id),
    }
