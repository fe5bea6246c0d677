"""Knowledge packages: what lessons are drafted from. Every change makes a new version."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import func, select

from app.core.session import Db
from app.core.sql import among
from app.curriculum.models import KnowledgePackage, KnowledgePackageVersion, Skill
from app.curriculum.parts import Fields, ids_in, require, save_parts
from app.identity.actor import Actor

NOT_CONTENT = ("id", "skill_id", "retired")


def save_packages(db: Db, actor: Actor, course_id: str, packages: Sequence[Fields]) -> None:
    skills = ids_in(db, Skill, course_id)
    current = {package.id: content for package, content in _with_content(db, course_id)}
    owner, number = (
        KnowledgePackageVersion.knowledge_package_id,
        KnowledgePackageVersion.version_number,
    )
    numbers = select(owner, func.max(number)).where(among(owner, current)).group_by(owner)
    latest = dict(db.execute(numbers).all())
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
    save_parts(db, KnowledgePackage, "knowledge package", course_id, rows)
    db.insert_many(KnowledgePackageVersion, versions, created_by=actor.id)


def read_packages(db: Db, course_id: str) -> list[dict[str, Any]]:
    return [
        {name: getattr(package, name) for name in NOT_CONTENT} | content
        for package, content in _with_content(db, course_id)
    ]


def _with_content(db: Db, course_id: str) -> list[tuple[KnowledgePackage, dict[str, Any]]]:
    rows = db.execute(
        select(KnowledgePackage, KnowledgePackageVersion.content)
        .join_from(KnowledgePackage, KnowledgePackageVersion)
        .where(KnowledgePackageVersion.version_number == KnowledgePackage.current_version)
        .where(KnowledgePackage.course_id == course_id)
        .order_by(KnowledgePackage.position)
    )
    return [(package, content) for package, content in rows]
