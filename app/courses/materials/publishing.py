"""What publishing, rolling back and measuring lessons read and change in a course."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import select

from app.base.identity.actor import Actor
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.access import course_ids_of
from app.courses.curriculum.editing import editing
from app.courses.curriculum.models import Activity, KnowledgePackage, KnowledgePackageVersion
from app.courses.materials.packages import make_current, need_version
from app.courses.quizzes.models import Quiz

_IN_ORDER = select(Activity).order_by(Activity.position)


def activities_with_ids(db: Db, ids: Collection[str]) -> Sequence[Activity]:
    return db.scalars(_IN_ORDER.where(in_list(Activity.id, ids))).all()


def active_activities_of(db: Db, package_id: str) -> Sequence[Activity]:
    return db.scalars(_IN_ORDER.filter_by(knowledge_package_id=package_id, status="active")).all()


def active_activity_ids(db: Db) -> list[str]:
    return list(db.scalars(select(Activity.id).filter_by(status="active").order_by(Activity.id)))


def courses_of_activities(db: Db, actor: Actor, ids: Collection[str]) -> dict[str, str]:
    """Map activity ids to course ids. Drafts and courses hidden from the actor are left out."""
    rows = select(Activity.id, Activity.course_id).where(in_list(Activity.id, ids))
    seen = rows.where(Activity.course_id.in_(course_ids_of(actor)), Activity.status != "draft")
    return dict(db.execute(seen).all())


def set_activity_status(
    db: Db, course_id: str, ids: Collection[str], status: str, quiz_ids: set[str]
) -> None:
    """Retire or restore activities, and these quizzes with them. Call it inside `editing`.

    A quiz that another active activity offers is not retired.
    """
    db.update_many(Activity, [{"id": id} for id in ids], status=status)
    if quiz_ids and status == "retired":
        offered = select(Activity.quiz_id).filter_by(course_id=course_id, status="active")
        quiz_ids = quiz_ids - set(db.scalars(offered))
    db.update_many(Quiz, [{"id": id} for id in quiz_ids], retired=status == "retired")


def set_completion_rates(db: Db, course_id: str, rates: Mapping[str, float]) -> None:
    with editing(db, course_id):
        db.update_many(Activity, [{"id": id, "completion_rate": rates[id]} for id in rates])


def version_contents(db: Db, course_id: str) -> Sequence[dict[str, Any]]:
    contents = select(KnowledgePackageVersion.content).join(KnowledgePackage)
    return db.scalars(contents.where(KnowledgePackage.course_id == course_id)).all()


def decide_proposal(db: Db, package_id: str, number: int, status: str) -> None:
    """Give a proposed version its final status. Any other version stays as it is."""
    if (version := need_version(db, package_id, number)).status == "proposed":
        version.status = status


def roll_back_version(db: Db, package: KnowledgePackage, earlier_number: int) -> None:
    need_version(db, package.id, package.current_version).status = "rolled_back"
    make_current(db, package, earlier_number)
