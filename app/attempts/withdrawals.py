"""Remembers the submissions that reopening deleted, so that a poller can remove its copies."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import select

from app.attempts.models import Submission, Withdrawal
from app.base.identity.actor import Actor, Role
from app.core.paging import matching
from app.core.runtime import Db
from app.courses.classes.access import class_ids_of, classes_of, sees_class

KEPT = ("student_id", "quiz_id", "class_id", "course_id")


def record_withdrawal(db: Db, work: Submission) -> None:
    db.insert_many(Withdrawal, [{name: getattr(work, name) for name in ("id", *KEPT)}])


def withdrawn_ids(db: Db, actor: Actor, query: Mapping[str, Any]) -> list[str]:
    """The submissions that the actor could open, and that were withdrawn since `query` says."""
    ids = select(Withdrawal.id).where(
        Withdrawal.withdrawn_at >= query["since"], *matching(Withdrawal, query, *KEPT)
    )
    if actor.role is Role.TEACHER:
        now_in = classes_of(Withdrawal.student_id, Withdrawal.course_id).where(sees_class(actor))
        is_theirs = Withdrawal.class_id.in_(class_ids_of(actor))
        ids = ids.where(is_theirs | now_in.correlate(Withdrawal).exists())
    elif not actor.is_admin:
        ids = ids.filter_by(student_id=actor.id)
    return list(db.scalars(ids.order_by(Withdrawal.id)))
