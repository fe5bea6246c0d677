"""Finds the teachers' current marks."""

from collections.abc import Iterable

from sqlalchemy import select

from app.attempts.models import Mark
from app.core.runtime import Db
from app.core.sql import in_list


def latest_marks(db: Db, submission_ids: Iterable[str]) -> dict[tuple[str, str], Mark]:
    """By submission id and question id. A mark without a score withdraws the earlier ones."""
    marks = select(Mark).where(in_list(Mark.submission_id, submission_ids)).order_by(Mark.id)
    return {(mark.submission_id, mark.question_id): mark for mark in db.scalars(marks)}
