"""Knowledge packages: what lessons are drafted from. Every change makes a new version."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from datetime import datetime
from typing import Any

from sqlalchemy import func, select

from app.base.identity.actor import Actor
from app.core.errors import Conflict, Invalid, NotFound
from app.core.paging import Page, matching, paginate
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.access import course_ids_of, need_course, need_part
from app.courses.curriculum.editing import editing
from app.courses.curriculum.models import KnowledgePackage, KnowledgePackageVersion, Skill
from app.courses.curriculum.parts import Fields, ids_in, require, save_parts
from engines.messages import Message

KIND = "knowledge package"
# A version's status. A change in the editor reaches students only through a review.
ACCEPTED, DRAFT = "accepted", "draft"
NOT_CONTENT = ("id", "skill_id", "retired")
BESIDE_CONTENT = (*NOT_CONTENT, "course_id", "current_version")
CURRENT = (
    select(*(getattr(KnowledgePackage, name) for name in BESIDE_CONTENT))
    .add_columns(KnowledgePackageVersion.content)
    .join_from(KnowledgePackage, KnowledgePackageVersion)
    .where(KnowledgePackageVersion.version_number == KnowledgePackage.current_version)
)


@dataclass(frozen=True)
class Version:
    version_number: int
    status: str
    content: dict[str, Any]
    evolution_reason: str | None
    created_by: str
    created_at: datetime


def save_packages(
    db: Db, actor: Actor, course_id: str, packages: Sequence[Fields], status: str = ACCEPTED
) -> None:
    skills = ids_in(db, Skill, course_id)
    current = {row.id: row.content for row in _in_course(db, course_id)}
    latest = _latest_versions(db, list(current))
    rows, versions = [], []
    for place, package in enumerate(packages):
        require(package["skill_id"], skills, "skill", f"knowledge_packages.{place}.skill_id")
        id, row = package["id"], dict(package)
        content = current.get(id, {}) | {k: v for k, v in package.items() if k not in NOT_CONTENT}
        if content != current.get(id):
            row["current_version"] = version = latest.get(id, 0) + 1
            versions.append(
                {"knowledge_package_id": id, "version_number": version, "content": content}
            )
        rows.append(row)
    save_parts(db, KnowledgePackage, KIND, course_id, rows)
    db.insert_many(KnowledgePackageVersion, versions, created_by=actor.id, status=status)


def read_packages(db: Db, course_id: str) -> list[dict[str, Any]]:
    return [_flat(row, NOT_CONTENT) for row in _in_course(db, course_id)]


def list_packages(db: Db, actor: Actor, query: Mapping[str, Any]) -> Page[dict[str, Any]]:
    if query.get("course_id"):
        need_course(db, actor, query["course_id"])
    rows = CURRENT.where(KnowledgePackage.course_id.in_(course_ids_of(actor)))
    rows = rows.where(*matching(KnowledgePackage, query, "course_id", "skill_id"))
    return paginate(db, rows, KnowledgePackage.id, query).map(_flat)


def get_package(db: Db, actor: Actor, package_id: str) -> dict[str, Any]:
    need_part(db, actor, KnowledgePackage, package_id, KIND)
    return _flat(db.execute(CURRENT.where(KnowledgePackage.id == package_id)).one())


def save_package(db: Db, actor: Actor, package_id: str, given: Fields) -> dict[str, Any]:
    """Save a package in its skill's course. Fields that `given` leaves out are not changed."""
    if db.find(KnowledgePackage, package_id):
        need_part(db, actor, KnowledgePackage, package_id, KIND)
    own_skills = select(Skill.course_id).where(Skill.course_id.in_(course_ids_of(actor)))
    if not (course_id := db.scalar(own_skills.where(Skill.id == given["skill_id"]))):
        problem = Message(
            "package_skill_unknown", "No course of yours has a skill {id!r}.", id=given["skill_id"]
        )
        raise Invalid.field("skill_id", problem)
    package = {name: given[name] for name in given if name not in ("course_id", "current_version")}
    with editing(db, course_id):
        stored, read = db.find(KnowledgePackage, package_id), given.get("current_version")
        if stored and read not in (None, stored.current_version):
            problem = Message("package_changed", "The package has changed since you read it.")
            raise Conflict(problem, code="stale_version")
        status = DRAFT if stored else ACCEPTED
        save_packages(db, actor, course_id, [package | {"id": package_id}], status)
    return get_package(db, actor, package_id)


def retire_package(db: Db, actor: Actor, package_id: str) -> None:
    package = need_part(db, actor, KnowledgePackage, package_id, KIND)
    with editing(db, package.course_id):
        package.retired = True


def list_versions(db: Db, actor: Actor, package_id: str) -> list[Version]:
    current = need_part(db, actor, KnowledgePackage, package_id, KIND).current_version
    rows = select(KnowledgePackageVersion).filter_by(knowledge_package_id=package_id)
    versions = []
    for row in db.scalars(rows.order_by(KnowledgePackageVersion.version_number.desc())):
        number, status = row.version_number, row.status
        if status in (ACCEPTED, DRAFT):
            status = "current" if number == current else "superseded"
        stored = Version(**{field.name: getattr(row, field.name) for field in fields(Version)})
        versions.append(replace(stored, status=status))
    return versions


def need_version(db: Db, package_id: str, number: int) -> KnowledgePackageVersion:
    versions = select(KnowledgePackageVersion).filter_by(knowledge_package_id=package_id)
    if found := db.scalar(versions.filter_by(version_number=number)):
        return found
    raise NotFound("package version", f"{package_id} {number}")


def propose_version(
    db: Db, actor: Actor, package_id: str, content: Fields, reason: str | None
) -> int:
    """Add a proposed version without making it current. The caller must lock the course."""
    number = _latest_versions(db, [package_id])[package_id] + 1
    row = {"knowledge_package_id": package_id, "version_number": number, "content": content}
    why = {"status": "proposed", "evolution_reason": reason, "created_by": actor.id}
    db.insert_many(KnowledgePackageVersion, [row], **why)
    return number


def make_current(db: Db, package: KnowledgePackage, number: int) -> None:
    package.title = need_version(db, package.id, number).content["title"]
    package.current_version = number


def _latest_versions(db: Db, package_ids: Sequence[str]) -> dict[str, int]:
    owner = KnowledgePackageVersion.knowledge_package_id
    numbers = select(owner, func.max(KnowledgePackageVersion.version_number)).group_by(owner)
    return dict(db.execute(numbers.where(in_list(owner, package_ids))).all())


def _in_course(db: Db, course_id: str) -> Sequence[Any]:
    rows = CURRENT.where(KnowledgePackage.course_id == course_id)
    return db.execute(rows.order_by(KnowledgePackage.position)).all()


def _flat(row: Any, names: Sequence[str] = BESIDE_CONTENT) -> dict[str, Any]:
    return {**{name: getattr(row, name) for name in names}, **row.content}
