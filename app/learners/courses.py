"""What the learner engines need of a course: its syllabus and its current calibration."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import select

from app.core.cache import immutable
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.curriculum.models import Course
from app.courses.syllabus import Syllabus, load_syllabus
from app.learners.models import CalibrationVersion
from engines.prediction import Calibration

VERSIONS = Prepared(
    select(Course.id, Course.revision, Course.calibration_version, Course.locale).where(
        in_list(Course.id, "ids")
    )
)


@dataclass(frozen=True)
class CourseModel:
    syllabus: Syllabus
    calibration: Calibration
    locale: str


def course_models(db: Db, course_ids: Iterable[str]) -> dict[str, CourseModel]:
    return {
        id: CourseModel(load_syllabus(db, id, revision), _calibration(db, id, version), locale)
        for id, revision, version, locale in db.run(VERSIONS, ids=list(set(course_ids)))
    }


@immutable(300_000, size=lambda calibration: 100 + len(calibration.questions))
def _calibration(db: Db, course_id: str, version: int) -> Calibration:
    stored = select(CalibrationVersion.calibration).filter_by(course_id=course_id, version=version)
    return db.scalar(stored) or Calibration()
