"""From release 0.1.0 to release 0.2.0. The changes are in `migrations/release_0_2/`, by topic."""

from alembic import op

from migrations.release_0_2 import (
    attempts,
    banks,
    classes,
    content,
    courses,
    grades,
    learners,
    lms,
    lms_grades,
    practice,
    quiz_modes,
    sign_in,
    submissions,
    term_marks,
    trials,
    workflows,
)

revision = "0002"
down_revision = "0001"

LARGE_TABLES_WITH_NEW_COLUMNS = (
    "evd_evidence",
    "evd_learner_skill_states",
    "evd_mastery_changes",
    "iam_users",
    "lrn_class_admissions",
    "lrn_submissions",
    "ops_workflows",
)


def upgrade() -> None:
    sign_in.upgrade()
    courses.upgrade()
    classes.upgrade()
    submissions.upgrade()
    quiz_modes.upgrade()  # Fills columns that `submissions` adds.
    banks.upgrade()
    attempts.upgrade()
    practice.upgrade()
    learners.upgrade()
    grades.upgrade()  # Drops a table that `learners` reads.
    term_marks.upgrade()
    lms.upgrade()
    lms_grades.upgrade()  # Refers to tables that `lms` creates.
    content.upgrade()
    trials.upgrade()
    workflows.upgrade()
    _gather_statistics()


def downgrade() -> None:
    raise NotImplementedError("Release 0.1.0 cannot hold banks or practice. Restore a backup.")


def _gather_statistics() -> None:
    """PostgreSQL knows nothing of a new column until many of its table's rows have changed.

    Until then it would guess that half of the rows have each flag, and ignore the flags' indexes.
    A tiny table is left alone: its plans would read all of it, also when it has grown.
    """
    db = op.get_bind()
    if db.dialect.name == "postgresql":
        for table in LARGE_TABLES_WITH_NEW_COLUMNS:
            if db.exec_driver_sql(f"SELECT 1 FROM {table} LIMIT 1 OFFSET 99").first():
                op.execute(f"ANALYZE {table}")
