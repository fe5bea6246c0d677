"""Quizzes get a mode and a release.

No score that counts changes, no student loses an attempt, and keys that could be read still can.
"""

from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

from migrations.release_0_2.schema import (
    TIME,
    add_columns,
    flag,
    optional,
    required,
)

OF_QUIZ = "quiz_id = :id AND organization_id = :organization_id"
KEEP_LATENESS = "UPDATE lrn_submissions SET arrived_late = TRUE, needs_acceptance = TRUE WHERE late"
# Work that was done after the keys were shown used to count, so it is accepted.
ACCEPT_WHAT_COUNTED = f"""
    UPDATE lrn_submissions SET needs_acceptance = TRUE, late_accepted = TRUE
    WHERE {OF_QUIZ} AND after_keys_shown AND NOT late
"""
NAME_HOMEWORK = """
    UPDATE lrn_quizzes SET named_mode = 'homework'
    WHERE id = :id AND organization_id = :organization_id
"""
# An extension hid the keys again, but recorded that they had been out.
NOTE_KEYS_RELEASED = """
    UPDATE lrn_quizzes SET keys_released_at = CURRENT_TIMESTAMP
    WHERE id = :id AND organization_id = :organization_id
"""
# A class with no times of its own used to take the quiz at the quiz's times.
SET_FOR_OTHER_CLASSES = f"""
    INSERT INTO lrn_assignments (quiz_id, class_id, organization_id)
    SELECT :id, id, organization_id FROM lrn_classes
    WHERE course_id = :course_id AND organization_id = :organization_id AND NOT retired
        AND id NOT IN (SELECT class_id FROM lrn_assignments WHERE {OF_QUIZ})
"""
WORK = f"SELECT id, student_id, class_id FROM lrn_submissions WHERE {OF_QUIZ}"
SET_SHOWN = "UPDATE lrn_submissions SET released = :released, keys_shown = :keys WHERE id = :id"


def upgrade() -> None:
    add_columns(
        "lrn_quizzes",
        optional("named_mode"),
        required("default_mode", fill="practice"),
        flag("hold_total"),
        flag("released"),
        optional("keys_released_at", TIME),
    )
    op.execute(KEEP_LATENESS)
    assignments = _by_quiz("lrn_assignments", "class_id, opens_at, closes_at")
    extensions = _by_quiz(
        "lrn_extensions", "student_id, extra_attempts, closes_at, after_keys_shown"
    )
    for quiz in _rows("SELECT * FROM lrn_quizzes"):
        key = quiz["id"], quiz["organization_id"]
        _migrate_quiz(quiz, assignments[key], extensions[key])


def _migrate_quiz(quiz: Any, assignments: list[Any], extensions: list[Any]) -> None:
    own_times = quiz["opens_at"] or quiz["closes_at"]
    class_times = any(one["opens_at"] or one["closes_at"] for one in assignments)
    if not (own_times or class_times or quiz["max_attempts"] or quiz["show_answers"] == "never"):
        return
    db, names = op.get_bind(), {key: quiz[key] for key in ("id", "course_id", "organization_id")}
    if not quiz["max_attempts"]:
        db.execute(sa.text(NAME_HOMEWORK), names)
    if own_times and assignments:
        db.execute(sa.text(SET_FOR_OTHER_CLASSES), names)
    db.execute(sa.text(ACCEPT_WHAT_COUNTED), names)
    has_close = quiz["closes_at"] or any(one["closes_at"] for one in assignments)
    if has_close and any(one["after_keys_shown"] for one in extensions):
        db.execute(sa.text(NOTE_KEYS_RELEASED), names)
    if shown := _what_was_shown(quiz, assignments, extensions, _rows(WORK, names)):
        db.execute(sa.text(SET_SHOWN), shown)


def _what_was_shown(
    quiz: Any, assignments: list[Any], extensions: list[Any], work: list[Any]
) -> list[dict[str, Any]]:
    """The rule of release 0.1.0: after the last close or, with no close, the last attempt."""
    class_closes = {one["class_id"]: one["closes_at"] for one in assignments}
    closes = [quiz["closes_at"], *class_closes.values()]
    if any(closes):
        closes += [one["closes_at"] for one in extensions]
    now = datetime.now(UTC)
    is_running = any(close and _moment(close) >= now for close in closes)
    attempts_left: dict[str, int] = defaultdict(lambda: quiz["max_attempts"] or 0)
    for one in extensions:
        attempts_left[one["student_id"]] += one["extra_attempts"] if quiz["max_attempts"] else 0
    for one in work:
        attempts_left[one["student_id"]] -= 1

    saw_keys = {one["student_id"] for one in extensions if one["after_keys_shown"]}

    def shown(one: Any) -> dict[str, Any]:
        has_close = quiz["closes_at"] or class_closes.get(one["class_id"])
        released = not is_running and bool(has_close or attempts_left[one["student_id"]] <= 0)
        keys = {"always": True, "never": False}.get(quiz["show_answers"], released)
        keys = keys or one["student_id"] in saw_keys
        return {"id": one["id"], "released": released, "keys": keys}

    return [shown(one) for one in work]


def _by_quiz(table: str, columns: str) -> dict[tuple[str, str], list[Any]]:
    found = defaultdict(list)
    for row in _rows(f"SELECT quiz_id, organization_id, {columns} FROM {table}"):
        found[row["quiz_id"], row["organization_id"]].append(row)
    return found


def _rows(sql: str, values: dict[str, Any] | None = None) -> list[Any]:
    return list(op.get_bind().execute(sa.text(sql), values or {}).mappings())


def _moment(stored: datetime | str) -> datetime:
    """SQLite gives text, in UTC."""
    if isinstance(stored, str):
        return datetime.fromisoformat(stored).replace(tzinfo=UTC)
    return stored
