"""The parts of a knowledge package that students read beside a lesson, and from which version.

A package's current version is the teacher's work in progress, so students never read from it. A
drafted lesson keeps the version that it was approved with.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import func, select

from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.curriculum.models import Activity
from app.courses.curriculum.models import KnowledgePackageVersion as Version
from app.courses.materials.packages import ACCEPTED
from app.courses.materials.publishing import version_contents
from app.features.content.models import DraftActivity, Production, Stage, Trial, TrialStatus

_READINGS = (
    select(Production.version_number)
    .join_from(Production, DraftActivity)
    .where(Production.knowledge_package_id == Activity.knowledge_package_id)
    .where(DraftActivity.type == "reading", ~DraftActivity.discarded)
    .correlate(Activity)
)
_APPROVED_WITH_THE_LESSON = _READINGS.where(DraftActivity.id == Activity.id)
_ON_TRIAL = select(Trial.id).filter_by(status=TrialStatus.RUNNING.value)
_LATEST_PUBLISHED = (
    _READINGS.where(Production.stage == Stage.PUBLISHED.value, Production.id.not_in(_ON_TRIAL))
    .order_by(Production.published_at.desc())
    .limit(1)
)
_FIRST_REVIEWED = (
    select(func.min(Production.base_version))
    .where(Production.knowledge_package_id == Activity.knowledge_package_id)
    .correlate(Activity)
)
# A version from a course file is shown at once, unless it is newer than the first reviewed one.
_FROM_A_COURSE_FILE = (
    select(func.max(Version.version_number))
    .where(Version.knowledge_package_id == Activity.knowledge_package_id)
    .where(Version.status == ACCEPTED, Version.evolution_reason.is_(None))
    .where(
        Version.version_number
        <= func.coalesce(_FIRST_REVIEWED.scalar_subquery(), Version.version_number)
    )
    .correlate(Activity)
)
_SHOWN_VERSION = func.coalesce(
    _APPROVED_WITH_THE_LESSON.scalar_subquery(),
    _LATEST_PUBLISHED.scalar_subquery(),
    _FROM_A_COURSE_FILE.scalar_subquery(),
)
_SHOWN_CONTENT = (
    select(Version.content)
    .join_from(Activity, Version, Version.knowledge_package_id == Activity.knowledge_package_id)
    .where(Version.version_number == _SHOWN_VERSION)
    .where(Activity.status == "active", Activity.type != "quiz")
)


@dataclass(frozen=True)
class Hints:
    """Markdown texts."""

    explanations: list[str]
    examples: list[str]

    @classmethod
    def from_package(cls, content: Mapping[str, Any]) -> "Hints":
        explanations = [content.get("mental_model"), content.get("visual_analogy")]
        return cls(list(filter(None, explanations)), content.get("examples") or [])

    @property
    def texts(self) -> list[str]:
        return self.explanations + self.examples


def hints_for(db: Db, activity_id: str) -> Hints:
    return Hints.from_package(db.scalar(_SHOWN_CONTENT.where(Activity.id == activity_id)) or {})


def shown_hint_texts(db: Db, course_id: str) -> list[str]:
    """Every hint that the course's students can read."""
    contents = db.scalars(_SHOWN_CONTENT.where(Activity.course_id == course_id))
    return [text for content in contents for text in Hints.from_package(content).texts]


def shown_packages(db: Db, course_id: str, activity_ids: Collection[str]) -> dict[str, Any]:
    """By package id, the newest content that students read beside these activities."""
    rows = _SHOWN_CONTENT.add_columns(Version.knowledge_package_id).order_by(Version.version_number)
    rows = rows.where(Activity.course_id == course_id, in_list(Activity.id, activity_ids))
    return {package_id: content for content, package_id in db.execute(rows)}


def unpublished_content(db: Db, course_id: str) -> list[Any]:
    """Every version of the course's packages and every draft. Students cannot read these."""
    drafts = select(DraftActivity.body, DraftActivity.questions).join(Production)
    rows = db.execute(drafts.where(Production.course_id == course_id))
    return [*map(list, rows), *version_contents(db, course_id)]
