"""Imports a sheet of skills into a course."""

from dataclasses import dataclass
from typing import Any

from app.base.files.basics import File, ImportLimits, Remark
from app.base.identity.actor import Actor
from app.core.fields import load
from app.core.runtime import Db
from app.courses.classes.access import need_course
from app.courses.curriculum.skills import skill_names
from app.courses.schemas import CourseSchema
from app.features.course_files.service import save_course
from app.features.exchange.ids import SkillIds
from app.features.exchange.skill_sheet import read_skills


@dataclass(frozen=True)
class ImportedSkills:
    preview: bool
    skills: list[dict[str, Any]]
    created: int
    notes: list[Remark]


def import_skills(
    db: Db, actor: Actor, course_id: str, file: File, *, preview: bool = False
) -> ImportedSkills:
    with db.runtime.reading(db.organization_id) as reader:
        names = skill_names(reader, need_course(reader, actor, course_id).id)
    sheet = read_skills(file.data, SkillIds(course_id, names), db.settings.of(ImportLimits))
    course = load(CourseSchema(), {"skills": sheet.skills})
    # A preview saves and rolls back, so that it finds every conflict that saving would.
    with db.begin_nested() as trial:
        save_course(db, actor, course_id, course)
        if preview:
            trial.rollback()
    created = sum(skill["id"] not in names for skill in sheet.skills)
    return ImportedSkills(preview, sheet.skills, created, sheet.notes)
