"""Practice sessions, the questions that a learner has met, and calls for a teacher's help."""

import sqlalchemy as sa

from migrations.release_0_2.schema import (
    BOOLEAN,
    DOCUMENT,
    INTEGER,
    ORGANIZATION,
    TIME,
    create_table,
    erased_with_user,
    index,
    optional,
    refers_by_id,
    required,
)

LEARNER = ("student_id", "course_id")


def upgrade() -> None:
    _create_sessions_and_steps()
    _create_for_learners(
        "lrn_met_questions",
        required("through"),
        required("met", DOCUMENT),
        key=[*LEARNER, ORGANIZATION],
    )
    _create_for_learners(
        "lrn_referrals",
        required("skill_id"),
        required("asked_at", TIME),
        required("is_stuck", BOOLEAN),
        required("helped", BOOLEAN),
        key=[*LEARNER, "skill_id", ORGANIZATION],
    )


def _create_sessions_and_steps() -> None:
    _create_for_learners(
        "lrn_practice_sessions",
        required("id"),
        required("kind"),
        required("locale"),
        optional("goal"),
        required("started_at", TIME),
        key=["id"],
    )
    index("lrn_practice_sessions", *LEARNER, "kind", "id")
    _create_for_learners(
        "lrn_practice_steps",
        required("id"),
        required("session_id"),
        required("type"),
        optional("skill_id"),
        optional("activity_id"),
        optional("question_id"),
        optional("paper_id"),
        optional("submission_id"),
        required("number", INTEGER),
        required("reason", DOCUMENT),
        required("progress", sa.Double()),
        required("created_at", TIME),
        optional("finished_at", TIME),
        optional("seed", sa.BigInteger()),
        required("after_lesson", BOOLEAN),
        required("hints_opened", INTEGER),
        optional("answered", DOCUMENT),
        refers_by_id("session_id", "lrn_practice_sessions", "CASCADE"),
        sa.UniqueConstraint("session_id", "number", ORGANIZATION),
        key=["id"],
    )
    index("lrn_practice_steps", *LEARNER, "id")
    index("lrn_practice_steps", *LEARNER, "submission_id", name="ix_lrn_practice_steps_answers")


def _create_for_learners(table: str, *items: sa.schema.SchemaItem, key: list[str]) -> None:
    create_table(table, *map(required, LEARNER), *items, erased_with_user("student_id"), key=key)
