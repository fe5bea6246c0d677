"""Writes a course's answers as a response log, with a code in place of each student."""

import csv
import hmac
import io
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from sqlalchemy import select

from app.base.files.tables.formulas import guard
from app.base.identity.actor import Actor
from app.core.collections import chunked, grouped
from app.core.runtime import Db, Runtime
from app.courses.classes.access import need_course, student_ids_of
from app.learners.evidence import evidence_of
from app.learners.models import SkillStates
from app.learners.response_log import COLUMNS
from app.learners.store import applied_submissions

STUDENTS_AT_ONCE = 25
DOWNLOAD_HEADERS = {
    "Content-Disposition": "attachment; filename=answers.csv",
    "Cache-Control": "no-store",
}


def export_log(db: Db, actor: Actor, course_id: str) -> Iterator[bytes]:
    """The log in pieces, which can be read after `db` is closed. A teacher gets their students'."""
    need_course(db, actor, course_id)
    students = select(SkillStates.student_id).filter_by(course_id=course_id)
    if not actor.is_admin:
        students = students.where(SkillStates.student_id.in_(student_ids_of(actor, course_id)))
    codes = {id: _code(db, course_id, id) for id in db.scalars(students)}
    return _pieces(db.runtime, actor.organization_id, course_id, codes)


def _code(db: Db, course_id: str, student_id: str) -> str:
    """An id may be a name. The code is the same in each export, so two logs can be compared."""
    learner = f"response log/{db.organization_id}/{course_id}/{student_id}"
    digest = hmac.digest(db.settings.secret_key.encode(), learner.encode(), "sha256")
    return f"s{digest[:8].hex()}"


def _pieces(
    runtime: Runtime, organization_id: str, course_id: str, codes: dict[str, str]
) -> Iterator[bytes]:
    yield _csv([COLUMNS])
    # In the order of their codes, since the order of their ids could tell who is who.
    for students in chunked(sorted(codes, key=codes.__getitem__), STUDENTS_AT_ONCE):
        with runtime.reading(organization_id) as db:
            piece = _csv(_rows(db, course_id, {id: codes[id] for id in students}))
        yield piece


def _rows(db: Db, course_id: str, codes: dict[str, str]) -> Iterator[Sequence[str]]:
    """Each student's answers, oldest first, except those whose key they had seen."""
    submissions = applied_submissions(db, {(id, course_id) for id in codes})
    evidence = evidence_of(db, (submission.id for submission in submissions))
    by_student = grouped(submissions, lambda submission: submission.student_id)
    for student_id, code in codes.items():
        for submission in by_student.get(student_id, ()):
            for answer in evidence[submission.id]:
                if not answer.key_seen:
                    yield code, *_cells(answer.question_id, answer.skill_ids, answer.outcome)


@lru_cache(maxsize=4096)
def _cells(question_id: str, skill_ids: tuple[str, ...], outcome: float) -> tuple[str, str, str]:
    skills = ";".join(id.replace(";", ",") for id in skill_ids)
    return guard(question_id), guard(skills), f"{outcome:g}"


def _csv(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
