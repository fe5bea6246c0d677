"""Attempts are stored from their start, and may have a time limit."""

import sqlalchemy as sa

from migrations.release_0_2.schema import (
    DOCUMENT,
    INTEGER,
    ORGANIZATION,
    TIME,
    add_columns,
    create_table,
    flag,
    index,
    optional,
    refers,
    refers_by_id,
    required,
)

IS_OPEN = "submission_id IS NULL"


def upgrade() -> None:
    add_columns("lrn_quizzes", optional("time_limit_seconds", INTEGER), flag("has_attempts"))
    add_columns("lrn_quizzes", flag("is_being_sat"))
    add_columns("lrn_extensions", required("extra_minutes", INTEGER, fill="0"))
    create_table(
        "lrn_attempts",
        required("id"),
        required("student_id"),
        required("quiz_id"),
        required("class_id"),
        required("course_id"),
        required("locale"),
        required("paper_id"),
        required("seed", sa.BigInteger()),
        required("answers", DOCUMENT),
        required("started_at", TIME),
        optional("deadline", TIME),
        required("added_seconds", INTEGER),
        optional("submission_id"),
        optional("keys_seen_at", TIME),
        refers("student_id", "iam_users"),
        refers("quiz_id", "lrn_quizzes"),
        refers_by_id("submission_id", "lrn_submissions"),
        key=["id"],
    )
    index("lrn_attempts", "student_id", "quiz_id")
    index(
        "lrn_attempts",
        "quiz_id",
        "student_id",
        ORGANIZATION,
        name="uq_lrn_attempts_open",
        where=IS_OPEN,
        unique=True,
    )
    index("lrn_attempts", "deadline", where=IS_OPEN)
    index("lrn_attempts", "submission_id", where="submission_id IS NOT NULL")
