"""A school's answers from before it came here, so that a course starts calibrated."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import IO, Any

import msgspec
from sqlalchemy import delete, select

from app.base.identity.actor import Actor
from app.core.clock import new_id
from app.core.errors import Invalid, NotFound
from app.core.fields import UNSTORABLE
from app.core.paging import Page, paginate
from app.core.runtime import Db
from app.courses.classes.access import need_course
from app.courses.syllabus import question_skills, syllabus_of
from app.learners.models import ImportedHistory, PastAnswer, ResponseImport
from app.learners.response_log import plain_id, read_responses
from app.learners.settings import CalibrationSettings
from app.learners.updates import update_course
from engines.messages import Message

OF_ANOTHER_COURSE = Message(
    "log_of_another_course", "{name}: no item_id or skill_ids is one of the course {course!r}."
)


@dataclass(slots=True)
class PastResponses:
    """A log, matched to a course."""

    course_id: str
    name: str
    histories: list[list[PastAnswer]] = field(default_factory=list)
    digest: str = ""
    answers_to_unknown_questions: int = 0
    skipped: int = 0


@dataclass(slots=True)
class ImportStarted:
    imported: ResponseImport
    workflow_id: str


def read_log(db: Db, actor: Actor, course_id: str, file: IO[bytes], name: str) -> PastResponses:
    """Read a log and match it to the course. This is slow, so use a read-only `db`."""
    need_course(db, actor, course_id)
    # The course's questions, each with its skill, and its skills, by their ids in a log.
    asked = question_skills(db, course_id).items()
    questions = {plain_id(id): (id, skill_id) for id, skill_id in asked}
    skills = {plain_id(id): id for id in syllabus_of(db, course_id).skill_names}
    past = PastResponses(course_id, UNSTORABLE.sub("", name)[:200])
    histories: dict[str, list[PastAnswer]] = {}
    # A log repeats a few thousand different answers, so each is held once.
    distinct: dict[PastAnswer, PastAnswer] = {}
    most_lines = db.settings.of(CalibrationSettings).response_import_max_lines
    for row in read_responses(file, past.name, most_lines):
        given = row.evidence
        question_id, own = questions.get(given.question_id) or (given.question_id, None)
        shown = (own,) if own else tuple(skills[id] for id in given.skill_ids if id in skills)
        if not shown:
            past.skipped += 1
            continue
        past.answers_to_unknown_questions += given.question_id not in questions
        answer = question_id, shown, given.outcome
        histories.setdefault(row.student_id, []).append(distinct.setdefault(answer, answer))
    if not histories:
        raise Invalid(OF_ANOTHER_COURSE.format(name=past.name, course=course_id))
    past.histories = list(histories.values())
    past.digest = hashlib.sha256(msgspec.json.encode(past.histories)).hexdigest()
    return past


def save_import(db: Db, actor: Actor, past: PastResponses) -> ImportStarted:
    """Store a log, unless the same answers are stored already, and start a calibration."""
    workflow_id = update_course(db, actor, past.course_id, calibrate=True, replay=False)
    row = {
        "id": new_id("imp"),
        "name": past.name,
        "students": len(past.histories),
        "answers": sum(map(len, past.histories)),
        "answers_to_unknown_questions": past.answers_to_unknown_questions,
        "skipped": past.skipped,
    }
    same = {"course_id": past.course_id, "digest": past.digest}
    db.insert_missing(ResponseImport, [row], **same)
    imported = db.scalars(select(ResponseImport).filter_by(**same)).one()
    if imported.id == row["id"]:
        histories = [{"number": n, "answers": own} for n, own in enumerate(past.histories)]
        db.insert_many(ImportedHistory, histories, import_id=imported.id)
    return ImportStarted(imported, workflow_id)


def list_imports(
    db: Db, actor: Actor, course_id: str, query: Mapping[str, Any]
) -> Page[ResponseImport]:
    need_course(db, actor, course_id)
    own = select(ResponseImport).filter_by(course_id=course_id)
    return paginate(db, own, ResponseImport.id, query, newest_first=True)


def remove_import(db: Db, actor: Actor, course_id: str, import_id: str) -> str:
    """Delete a log. Returns the id of the workflow that calibrates the course without it."""
    workflow_id = update_course(db, actor, course_id, calibrate=True, replay=False)
    removed: Any = db.execute(delete(ResponseImport).filter_by(id=import_id, course_id=course_id))
    if not removed.rowcount:
        raise NotFound("import", import_id)
    return workflow_id
