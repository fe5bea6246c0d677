"""Exports and erases a learner's data. Only admins may, since it can include unreleased marks."""

import logging
from typing import Any

from sqlalchemy import delete, select

from app.base.identity.actor import Actor
from app.base.identity.models import User
from app.base.workflows import service as workflows
from app.base.workflows.mentions import lock_shared_workflows, remove_mentions
from app.core.clock import now
from app.core.errors import Forbidden
from app.core.runtime import Db
from app.courses.classes.access import need_student
from app.courses.classes.membership import mark_classes_changed
from app.courses.classes.models import ClassMember
from app.courses.curriculum.editing import editing
from app.courses.quizzes.models import Extension, Quiz
from app.features.privacy.personal_data import PersonalTable, keys_of, personal_tables
from app.learners.store import lock_in_every_course
from engines.messages import Message

log = logging.getLogger(__name__)

# Credentials, and columns that only the server uses.
NOT_EXPORTED = {"organization_id", "password_hash", "digest", "lease_token", "trace"}


def export(db: Db, actor: Actor, student_id: str) -> dict[str, Any]:
    _authorise(db, actor, student_id)
    keys = keys_of(db, student_id)
    tables = {personal.table.name: _rows(db, personal, keys) for personal in personal_tables()}
    held = {name: rows for name, rows in tables.items() if rows}
    return {"student_id": student_id, "exported_at": now(), "tables": held}


def erase(db: Db, actor: Actor, student_id: str) -> dict[str, int]:
    """Deletes the learner and all of their data. Returns how many rows each table lost."""
    _authorise(db, actor, student_id)
    keys = _lock(db, student_id)
    mark_classes_changed(db, ClassMember.user_id == student_id)
    erased = {}
    for personal in reversed(personal_tables()):
        done: Any = db.execute(delete(personal.model).where(personal.of(keys)))
        if done.rowcount:
            erased[personal.table.name] = done.rowcount
    remove_mentions(db, student_id)
    who = {"actor_id": actor.id, "organization_id": actor.organization_id}
    db.on_commit.append(lambda: log.info("A learner's data was erased.", extra=who))
    return erased


def _authorise(db: Db, actor: Actor, student_id: str) -> None:
    if not actor.is_admin:
        raise Forbidden(Message("privacy_admins_only", "This is for: admin."))
    need_student(db, actor, student_id)


def _rows(db: Db, personal: PersonalTable, keys: dict[str, list[str]]) -> list[dict[str, Any]]:
    names = [name for name in personal.table.columns.keys() if name not in NOT_EXPORTED]  # noqa: SIM118
    rows = select(*(getattr(personal.model, name) for name in names)).where(personal.of(keys))
    return [row._asdict() for row in db.execute(rows.order_by(*personal.table.primary_key))]


def _lock(db: Db, student_id: str) -> dict[str, list[str]]:
    """Wait for any submission or step in progress. A later one will not find the learner.

    Locks are taken in the usual order: workflows, courses, the student, their learners.
    """
    lock_shared_workflows(db)
    workflows.lock_many(db, keys_of(db, student_id)["workflow_id"])
    extended = select(Quiz.course_id).join_from(Quiz, Extension)
    for course_id in sorted(set(db.scalars(extended.where(Extension.student_id == student_id)))):
        # Every process keeps a course's extensions in memory until its revision changes.
        with editing(db, course_id):
            pass
    db.need(User, student_id, "learner", lock=True)
    keys = keys_of(db, student_id)
    workflows.lock_many(db, keys["workflow_id"])  # The student may have handed in meanwhile.
    lock_in_every_course(db, student_id)
    return keys
