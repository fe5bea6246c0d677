"""From release 0.1.0 to release 0.2.0. The changes are in `migrations/release_0_2/`, by topic."""

from migrations.release_0_2 import (
    attempts,
    banks,
    classes,
    content,
    courses,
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
    term_marks.upgrade()
    lms.upgrade()
    lms_grades.upgrade()  # Refers to tables that `lms` creates.
    content.upgrade()
    trials.upgrade()
    workflows.upgrade()


def downgrade() -> None:
    raise NotImplementedError("Release 0.1.0 cannot hold banks or practice. Restore a backup.")
