"""Learns which of a course's questions and skills are hard, and publishes that as a version.

Each version is learned afresh from the evidence as it stands, so a regrade, a voided question or
an erased learner leaves no trace in the next. Submissions only ever read a published version.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter

from sqlalchemy import delete, func, select

from app.core.clock import now
from app.core.collections import grouped
from app.core.runtime import Db
from app.courses.curriculum.models import Course
from app.courses.syllabus import question_skills
from app.learners.documents import pack_calibration
from app.learners.evidence import evidence_of
from app.learners.models import CalibrationVersion, ImportedHistory, ResponseImport, SkillStates
from app.learners.settings import CalibrationSettings
from app.learners.store import applied_submissions, students_with_evidence
from engines.evidence import Evidence
from engines.prediction import Calibration, Profile, observe_and_calibrate

HISTORIES_AT_ONCE = 25
ANSWERS_BETWEEN_PAUSES = 50
_IS_CURRENT = (
    (CalibrationVersion.organization_id == Course.organization_id)
    & (CalibrationVersion.course_id == Course.id)
    & (CalibrationVersion.version == Course.calibration_version)
)


@dataclass(slots=True)
class Learned:
    calibration: Calibration
    as_of: datetime
    saves: int
    answers: int = 0


def learn(db: Db, course_id: str) -> Learned:
    """Calibrate a course in one pass over its evidence. It takes no lock: use a read-only `db`."""
    saves = select(func.sum(SkillStates.saves)).where(SkillStates.course_id == course_id)
    learned = Learned(Calibration(), now(), db.scalar(saves) or 0)
    for histories in (_imported(db, course_id), _submitted(db, course_id)):
        for history in histories:
            profile = Profile()
            for evidence in history:
                observe_and_calibrate(profile, learned.calibration, evidence)
                learned.answers += 1
                if learned.answers % ANSWERS_BETWEEN_PAUSES == 0:
                    # Under `quizloop serve`, grading is a thread that waits for the interpreter.
                    time.sleep(0)
    own, questions = question_skills(db, course_id), learned.calibration.questions
    learned.calibration.questions = {id: questions[id] for id in questions if id in own}
    return learned


def publish(db: Db, course_id: str, learned: Learned) -> int:
    """Store a new version, unless the current one read newer evidence. Returns the version."""
    course = db.need(Course, course_id, "course", lock=True)
    own = CalibrationVersion.course_id == course_id
    newest = db.scalar(select(func.max(CalibrationVersion.as_of)).where(own))
    if newest and newest > learned.as_of:
        return course.calibration_version
    version = course.next_calibration_version()
    db.add(
        CalibrationVersion(
            course_id=course_id,
            version=version,
            as_of=learned.as_of,
            saves=learned.saves,
            answers=learned.answers,
            calibration=pack_calibration(learned.calibration),
        )
    )
    # A step may have read the version's number a moment ago, and be about to load it.
    kept = max(2, db.settings.of(CalibrationSettings).calibration_versions_kept)
    db.execute(delete(CalibrationVersion).where(own, CalibrationVersion.version <= version - kept))
    return version


def due(db: Db) -> list[tuple[str, str]]:
    """List (organisation, course) where the evidence has changed and the interval has passed."""
    settings, at = db.settings.of(CalibrationSettings), now()
    course = SkillStates.organization_id, SkillStates.course_id
    sums = db.execute(select(*course, func.sum(SkillStates.saves)).group_by(*course))
    saves = {(organization_id, course_id): total for organization_id, course_id, total in sums}
    latest = (
        select(Course.organization_id, Course.id, Course.created_at)
        .add_columns(CalibrationVersion.as_of, CalibrationVersion.saves, CalibrationVersion.answers)
        .outerjoin_from(Course, CalibrationVersion, _IS_CURRENT)
        .where(~Course.retired)
    )
    found = []
    for organization_id, course_id, created_at, as_of, seen, answers in db.execute(latest):
        intervals = 1 + (answers or 0) // settings.calibration_answers_per_interval
        waited = (at - (as_of or created_at)).total_seconds()
        changed = saves.get((organization_id, course_id), 0) != (seen or 0)
        if changed and waited >= intervals * settings.calibration_interval_seconds:
            found.append((organization_id, course_id))
    return found


def _imported(db: Db, course_id: str) -> Iterator[list[Evidence]]:
    imports = select(ResponseImport.id, ResponseImport.students).filter_by(course_id=course_id)
    for import_id, students in db.execute(imports.order_by(ResponseImport.id)).all():
        own = select(ImportedHistory.answers).filter_by(import_id=import_id)
        for first in range(0, students, HISTORIES_AT_ONCE):
            some = own.where(ImportedHistory.number.between(first, first + HISTORIES_AT_ONCE - 1))
            for answers in db.scalars(some.order_by(ImportedHistory.number)).all():
                yield [Evidence(*answer, weight=1.0) for answer in answers]


def _submitted(db: Db, course_id: str) -> Iterator[list[Evidence]]:
    """Yield each learner's answers, except those whose key was seen: they show no difficulty."""
    after = ""
    while students := students_with_evidence(db, course_id, after, HISTORIES_AT_ONCE):
        submissions = applied_submissions(db, {(student_id, course_id) for student_id in students})
        evidence = evidence_of(db, (submission.id for submission in submissions))
        for own in grouped(submissions, lambda submission: submission.student_id).values():
            yield [
                answer
                for submission in own
                for answer in sorted(evidence[submission.id], key=attrgetter("question_id"))
                if not answer.key_seen
            ]
        after = students[-1]
