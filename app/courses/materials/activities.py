"""Activities: the readings, videos and quizzes that a learner can be sent to."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, select

from app.base.identity.actor import Actor, Role
from app.core.paging import Page, matching, paginate
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.access import course_ids_of, need_course, need_visible
from app.courses.curriculum.editing import editing
from app.courses.curriculum.models import Activity, KnowledgePackage, Skill
from app.courses.curriculum.parts import Fields, ids_in, require, save_parts, without_nulls
from app.courses.materials.halves import load_halves
from app.courses.materials.models import SplitActivity
from app.courses.quizzes.models import Quiz

IN_A_COURSE = (
    *("id", "type", "title", "skill_id", "body", "url", "quiz_id"),
    *("expected_seconds", "knowledge_package_id", "status"),
)


def save_activities(db: Db, course_id: str, activities: Sequence[Fields]) -> None:
    references = (
        ("skill_id", "skill", ids_in(db, Skill, course_id)),
        ("quiz_id", "quiz", ids_in(db, Quiz, course_id)),
        ("knowledge_package_id", "knowledge package", ids_in(db, KnowledgePackage, course_id)),
    )
    for place, activity in enumerate(activities):
        for field, kind, known in references:
            require(activity.get(field), known, kind, f"activities.{place}.{field}")
    rows = [{"quiz_id": None, **activity} for activity in activities]
    save_parts(db, Activity, "activity", course_id, rows)


def read_activities(db: Db, course_id: str) -> list[dict[str, Any]]:
    rows = select(Activity).filter_by(course_id=course_id).order_by(Activity.position)
    return [without_nulls(activity, *IN_A_COURSE) for activity in db.scalars(rows)]


def lessons_of(db: Db, course_id: str) -> Sequence[Any]:
    """The readings and videos, without their texts."""
    rows = select(Activity.id, Activity.type, Activity.title, Activity.skill_id, Activity.status)
    lessons = rows.where(Activity.course_id == course_id, Activity.type != "quiz")
    return db.execute(lessons.order_by(Activity.position)).all()


def list_activities(db: Db, actor: Actor, query: Mapping[str, Any]) -> Page[Activity]:
    if query.get("course_id"):
        need_course(db, actor, query["course_id"])
    filters = matching(Activity, query, "course_id", "skill_id", "status")
    rows = select(Activity).where(_sees_activity(db, actor), *filters)
    return paginate(db, rows, Activity.id, query)


def need_activity(db: Db, actor: Actor, activity_id: str) -> Activity:
    return need_visible(db, Activity, activity_id, "activity", _sees_activity(db, actor))


def retire_activity(db: Db, actor: Actor, activity_id: str) -> Activity:
    activity = need_activity(db, actor, activity_id)
    with editing(db, activity.course_id):
        activity.status = "retired"
    return activity


def _sees_activity(db: Db, actor: Actor) -> ColumnElement[bool]:
    """A student sees what is active, and of a trial only their own half's version."""
    in_course = Activity.course_id.in_(course_ids_of(actor))
    if actor.role is not Role.STUDENT:
        return in_course
    halves = load_halves(db, SplitActivity.course_id.in_(course_ids_of(actor)))
    is_hidden = in_list(Activity.id, halves.hidden_activity_ids(actor.id))
    return in_course & (Activity.status == "active") & ~is_hidden
